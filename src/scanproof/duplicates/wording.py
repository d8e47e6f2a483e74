"""Comparing the words of two versions that were typeset differently."""

from collections import defaultdict

from scanproof.boxes import WHOLE_PAGE
from scanproof.comparison.retypeset import route
from scanproof.duplicates.collection import Member
from scanproof.results import Discrepancy, DuplicatePair, Finding, PagePair
from scanproof.verdicts import Kind, Relation
from scanproof.workers import Workers

_COMPARED = f"The text is laid out differently, and so was {route.NOT_COMPARED}"
_DOUBTS = "Some places could not be read surely, or are no plain text."
_SAME = "No word differs."


def with_wording(workers: Workers, pair: DuplicatePair, a: Member, b: Member) -> DuplicatePair:
    """As it was, if they are too long or their words cannot be read."""
    is_possible = route.is_within_limits(a.pages, b.pages)
    later = dict(enumerate(b.pages))
    if not (worded := is_possible and route.by_wording(workers, a.pages, later, lambda _: None)):
        return pair
    by_pages: dict[tuple[int, int], list[Finding]] = defaultdict(list)
    for page in worded.pages:
        partner = page.original.page if page.original else min(page.number, len(a.pages))
        by_pages[partner, page.number] += []
        for finding in page.findings:
            by_pages[finding.original_page or partner, page.number].append(finding)
    compared = tuple(
        PagePair(
            a=own,
            b=other,
            relation=Relation.VERSION,
            differences=tuple(_place(f) for f in findings if f.kind is not Kind.UNCHECKED),
            unchecked=tuple(_place(f) for f in findings if f.kind is Kind.UNCHECKED),
        )
        for (own, other), findings in sorted(by_pages.items())
    )
    has_doubts = any(page.unchecked for page in compared)
    outcome = [_DOUBTS] if has_doubts else [_SAME] * (not any(by_pages.values()))
    notes = (_COMPARED, *outcome, *b.notes)
    return pair.model_copy(update={"pages": compared, "checked": not has_doubts, "notes": notes})


def _place(finding: Finding) -> Discrepancy:
    return Discrepancy(a=finding.original_box or WHOLE_PAGE, b=finding.box)
