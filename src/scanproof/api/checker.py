"""The checks that need nothing stored, and the `Checker` that stays warm between them."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence

from scanproof.api.batches import Batch, FilePath, Pool, Scan, scratch_folder
from scanproof.api.comparing import comparisons
from scanproof.api.duplicates import search
from scanproof.api.inspecting import inspections, searches_for_odd_pages
from scanproof.comparison.document import Selection
from scanproof.documents.source import Input, as_source
from scanproof.results import Comparison, Duplicates, IgnoredRegion, Inspection, OddPages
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


def inspect(
    document: Scan,
    *,
    pages: Collection[int] | None = None,
    password: str | None = None,
    report: FilePath | None = None,
    masks: FilePath | None = None,
    model: FilePath | None = None,
    jobs: int | None = None,
) -> Inspection:
    """Show where a document was edited, with no original. It takes what `compare` takes.

    A Pillow image or an array has lost its JPEG coefficients, so give the file where there is one.

    >>> [finding.box for finding in inspect("receipt.jpg").findings]  # doctest: +SKIP
    """
    with Checker(jobs=jobs) as checker:
        return checker.inspect(
            document, pages=pages, password=password, report=report, masks=masks, model=model
        )


def odd_pages(
    document: Scan,
    *,
    pages: Collection[int] | None = None,
    password: str | None = None,
    report: FilePath | None = None,
    jobs: int | None = None,
) -> OddPages:
    """Find a page whose paper, print or scan differs from the rest, as a substituted one does.

    >>> [page.distance for page in odd_pages("contract.pdf").pages]  # doctest: +SKIP
    """
    with Checker(jobs=jobs) as checker:
        return checker.odd_pages(document, pages=pages, password=password, report=report)


def find_duplicates(
    *documents: Scan,
    archive: FilePath | None = None,
    pages: Collection[int] | None = None,
    password: str | None = None,
    report: FilePath | None = None,
    jobs: int | None = None,
) -> Duplicates:
    """Find the copies, versions and parts among documents, and with `archive` in that folder too.

    Each is a folder, or anything that `compare` takes. One that cannot be read is listed in
    `errors`, and the others go on.

    >>> [(p.a, p.relation, p.b) for p in find_duplicates("scans/").pairs]  # doctest: +SKIP
    """
    with Checker(jobs=jobs) as checker:
        return checker.find_duplicates(
            *documents, archive=archive, pages=pages, password=password, report=report
        )


def altered_text_score(crop: Input) -> float:
    """From 0 to 1: how much a crop of a word or a line looks pasted or typed in. 0.5 is even.

    This one detector is far less reliable than `inspect`.
    """
    from scanproof.documents import reading
    from scanproof.tampering import altered_text

    with scratch_folder() as scratch:
        document = reading.open_document(as_source(crop, scratch), scratch)
        return 0.5 + 0.5 * math.tanh(altered_text.logit(reading.render(document.pages[0])) / 2)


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

    def inspect(
        self,
        document: Scan,
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
        masks: FilePath | None = None,
        model: FilePath | None = None,
    ) -> Inspection:
        """As the function `inspect`."""
        with scratch_folder() as scratch:
            batch = Batch(self._workers, scratch, password, report, None, strict=True)
            (result,) = inspections(batch, [document], pages, None, masks, model)
        return result

    def inspect_each(
        self,
        documents: Iterable[Scan],
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
        csv: FilePath | None = None,
        masks: FilePath | None = None,
        model: FilePath | None = None,
        progress: Progress | None = None,
    ) -> Iterator[Inspection]:
        """One result for each, in order. `report` and `csv` have the most suspect first."""
        with scratch_folder() as scratch:
            batch = Batch(self._workers, scratch, password, report, progress, strict=False)
            yield from inspections(batch, documents, pages, csv, masks, model)

    def odd_pages(
        self,
        document: Scan,
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
    ) -> OddPages:
        """As the function `odd_pages`."""
        with scratch_folder() as scratch:
            batch = Batch(self._workers, scratch, password, report, None, strict=True)
            (result,) = searches_for_odd_pages(batch, [document], pages)
        return result

    def odd_pages_each(
        self,
        documents: Iterable[Scan],
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
        progress: Progress | None = None,
    ) -> Iterator[OddPages]:
        """One result for each, in order. An unreadable one gives the verdict `error`."""
        with scratch_folder() as scratch:
            batch = Batch(self._workers, scratch, password, report, progress, strict=False)
            yield from searches_for_odd_pages(batch, documents, pages)

    def find_duplicates(
        self,
        *documents: Scan,
        archive: FilePath | None = None,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
        progress: Progress | None = None,
    ) -> Duplicates:
        """As the function `find_duplicates`."""
        if not archive and len(documents) == 1 and isinstance(documents[0], list):
            documents = (*documents[0],)  # one document alone has nothing to repeat
        with scratch_folder() as scratch:
            batch = Batch(self._workers, scratch, password, report, progress, strict=False)
            return search(batch, documents, archive, pages)[0]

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
        with scratch_folder() as scratch:
            batch = Batch(self._workers, scratch, password, report, progress, strict)
            yield from comparisons(batch, original, scans, selection)
