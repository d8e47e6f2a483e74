"""What every check does with its inputs: open them, run several at once, and write the report."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, cast

from scanproof.api.options import FilePath
from scanproof.cluster import workers_at
from scanproof.documents import tasks
from scanproof.documents.formats import container_of, documents_in
from scanproof.documents.source import Document, Input, Source, as_source
from scanproof.errors import ScanproofError, UnreadableError, blaming
from scanproof.report import Checked, check_report_path, write_report
from scanproof.results import Comparison, DocumentResult
from scanproof.verdicts import Verdict
from scanproof.workers import Progress, Workers, in_turn, unwatched

type Scan = Input | list[Input]  # a list holds the pages of one document
type Job[R: DocumentResult] = Callable[
    [list[Document], Callable[[int], None]], tuple[R, Document | None]
]
"""Takes a document's files and what to call when a page is done. Also returns the original."""
CuttingJob = Callable[[list[Document], Callable[[int], None]], list[Checked]]
"""One that may cut its files up, and give several results."""
type BatchJob[O, R] = Callable[[Batch, Iterable[Scan], O], Iterator[R]]
"""Gives the results for some documents, under the options `O`."""


class Pool:
    """Keeps the worker processes warm between calls. Use it in a `with` block."""

    def __init__(
        self, *, jobs: int | None = None, cluster: str | None = None, workers: Workers | None = None
    ) -> None:
        """`cluster` is the address of a Dask scheduler."""
        self._workers = workers or workers_at(cluster, jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()

    def first_locked(self, paths: Sequence[str]) -> str | None:
        """The first of the files that needs a password."""
        checks = [self._workers.submit(tasks.is_locked, Source(path, Path(path))) for path in paths]
        pairs = zip(paths, checks, strict=True)
        return next((path for path, c in pairs if not c.exception() and c.result()), None)


def run_one[O: Mapping[str, Any], R](
    workers: Workers, job: BatchJob[O, R], scan: Scan, options: O
) -> R:
    """Raises `ScanproofError` if a file cannot be read."""
    with new_batch(workers, options) as batch:
        (result,) = job(replace(batch, strict=True), [scan], options)
    return result


def run_each[O: Mapping[str, Any], R](
    workers: Workers,
    job: BatchJob[O, R],
    scans: Iterable[Scan],
    options: O,
    leave_out: Path | None = None,
) -> Iterator[R]:
    with new_batch(workers, options) as batch:
        yield from job(batch, folders_listed(scans, leave_out), options)


@contextmanager
def new_batch(workers: Workers, options: Mapping[str, Any]) -> Iterator[Batch]:
    """It takes the options that do not depend on the job."""
    password, report = options.get("password"), options.get("report")
    progress, roots = options.get("progress") or unwatched, trusted_roots(options)
    with workers.scratch_folder() as scratch:
        yield Batch(workers, scratch, password, report, progress, trusted=roots)


def trusted_roots(options: Mapping[str, Any]) -> list[Path]:
    trust = options.get("trust", ())
    roots = [trust] if isinstance(trust, str | os.PathLike) else trust
    return [Path(root).absolute() for root in roots]


def folders_listed[S](given: Iterable[S], leave_out: Path | None = None) -> Iterator[S | Path]:
    """With the documents below each folder in the folder's place."""
    # A path, bytes, a file and an array can be iterated too, but each is one document.
    is_one = isinstance(given, str | bytes | os.PathLike) or any(
        hasattr(given, name) for name in ("read", "__array_interface__")
    )
    for each in [cast(S, given)] if is_one else given:
        if isinstance(each, str | os.PathLike) and os.path.isdir(each):  # noqa: PTH112
            yield from documents_in(Path(each), leave_out)[0]
        else:
            yield each


@dataclass(frozen=True)
class Batch:
    workers: Workers
    scratch: Path
    password: str | None
    report: FilePath | None = None
    progress: Progress = unwatched
    strict: bool = False  # a file that cannot be read raises, and does not give the verdict `error`
    kept: list[Checked] | None = None  # gets what a report would be made from
    trusted: Sequence[Path] = ()  # certificates, as roots for digital signatures

    @property
    def is_shown(self) -> bool:
        return self.report is not None or self.kept is not None

    def documents(self, scans: Iterable[Scan]) -> Iterator[list[Source]]:
        """The files of each. A zip or a mail gives a document for each one that it holds."""
        for scan in scans:
            if not (parts := scan if isinstance(scan, list) else [scan]):
                raise UnreadableError("the list of scanned pages is empty", "Give at least one.")
            sources = [own for part in parts for own in self._unpacked(part)]
            yield from [sources] if isinstance(scan, list) else ([own] for own in sources)

    def one_file(self, given: Input) -> Source:
        return self._only(self._unpacked(given))

    def run[R: DocumentResult](
        self, scans: Iterable[Scan], job: Job[R], kind: type[R], also_read: Sequence[Source] = ()
    ) -> Iterator[R]:
        def one(parts: list[Document], done: Callable[[int], None]) -> list[Checked]:
            result, original = job(parts, done)
            return [Checked(result, parts, original)]

        return self.reported(self.checked(scans, one, kind, also_read), kind)

    def checked(
        self,
        scans: Iterable[Scan],
        job: CuttingJob,
        kind: type[DocumentResult],
        also_read: Sequence[Source] = (),
        *,
        is_split: bool = False,
    ) -> Iterator[Checked]:
        groups = list(self.documents(scans))
        if self.strict:
            self._only([group[0] for group in groups])
        if self.trusted:
            self.workers.submit(tasks.check_roots, self.trusted).result()
        if self.report is not None:
            inputs = [*also_read, *(source for group in groups for source in group)]
            is_one = issubclass(kind, Comparison) and len(groups) == 1 and not is_split
            check_report_path(Path(self.report), inputs, self.workers, is_one_comparison=is_one)
        # Several documents at once, or a batch of single pages would use one core.
        for group, running in in_turn(lambda g: self._one(job, g), groups, self.workers.jobs + 1):
            try:
                yield from running.result()
            except ScanproofError as error:
                if self.strict:
                    raise
                failed = kind(file=group[0].name, verdict=Verdict.ERROR, error=str(error))
                yield Checked(failed, [], None)

    def reported[R: DocumentResult](self, checked: Iterable[Checked], kind: type[R]) -> Iterator[R]:
        """The report is written after the last."""
        finished = [] if self.kept is None else self.kept
        for each in checked:
            if self.is_shown:
                finished.append(each)
            assert isinstance(each.result, kind)
            yield each.result
        if self.report is not None:
            write_report(Path(self.report), finished, self.workers)

    def _unpacked(self, given: Input) -> list[Source]:
        source = as_source(given, self.scratch, self.password)
        if not container_of(source.path):
            return [source]
        try:
            with blaming(source.name):
                return self.workers.submit(tasks.unpacked, source, self.scratch).result()
        except UnreadableError as error:
            return [replace(source, fault=error)]

    def _only(self, sources: list[Source]) -> Source:
        if len(sources) > 1:
            cause = f"one document is needed, and {sources[0].name} is the first of {len(sources)}"
            raise UnreadableError(cause, "Give one of them, or check them as a batch.")
        return sources[0]

    def _one(
        self,
        job: CuttingJob,
        group: list[Source],
    ) -> list[Checked]:
        opening = [self.workers.submit(tasks.open_document, s, self.scratch) for s in group]
        done: set[int] = set()

        def on_page_done(index: int) -> None:
            done.add(index)
            total = max(len(done), sum(part.page_count for part in parts))
            self.progress(group[0].name, len(done), total)

        with blaming(group[0].name):
            parts = [future.result() for future in opening]
            return job(parts, on_page_done)
