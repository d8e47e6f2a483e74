"""`Archive`."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from threading import Event

import platformdirs

from scanproof.api.batches import FilePath, Pool, Scan, folders_listed
from scanproof.api.comparing import verifications
from scanproof.archive import adding, upkeep
from scanproof.archive.store import Store
from scanproof.documents.selection import Selection
from scanproof.documents.source import Input, Source
from scanproof.outputs import made_folder
from scanproof.results import Addition, ArchiveCheck, Archived, IgnoredRegion, Verification
from scanproof.watching.journal import Arrival, Journal, Line
from scanproof.watching.watcher import SETTLING_SECONDS, Watcher, check_watched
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
            sources = (source for (source,) in batch.documents(listed))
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
        require_signatures: bool = False,
        trust: Iterable[FilePath] = (),
        report: FilePath | None = None,
    ) -> Verification:
        """Find the scan's original, and compare them. Raises `ScanproofError` as `compare` does."""
        with self._batch(password, report, strict=True, trust=trust) as batch:
            (result,) = verifications(
                batch,
                self._store,
                [scan],
                Selection(pages, ignore),
                require_signatures=require_signatures,
            )
        return result

    def verify_each(
        self,
        scans: Iterable[Scan],
        *,
        pages: Collection[int] | None = None,
        ignore: Sequence[IgnoredRegion] = (),
        password: str | None = None,
        split: bool = False,
        require_signatures: bool = False,
        trust: Iterable[FilePath] = (),
        report: FilePath | None = None,
        progress: Progress | None = None,
    ) -> Iterator[Verification]:
        """One result for each scan, in order. An unreadable one gives the verdict `error`.

        With `split`, a scan is a stack, and gives one result for each document in it.
        """
        with self._batch(password, report, progress, trust=trust) as batch:
            listed = folders_listed(scans, self.folder)
            yield from verifications(
                batch,
                self._store,
                listed,
                Selection(pages, ignore),
                require_signatures=require_signatures,
                split=split,
            )

    def watch(
        self,
        folder: FilePath,
        out: FilePath,
        *,
        password: str | None = None,
        split: bool = False,
        require_signatures: bool = False,
        trust: Iterable[FilePath] = (),
        settle: float = SETTLING_SECONDS,
        stop: Event | None = None,
    ) -> Iterator[Line]:
        """Verify each file that arrives in `folder`, once, until `stop` is set.

        Each gets a report in `out`, and its results as lines of `out`/results.jsonl, which are
        also given here. A file must not have changed for `settle` seconds.
        """

        def check(source: Source, arrival: Arrival) -> list[Line]:
            stem = re.sub(r"[^\w-]+", "_", Path(arrival.path).stem)[:50]
            digest = hashlib.sha256(os.fsencode(arrival.path + arrival.sha256)).hexdigest()
            report = results / f"{stem}-{digest[:12]}.html"
            found = self.verify_each(
                [source],
                password=password,
                split=split,
                require_signatures=require_signatures,
                trust=roots,
                report=report,
            )
            return [own.model_dump(mode="json") | {"report": report.name} for own in found]

        roots = [trust] if isinstance(trust, str | os.PathLike) else list(trust)
        self._store.check_outside(Path(out, "results.jsonl"))
        check_watched(Path(folder), out=Path(out))
        list(self.verify_each([], trust=roots))  # a missing archive or a bad root is said at once
        results = made_folder(Path(out))
        with Journal(results / "results.jsonl") as journal:
            left_out = results, self.folder
            watcher = Watcher(
                Path(folder), journal, self._workers, check, left_out, password, settle
            )
            yield from watcher.run(stop or Event())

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
