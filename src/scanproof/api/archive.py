"""`Archive`."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import platformdirs

from scanproof.api.batches import FilePath, Pool, Scan, folders_listed
from scanproof.api.comparing import verifications
from scanproof.archive import adding, upkeep
from scanproof.archive.store import Store
from scanproof.documents.selection import Selection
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

    def __fspath__(self) -> str:
        return str(self.folder)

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
        self._store.create()
        with self._batch(password, None, progress) as batch:
            listed = folders_listed(originals, self.folder)
            sources = (as_source(given, batch.scratch, password) for given in listed)
            yield from adding.add_each(
                self._store, batch.workers, sources, batch.scratch, batch.progress
            )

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
        with self._batch(password, report, strict=True) as batch:
            (result,) = verifications(batch, self._store, [scan], Selection(pages, ignore))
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
        with self._batch(password, report, progress) as batch:
            listed = folders_listed(scans, self.folder)
            yield from verifications(batch, self._store, listed, Selection(pages, ignore))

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
