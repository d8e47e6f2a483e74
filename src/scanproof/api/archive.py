"""`Archive`."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import platformdirs

from scanproof.api.batches import Batch, FilePath, Pool, Scan, scratch_folder
from scanproof.api.comparing import verifications
from scanproof.archive import adding, upkeep
from scanproof.archive.store import Store
from scanproof.comparison.document import Selection
from scanproof.documents.formats import documents_in
from scanproof.documents.source import Input, as_source
from scanproof.results import Addition, ArchiveCheck, Archived, IgnoredRegion, Verification
from scanproof.workers import Progress, Workers, unwatched


class Archive(Pool):
    """A folder of originals that scans are verified against.

    It is `folder`, else $SCANPROOF_ARCHIVE, else one in the user's data folder.

    >>> with Archive("originals") as archive:  # doctest: +SKIP
    ...     archive.add("issued/")
    ...     print(archive.verify("scan.pdf").verdict)
    """

    def __init__(
        self,
        folder: FilePath | None = None,
        *,
        jobs: int | None = None,
        cluster: str | None = None,
        workers: Workers | None = None,
    ) -> None:
        super().__init__(jobs=jobs, cluster=cluster, workers=workers)
        chosen = folder or os.environ.get("SCANPROOF_ARCHIVE")
        default = platformdirs.user_data_path("scanproof", appauthor=False) / "archive"
        self.folder = Path(chosen).expanduser() if chosen else default
        self._store = Store(self.folder)
        self._is_private = not chosen

    def add(self, *originals: Input, password: str | None = None) -> list[Addition]:
        """Register files, folders, or anything else that `compare` takes.

        One that cannot be read has the outcome `error`, and the others go on.
        """
        return list(self.add_each(originals, password=password))

    def add_each(
        self,
        originals: Iterable[Input],
        *,
        password: str | None = None,
        progress: Progress | None = None,
    ) -> Iterator[Addition]:
        """As `add`, with each result as soon as that document is safely stored."""
        self._store.create(private=self._is_private)
        with scratch_folder() as scratch:
            sources = (as_source(given, scratch, password) for given in self._expanded(originals))
            watcher = progress or unwatched
            yield from adding.add_each(self._store, self._workers, sources, scratch, watcher)

    def verify(
        self,
        scan: Scan,
        *,
        pages: Collection[int] | None = None,
        ignore: Sequence[IgnoredRegion] = (),
        password: str | None = None,
        report: FilePath | None = None,
    ) -> Verification:
        """Find the scan's original, and compare them. Raises `ScanproofError` as `compare` does."""
        (result,) = self._run([scan], Selection(pages, ignore), password, report, None, True)
        return result

    def verify_each(
        self,
        scans: Iterable[Scan],
        *,
        pages: Collection[int] | None = None,
        ignore: Sequence[IgnoredRegion] = (),
        password: str | None = None,
        report: FilePath | None = None,
        progress: Progress | None = None,
    ) -> Iterator[Verification]:
        """One result for each scan, in order. An unreadable one gives the verdict `error`."""
        return self._run(scans, Selection(pages, ignore), password, report, progress, False)

    def documents(self) -> list[Archived]:
        return self._store.records()

    def stored_copy(self, original: Archived) -> Path:
        return self._store.originals.path(original)

    def withdraw(self, name: FilePath) -> Archived:
        """Mark an old draft, named by its path or the start of its SHA-256."""
        return self._store.set_withdrawn(os.fspath(name), True)

    def reinstate(self, name: FilePath) -> Archived:
        return self._store.set_withdrawn(os.fspath(name), False)

    def remove(self, name: FilePath) -> Archived:
        """Delete an original from the index, and its stored copy."""
        return self._store.remove(os.fspath(name))

    def check(self, *, progress: Progress | None = None) -> ArchiveCheck:
        """Hold every stored file against its hash, and the index against its checksums."""
        return upkeep.check(self._store, progress or unwatched)

    def rebuild(
        self, *, password: str | None = None, progress: Progress | None = None
    ) -> ArchiveCheck:
        """Make the index again from the stored originals, also if it is damaged or lost."""
        return upkeep.rebuild(self._store, self._workers, password, progress or unwatched)

    def _expanded(self, originals: Iterable[Input]) -> Iterator[Input]:
        for given in originals:
            if isinstance(given, str | os.PathLike) and Path(given).is_dir():
                yield from documents_in(Path(given), leave_out=self.folder)[0]
            else:
                yield given

    def _run(
        self,
        scans: Iterable[Scan],
        selection: Selection,
        password: str | None,
        report: FilePath | None,
        progress: Progress | None,
        strict: bool,
    ) -> Iterator[Verification]:
        with scratch_folder() as scratch:
            batch = Batch(self._workers, scratch, password, report, progress, strict)
            yield from verifications(batch, self._store, scans, selection)
