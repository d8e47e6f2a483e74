"""The Python interface. The command line is a thin layer over it."""

import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from scanproof.comparison import tasks
from scanproof.comparison.document import Selection, compare_documents
from scanproof.documents.source import Document, Input, Source, as_source
from scanproof.errors import ScanproofError, UnreadableError, WorkerError
from scanproof.report import check_report_path, write_report
from scanproof.results import Comparison, IgnoredRegion
from scanproof.verdicts import Verdict
from scanproof.workers import Workers

Progress = Callable[[str, int, int], None]
"""Called from other threads with a document's name, its pages done, and all its pages."""


def compare(
    original: Input,
    scan: "Input | list[Input]",
    *,
    pages: Collection[int] | None = None,
    ignore: Sequence[IgnoredRegion] = (),
    password: str | None = None,
    report: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
) -> Comparison:
    """Show how a returned document differs from its original.

    Either may be a path, bytes, a binary file, a Pillow image or an array. A list of page images
    is one document. Raises `ScanproofError` if a file cannot be read.

    >>> result = compare("lease.pdf", "signed.pdf", report="report.html")  # doctest: +SKIP
    >>> [finding.original_text for finding in result.findings]  # doctest: +SKIP
    """
    with Checker(jobs=jobs) as checker:
        return checker.compare(
            original, scan, pages=pages, ignore=ignore, password=password, report=report
        )


@dataclass(frozen=True)
class _Batch:
    original: Future[Document]
    selection: Selection
    scratch: Path
    progress: Progress | None


class Checker:
    """Keeps the worker processes warm between comparisons. Use it in a `with` block."""

    def __init__(self, *, jobs: int | None = None, workers: Workers | None = None) -> None:
        self._workers = workers or Workers(jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()

    def compare(
        self,
        original: Input,
        scan: "Input | list[Input]",
        *,
        pages: Collection[int] | None = None,
        ignore: Sequence[IgnoredRegion] = (),
        password: str | None = None,
        report: str | os.PathLike[str] | None = None,
    ) -> Comparison:
        """As the function `compare`."""
        selection = Selection(pages, ignore)
        (result,) = self._run(original, [scan], selection, password, report, None, strict=True)
        return result

    def compare_each(
        self,
        original: Input,
        scans: Iterable["Input | list[Input]"],
        *,
        pages: Collection[int] | None = None,
        ignore: Sequence[IgnoredRegion] = (),
        password: str | None = None,
        report: str | os.PathLike[str] | None = None,
        progress: Progress | None = None,
    ) -> Iterator[Comparison]:
        """One result for each scan, in order; `report` is written after the last.

        A file that cannot be read gives the verdict `error`, and the others go on.
        """
        selection = Selection(pages, ignore)
        return self._run(original, scans, selection, password, report, progress, strict=False)

    def first_locked(self, paths: Sequence[str]) -> str | None:
        """The first of the files that needs a password."""
        checks = [self._workers.submit(tasks.is_locked, Source(path, Path(path))) for path in paths]
        locked = (
            p
            for p, check in zip(paths, checks, strict=True)
            if not check.exception() and check.result()
        )
        return next(locked, None)

    def _run(
        self,
        original: Input,
        scans: Iterable["Input | list[Input]"],
        selection: Selection,
        password: str | None,
        report: str | os.PathLike[str] | None,
        progress: Progress | None,
        *,
        strict: bool,
    ) -> Iterator[Comparison]:
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="scanproof-")))
            source = as_source(original, scratch, password)
            groups = [
                [as_source(part, scratch, password) for part in (s if isinstance(s, list) else [s])]
                for s in scans
            ]
            if not all(groups):
                raise UnreadableError("the list of scanned pages is empty", "Give at least one.")
            if report is not None:
                check_report_path(Path(report), [source, *(s for group in groups for s in group)])
            opening = self._workers.submit(tasks.open_document, source, scratch)
            batch = _Batch(opening, selection, scratch, progress)
            # Several documents at once, or a batch of single pages would use one core.
            threads = ThreadPoolExecutor(self._workers.jobs + 1)
            stack.callback(threads.shutdown, wait=False, cancel_futures=True)
            running = [threads.submit(self._compare, batch, group) for group in groups]
            finished: list[tuple[Comparison, list[Document]]] = []
            for group, future in zip(groups, running, strict=True):
                try:
                    finished.append(future.result())
                except ScanproofError as error:
                    if strict:
                        raise
                    failed = Comparison(file=group[0].name, verdict=Verdict.ERROR, error=str(error))
                    finished.append((failed, []))
                yield finished[-1][0]
            if report is not None:
                opened = None if opening.exception() else opening.result()
                write_report(Path(report), opened, finished, self._workers)

    def _compare(self, batch: _Batch, group: list[Source]) -> tuple[Comparison, list[Document]]:
        opening = [self._workers.submit(tasks.open_document, s, batch.scratch) for s in group]
        done: set[int] = set()

        def on_page_done(index: int) -> None:
            done.add(index)
            if batch.progress:
                batch.progress(group[0].name, len(done), sum(part.page_count for part in parts))

        try:
            original, parts = batch.original.result(), [future.result() for future in opening]
            result = compare_documents(
                self._workers, original, parts, batch.selection, on_page_done
            )
        except WorkerError as error:
            cause = f"{group[0].name} or its original cannot be read: {error.cause}"
            raise UnreadableError(cause, error.remedy) from error
        return result, parts
