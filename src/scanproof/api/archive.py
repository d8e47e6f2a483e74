"""`Archive`."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from threading import Event
from typing import Unpack

import platformdirs

from scanproof.api.batches import (
    Pool,
    Scan,
    folders_listed,
    new_batch,
    run_each,
    run_one,
    trusted_roots,
)
from scanproof.api.comparing import verifications
from scanproof.api.options import (
    CompareOptions,
    FilePath,
    JobOptions,
    VerifyOptions,
    WatchOptions,
    spelled_out,
)
from scanproof.archive import adding, upkeep
from scanproof.archive.store import Store
from scanproof.documents.source import Input, Source
from scanproof.outputs import made_folder
from scanproof.results import Addition, ArchiveCheck, Archived, Verification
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

    @spelled_out
    def add(self, *originals: Input, **options: Unpack[JobOptions]) -> list[Addition]:
        """Register files, folders, or anything else that `compare` takes.

        One that cannot be read has the outcome `error`, and the others go on.
        """
        return list(self.add_each(originals, **options))

    @spelled_out
    def add_each(
        self, originals: Iterable[Input], **options: Unpack[JobOptions]
    ) -> Iterator[Addition]:
        """As `add`, with each result as soon as that document is safely stored."""
        self._store.create()
        with new_batch(self._workers, options) as batch:
            listed = folders_listed(originals, self.folder)
            sources = (source for (source,) in batch.documents(listed))
            yield from adding.add_each(
                self._store, batch.workers, sources, batch.scratch, batch.progress
            )

    @spelled_out
    def verify(self, scan: Scan, **options: Unpack[CompareOptions]) -> Verification:
        """Find the scan's original, and compare them. Raises `ScanproofError` as `compare` does."""
        job, unsplit = (
            partial(verifications, self._store),
            VerifyOptions(**options, split=False, by_layout=False),
        )
        return run_one(self._workers, job, scan, unsplit)

    @spelled_out
    def verify_each(
        self, scans: Iterable[Scan], **options: Unpack[VerifyOptions]
    ) -> Iterator[Verification]:
        """One result for each scan, in order. An unreadable one gives the verdict `error`.

        With `split`, a scan is a stack, and gives one result for each document in it.
        """
        job = partial(verifications, self._store)
        return run_each(self._workers, job, scans, options, leave_out=self.folder)

    @spelled_out
    def watch(
        self,
        folder: FilePath,
        out: FilePath,
        *,
        settle: float = SETTLING_SECONDS,
        stop: Event | None = None,
        **options: Unpack[WatchOptions],
    ) -> Iterator[Line]:
        """Verify each file that arrives in `folder`, once, until `stop` is set.

        Each gets a report in `out`, and its results as lines of `out`/results.jsonl, which are
        also given here. A file must not have changed for `settle` seconds.
        """

        def check(source: Source, arrival: Arrival) -> list[Line]:
            stem = re.sub(r"[^\w-]+", "_", Path(arrival.path).stem)[:50]
            digest = hashlib.sha256(os.fsencode(arrival.path + arrival.sha256)).hexdigest()
            report = results / f"{stem}-{digest[:12]}.html"
            found = self.verify_each([source], report=report, **options)
            return [own.model_dump(mode="json") | {"report": report.name} for own in found]

        options["trust"] = trusted_roots(options)  # an iterator would be used up by the first file
        self._store.check_outside(Path(out, "results.jsonl"))
        check_watched(Path(folder), out=Path(out))
        list(self.verify_each([], **options))  # a missing archive or a bad root is said at once
        results = made_folder(Path(out))
        with Journal(results / "results.jsonl") as journal:
            left_out, password = (results, self.folder), options.get("password")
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

    def check(self, *names: FilePath, progress: Progress | None = None) -> ArchiveCheck:
        """Hold the named originals, or all, against their hashes and the index's checksums."""
        if names:
            return upkeep.check_named(self._store, [os.fspath(name) for name in names])
        return upkeep.check(self._store, progress or unwatched)

    @spelled_out
    def rebuild(self, **options: Unpack[JobOptions]) -> ArchiveCheck:
        """Make the index again from the stored originals, also if it is damaged or lost."""
        password, progress = options.get("password"), options.get("progress")
        return upkeep.rebuild(self._store, self._workers, password, progress or unwatched)
