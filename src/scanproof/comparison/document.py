"""A whole returned document against its original."""

from array import array
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from typing import NamedTuple

from scanproof.boxes import WHOLE_PAGE
from scanproof.comparison import tasks
from scanproof.comparison.cross_page_moves import settled
from scanproof.comparison.extra_pages import with_covers_and_certificates
from scanproof.comparison.outcomes import MESH_SIDE, SeenPlace
from scanproof.comparison.pairing import Hints, Pairer, Pairing
from scanproof.comparison.retypeset import route
from scanproof.comparison.signing.outcome import signature_at, together
from scanproof.comparison.undrawn import with_extras
from scanproof.comparison.wording import EXTRA_PAGE
from scanproof.documents.extras_reading import ExtrasReading
from scanproof.documents.selection import Selection, described, heading
from scanproof.documents.source import Document, Page
from scanproof.errors import ScanproofError
from scanproof.results import (
    Comparison,
    Finding,
    OriginalPage,
    PageResult,
    Signature,
)
from scanproof.verdicts import Kind, Verdict, worst
from scanproof.wording import page_list
from scanproof.workers import Workers

_NEARLY_BLANK = "This page has a few characters in its margin, and the original has no such page."
_TOO_POOR = "Too blurred, dark or small to tell which page this is. Scan it again at 300 dpi."


_FLOOD = 15  # changes a page


class _Compared(NamedTuple):
    pages: tuple[PageResult, ...]
    signatures: list[Signature]
    unseen: list[int]  # the printed pages of the original that none of them shows
    notes: list[str]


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
    is_whole = len(chosen) == count or selection.is_one_of_a_stack
    _check_regions(selection, original)
    if [part.sha256 for part in parts] == [original.sha256]:
        found = _own_pages(workers, original, chosen, on_page_done)
        ordered, remarks = found.pages, found.notes
    else:
        drawn = [sheet for part in parts for sheet in part.sheets or part.pages]
        extras = ExtrasReading(workers, {index: drawn[index] for index in chosen})
        pairer = Pairer(
            workers, original.pages, chosen, count, selection.ignored_on, on_page_done, hints
        )
        found = _by_the_better_route(original, pairer, is_whole and not selection.ignored)
        ordered = with_covers_and_certificates(workers, chosen, found.pages)
        ordered, remarks = with_extras(
            workers, original, extras.result(), ordered, found.unseen, selection
        )
        remarks += found.notes
    unseen = found.unseen
    missing = tuple(index + 1 for index in unseen) if is_whole else ()
    notes = _page_notes(ordered, [] if is_whole else [index + 1 for index in unseen])
    verdicts = [page.verdict for page in ordered]
    if missing:
        verdicts.append(Verdict.CHANGED)
    elif set(verdicts) == {Verdict.BLANK}:
        verdicts.append(Verdict.INCONCLUSIVE)
        notes.append("There was no print to compare.")
    fields = heading(
        parts, range(count) if is_whole else chosen, [*original.notes, *notes, *remarks]
    )
    fields["partial"] |= bool(selection.ignored)
    return Comparison(
        **fields,
        verdict=worst(verdicts),
        original=described(original),
        ignored=tuple(selection.ignored),
        missing_pages=missing,
        pages=ordered,
        signatures=together(found.signatures),
    )


def _by_the_better_route(original: Document, pairer: Pairer, may_be_worded: bool) -> _Compared:
    workers, sides = pairer.workers, (original.pages, list(pairer.scans.values()))
    may_be_worded &= route.is_within_limits(*sides)

    def by_wording(why: str) -> _Compared | None:
        worded = route.by_wording(workers, original.pages, pairer.scans, pairer.on_page_done)
        return worded and _Compared(*worded, [], [f"{why}, and so was {route.NOT_COMPARED}"])

    if not pairer.try_in_order() and may_be_worded:
        is_typeset_again = original.lacks_fonts or route.has_other_line_breaks(workers, *sides)
        if is_typeset_again and (worded := by_wording("The document was typeset again")):
            return worded
    found = _compared_pages(original, pairer.scans, pairer.pair())
    if may_be_worded and route.has_new_clause_numbers(found.pages):
        worded = by_wording("The document has new clause numbers")
        if worded and worst(page.verdict for page in worded.pages) is Verdict.CHANGED:
            return worded
    # Another font may take up just as much room.
    count = route.change_count(found.pages)
    if may_be_worded and count > _FLOOD * len(found.pages):
        worded = by_wording("The document was typeset again")
        if worded and route.change_count(worded.pages) < count / 4:
            return worded
    return found


def _check_regions(selection: Selection, original: Document) -> None:
    if any((region.page or 1) > original.page_count for region in selection.ignored):
        cause = f"a region to ignore lies past the last page of {original.source.name}"
        raise ScanproofError(cause, f"Use pages up to {original.page_count}.")


def _own_pages(
    workers: Workers,
    original: Document,
    chosen: dict[int, Page],
    on_page_done: Callable[[int], None],
) -> _Compared:
    """The same bytes show the same in every viewer, so nothing needs to be compared."""
    steps = [step / (MESH_SIDE - 1) for step in range(MESH_SIDE)]
    mesh = array("f", (edge for y in steps for x in steps for edge in (x, y))).tobytes()
    searches = {index: workers.submit(tasks.places, page) for index, page in chosen.items()}
    pages, signatures = [], []
    for index, search in searches.items():
        own = OriginalPage(file=original.source.name, page=index + 1)
        pages.append(PageResult(number=index + 1, verdict=Verdict.MATCH, original=own, mesh=mesh))
        places = [] if search.exception() else search.result()
        empty = (SeenPlace(index, place, place.box, False) for place in places if place.purpose)
        signatures += [signature_at(index + 1, seen) for seen in empty]
        on_page_done(index)
    return _Compared(
        tuple(pages), signatures, [], ["The file is the original itself, byte for byte."]
    )


def _compared_pages(original: Document, chosen: Collection[int], pairing: Pairing) -> _Compared:
    taken = {index for index, _ in pairing.partners.values()}
    unseen = [o for o in pairing.printed_originals if o not in taken]
    results = _paired_pages(original, pairing)
    for index in (index for index in chosen if index not in results):
        results[index] = _unpaired_page(index, original, pairing, unseen)
    signatures = [
        signature_at(scan + 1, seen)
        for scan, (_, outcome) in sorted(pairing.partners.items())
        for seen in outcome.places
        if seen.place.purpose
    ]
    return _Compared(tuple(results[index] for index in sorted(results)), signatures, unseen, [])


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
    kind, message, partner = Kind.ADDED, EXTRA_PAGE, None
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
    for number, times in Counter(p.original.page for p in pages if p.original and p.mesh).items():
        if times > 1:
            copies = page_list(p.number for p in pages if p.original and p.original.page == number)
            notes.append(f"{copies.capitalize()} are counterparts of the original's page {number}.")
    if order != sorted(order):
        notes.append(f"The scan has the original's pages in another order: {page_list(order)}.")
    if blank := [page.number for page in pages if page.verdict is Verdict.BLANK]:
        notes.append(f"Blank, or with only a few characters in the margin: {page_list(blank)}.")
    if left_out:
        notes.append(f"Not looked for: {page_list(left_out)} of the original.")
    return notes
