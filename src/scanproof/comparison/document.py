"""A whole returned document against its original."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from scanproof.boxes import WHOLE_PAGE, Fractions
from scanproof.comparison.pairing import Hints, Pairer, Pairing
from scanproof.comparison.strays import settled
from scanproof.comparison.wording import page_list
from scanproof.documents.source import Document, Page
from scanproof.errors import ScanproofError
from scanproof.results import (
    Comparison,
    Finding,
    IgnoredRegion,
    InputFile,
    OriginalPage,
    PageResult,
)
from scanproof.verdicts import Kind, Verdict, worst
from scanproof.workers import Workers

_EXTRA = "This page is not in the original, or is there a second time"
_TOO_POOR = "Too blurred, dark or small to tell which page this is. Scan it again at 300 dpi."


@dataclass(frozen=True)
class Selection:
    """What the user left out."""

    pages: Collection[int] | None = None  # of the scan, from 1
    ignored: Sequence[IgnoredRegion] = ()

    def ignored_on(self, original_index: int) -> list[Fractions]:
        return [region.box for region in self.ignored if region.page in (None, original_index + 1)]

    def chosen(self, parts: Sequence[Document]) -> dict[int, Page]:
        """The pages to check, by their index in the whole document."""
        pages = [page for part in parts for page in part.pages]
        chosen = {i: p for i, p in enumerate(pages) if self.pages is None or i + 1 in self.pages}
        if not chosen:
            name = parts[0].source.name
            cause = f"{name} has none of the chosen pages; it ends at page {len(pages)}"
            raise ScanproofError(cause, "Choose other pages.")
        return chosen


def compare_documents(
    workers: Workers,
    original: Document,
    parts: Sequence[Document],
    selection: Selection,
    on_page_done: Callable[[int], None],
    hints: Hints | None = None,
) -> Comparison:
    """`parts` are the files that make up the returned document, in order."""
    chosen, count = selection.chosen(parts), sum(part.page_count for part in parts)
    _check_regions(selection, original)
    pairer = Pairer(
        workers, original.pages, chosen, count, selection.ignored_on, on_page_done, hints
    )
    pairing = pairer.pair()
    taken = {index for index, _ in pairing.partners.values()}
    unseen = [o for o in pairing.printed_originals if o not in taken]
    results = _paired_pages(original, pairing)
    for index in (index for index in chosen if index not in results):
        results[index] = _unpaired_page(index, original, pairing, unseen)
    ordered = tuple(results[index] for index in sorted(results))
    skipped = tuple(index + 1 for index in range(count) if index not in chosen)
    missing = () if skipped else tuple(index + 1 for index in unseen)
    notes = [note for document in (original, *parts) for note in document.notes]
    notes += _page_notes(ordered, [index + 1 for index in unseen] if skipped else [])
    verdicts = [page.verdict for page in ordered]
    if missing:
        verdicts.append(Verdict.CHANGED)
    elif set(verdicts) == {Verdict.BLANK}:
        verdicts.append(Verdict.INCONCLUSIVE)
        notes.append("There was no print to compare.")
    return Comparison(
        file=parts[0].source.name,
        sha256=parts[0].sha256,
        verdict=worst(verdicts),
        original=described(original),
        inputs=tuple(map(described, parts)),
        partial=bool(skipped or selection.ignored),
        skipped_pages=skipped,
        ignored=tuple(selection.ignored),
        missing_pages=missing,
        pages=ordered,
        notes=tuple(dict.fromkeys(notes)),
    )


def _check_regions(selection: Selection, original: Document) -> None:
    if any((region.page or 1) > original.page_count for region in selection.ignored):
        cause = f"a region to ignore lies past the last page of {original.source.name}"
        raise ScanproofError(cause, f"Use pages up to {original.page_count}.")


def _paired_pages(original: Document, pairing: Pairing) -> dict[int, PageResult]:
    spots = settled({scan: outcome for scan, (_, outcome) in pairing.partners.items()})
    return {
        scan: PageResult(
            number=scan + 1,
            verdict=worst(spot.kind.verdict for spot in spots[scan]),
            original=OriginalPage(file=original.source.name, page=index + 1),
            findings=tuple(Finding(**asdict(spot)) for spot in spots[scan]),
            notes=outcome.notes,
            mesh=outcome.mesh,
        )
        for scan, (index, outcome) in pairing.partners.items()
    }


def _unpaired_page(
    index: int, original: Document, pairing: Pairing, unseen: list[int]
) -> PageResult:
    """A page that cannot be read may be one that is unseen, so it takes that one off the list."""
    failure, sketch = pairing.failures.get(index), pairing.scan_sketches.get(index)
    if sketch and sketch.is_blank:
        return PageResult(number=index + 1, verdict=Verdict.BLANK)
    kind, message, partner = Kind.ADDED, _EXTRA, None
    if failure or not (sketch and sketch.is_legible):
        kind, message = Kind.UNCHECKED, f"Not checked: {failure}" if failure else _TOO_POOR
        if unseen:
            unseen.remove(nearest := min(unseen, key=lambda other: abs(other - index)))
            partner = OriginalPage(file=original.source.name, page=nearest + 1)
    original_box = WHOLE_PAGE if partner else None
    finding = Finding(
        kind=kind, score=1, message=message, box=WHOLE_PAGE, original_box=original_box
    )
    return PageResult(number=index + 1, verdict=kind.verdict, original=partner, findings=(finding,))


def _page_notes(pages: Sequence[PageResult], left_out: list[int]) -> list[str]:
    notes = []
    order = [page.original.page for page in pages if page.original]
    if order != sorted(order):
        notes.append(f"The scan has the original's pages in another order: {page_list(order)}.")
    if blank := [page.number for page in pages if page.verdict is Verdict.BLANK]:
        notes.append(f"Blank, or with only a few characters in the margin: {page_list(blank)}.")
    if left_out:
        notes.append(f"Not looked for: {page_list(left_out)} of the original.")
    return notes


def described(document: Document) -> InputFile:
    return InputFile(
        file=document.source.name,
        sha256=document.sha256,
        size=document.size,
        pages=document.page_count,
    )


def heading(
    parts: Sequence[Document], chosen: Collection[int], notes: Sequence[str] = ()
) -> dict[str, Any]:
    """The fields that say which files a result is about, and which pages were left out."""
    skipped = [n + 1 for n in range(sum(part.page_count for part in parts)) if n not in chosen]
    return {
        "file": parts[0].source.name,
        "sha256": parts[0].sha256,
        "inputs": tuple(map(described, parts)),
        "partial": bool(skipped),
        "skipped_pages": tuple(skipped),
        "notes": tuple(dict.fromkeys([*(note for part in parts for note in part.notes), *notes])),
    }
