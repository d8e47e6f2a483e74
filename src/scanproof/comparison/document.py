"""A whole returned document against its original."""

from array import array
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from functools import partial

from scanproof.boxes import WHOLE_PAGE
from scanproof.comparison.cross_page_moves import settled
from scanproof.comparison.outcomes import MESH_SIDE
from scanproof.comparison.pairing import Hints, Pairer, Pairing
from scanproof.comparison.retypeset import route
from scanproof.comparison.undrawn import with_extras
from scanproof.documents.extras_reading import ExtrasReading
from scanproof.documents.selection import Selection, described, heading
from scanproof.documents.source import Document
from scanproof.errors import ScanproofError
from scanproof.results import (
    Comparison,
    Finding,
    OriginalPage,
    PageResult,
)
from scanproof.verdicts import Kind, Verdict, worst
from scanproof.wording import page_list
from scanproof.workers import Workers

_EXTRA = "This page is not in the original, or is there a second time"
_NEARLY_BLANK = "This page has a few characters in its margin, and the original has no such page."
_TOO_POOR = "Too blurred, dark or small to tell which page this is. Scan it again at 300 dpi."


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
    unseen: list[int] = []
    if [part.sha256 for part in parts] == [original.sha256]:
        ordered = _own_pages(original, chosen, on_page_done)
        remarks = ["The file is the original itself, byte for byte."]
    else:
        extras = ExtrasReading(workers, chosen)
        pairer = Pairer(
            workers, original.pages, chosen, count, selection.ignored_on, on_page_done, hints
        )
        may_be_worded = len(chosen) == count and not selection.ignored
        ordered, unseen, routes = _by_the_better_route(original, pairer, may_be_worded)
        ordered, remarks = with_extras(
            workers, original, extras.result(), ordered, unseen, selection
        )
        remarks += routes
    is_whole = len(chosen) == count
    missing = tuple(index + 1 for index in unseen) if is_whole else ()
    notes = _page_notes(ordered, [] if is_whole else [index + 1 for index in unseen])
    verdicts = [page.verdict for page in ordered]
    if missing:
        verdicts.append(Verdict.CHANGED)
    elif set(verdicts) == {Verdict.BLANK}:
        verdicts.append(Verdict.INCONCLUSIVE)
        notes.append("There was no print to compare.")
    fields = heading(parts, chosen, [*original.notes, *notes, *remarks])
    fields["partial"] |= bool(selection.ignored)
    return Comparison(
        **fields,
        verdict=worst(verdicts),
        original=described(original),
        ignored=tuple(selection.ignored),
        missing_pages=missing,
        pages=ordered,
    )


def _by_the_better_route(
    original: Document, pairer: Pairer, may_be_worded: bool
) -> tuple[tuple[PageResult, ...], list[int], list[str]]:
    """The pages, the printed pages of the original that none shows, and a note on the route."""
    workers, sides = pairer.workers, (original.pages, list(pairer.scans.values()))
    may_be_worded &= route.is_within_limits(*sides)
    by_wording = partial(route.by_wording, workers, *sides, pairer.on_page_done)
    if not pairer.try_in_order() and may_be_worded:
        is_typeset_again = original.lacks_fonts or route.has_other_line_breaks(workers, *sides)
        if is_typeset_again and (worded := by_wording()):
            return worded, [], [f"The document was typeset again, and so was {route.NOT_COMPARED}"]
    pages, unseen = _compared_pages(original, pairer.scans, pairer.pair())
    if may_be_worded and route.has_new_clause_numbers(pages):
        worded = by_wording()
        if worded and worst(page.verdict for page in worded) is Verdict.CHANGED:
            return worded, [], [f"Its clauses were renumbered, and so it was {route.NOT_COMPARED}"]
    return pages, unseen, []


def _check_regions(selection: Selection, original: Document) -> None:
    if any((region.page or 1) > original.page_count for region in selection.ignored):
        cause = f"a region to ignore lies past the last page of {original.source.name}"
        raise ScanproofError(cause, f"Use pages up to {original.page_count}.")


def _own_pages(
    original: Document, chosen: Collection[int], on_page_done: Callable[[int], None]
) -> tuple[PageResult, ...]:
    """The same bytes show the same in every viewer, so nothing needs to be drawn."""
    steps = [step / (MESH_SIDE - 1) for step in range(MESH_SIDE)]
    mesh = array("f", (edge for y in steps for x in steps for edge in (x, y))).tobytes()
    pages = []
    for index in chosen:
        own = OriginalPage(file=original.source.name, page=index + 1)
        pages.append(PageResult(number=index + 1, verdict=Verdict.MATCH, original=own, mesh=mesh))
        on_page_done(index)
    return tuple(pages)


def _compared_pages(
    original: Document, chosen: Collection[int], pairing: Pairing
) -> tuple[tuple[PageResult, ...], list[int]]:
    """In order, and the printed pages of the original that none of them shows."""
    taken = {index for index, _ in pairing.partners.values()}
    unseen = [o for o in pairing.printed_originals if o not in taken]
    results = _paired_pages(original, pairing)
    for index in (index for index in chosen if index not in results):
        results[index] = _unpaired_page(index, original, pairing, unseen)
    return tuple(results[index] for index in sorted(results)), unseen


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
    if sketch and sketch.has_a_word and not pairing.has_blank_originals:
        doubt = Finding(kind=Kind.UNCHECKED, score=1, message=_NEARLY_BLANK, box=WHOLE_PAGE)
        return PageResult(number=index + 1, verdict=Verdict.INCONCLUSIVE, findings=(doubt,))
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
