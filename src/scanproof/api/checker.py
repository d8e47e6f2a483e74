"""`compare`, and the `Checker` that stays warm between calls."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from scanproof.api.batches import Batch, FilePath, Pool, Scan, scratch_folder
from scanproof.comparison import tasks
from scanproof.comparison.document import Selection, compare_documents
from scanproof.documents.source import Document, Input, as_source
from scanproof.errors import UnreadableError, WorkerError
from scanproof.results import Comparison, IgnoredRegion
from scanproof.workers import Progress


def compare(
    original: Input,
    scan: Scan,
    *,
    pages: Collection[int] | None = None,
    ignore: Sequence[IgnoredRegion] = (),
    password: str | None = None,
    report: FilePath | None = None,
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


class Checker(Pool):
    """Keeps the worker processes warm between checks. Use it in a `with` block."""

    def compare(
        self,
        original: Input,
        scan: Scan,
        *,
        pages: Collection[int] | None = None,
        ignore: Sequence[IgnoredRegion] = (),
        password: str | None = None,
        report: FilePath | None = None,
    ) -> Comparison:
        """As the function `compare`."""
        selection = Selection(pages, ignore)
        (result,) = self._run(original, [scan], selection, password, report, None, strict=True)
        return result

    def compare_each(
        self,
        original: Input,
        scans: Iterable[Scan],
        *,
        pages: Collection[int] | None = None,
        ignore: Sequence[IgnoredRegion] = (),
        password: str | None = None,
        report: FilePath | None = None,
        progress: Progress | None = None,
    ) -> Iterator[Comparison]:
        """One result for each scan, in order; `report` is written after the last.

        A file that cannot be read gives the verdict `error`, and the others go on.
        """
        selection = Selection(pages, ignore)
        return self._run(original, scans, selection, password, report, progress, strict=False)

    def _run(
        self,
        original: Input,
        scans: Iterable[Scan],
        selection: Selection,
        password: str | None,
        report: FilePath | None,
        progress: Progress | None,
        *,
        strict: bool,
    ) -> Iterator[Comparison]:
        def job(
            parts: list[Document], on_page_done: Callable[[int], None]
        ) -> tuple[Comparison, Document]:
            if isinstance(failure := opening.exception(), WorkerError):
                raise UnreadableError.after(failure, source.name)
            opened = opening.result()
            return compare_documents(self._workers, opened, parts, selection, on_page_done), opened

        with scratch_folder() as scratch:
            source = as_source(original, scratch, password)
            opening = self._workers.submit(tasks.open_document, source, scratch)
            batch = Batch(self._workers, scratch, password, report, progress, strict)
            yield from batch.run(scans, job, Comparison, [source])
