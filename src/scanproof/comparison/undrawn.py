"""Findings for what the pages' drawings do not show: undrawn content, attachments and links."""

from array import array
from collections.abc import Collection, Iterator, Sequence
from math import isqrt

from scanproof.boxes import WHOLE_PAGE, Fractions, around, clipped, holds, overlap
from scanproof.comparison.links import link_changes
from scanproof.documents.extras import Extras, Gap, Undrawn, unshared
from scanproof.documents.extras_reading import ExtrasReading
from scanproof.documents.selection import Selection
from scanproof.documents.source import Document
from scanproof.results import Finding, PageResult
from scanproof.verdicts import Kind, worst
from scanproof.workers import Workers

_IN_THE_ORIGINAL = "In the original: "


def with_extras(
    workers: Workers,
    original: Document,
    returned: dict[int, Extras],
    pages: Sequence[PageResult],
    unseen: Collection[int],
    selection: Selection,
) -> tuple[tuple[PageResult, ...], list[str]]:
    """The pages with their further findings, and notes on the document.

    `unseen` are the printed pages of the original that have no partner. Indices count from 0.
    """
    partners = {page.number - 1: page.original.page - 1 for page in pages if page.original}
    # A page may only seem blank, and a link may have come from the page before or after.
    shown = set(range(original.page_count)).difference(unseen)
    wanted = shown.union(index + step for index in partners.values() for step in (-1, 1))
    read = {index: page for index, page in enumerate(original.pages) if index in wanted}
    sent = ExtrasReading(workers, read).result()
    by_index = {page.number - 1: page for page in pages}
    scans = {original: scan for scan, original in partners.items()}
    lost = unshared({index: sent[index] for index in sorted(shown)}, returned, scans)
    found = [
        *_of_returned(unshared(returned, sent, partners), by_index),
        *_of_original([(at, each) for at, each in lost if each.is_print], scans, by_index),
        *link_changes(sent, returned, partners),
    ]
    for index, finding in found:
        page = by_index[index]
        ignored = selection.ignored_on(partners[index]) if index in partners else []
        # A thing that differs between the files is reported once, and not for either of them.
        is_repeated = any(
            _IN_THE_ORIGINAL + own.message == finding.message for own in page.findings
        )
        place = finding.original_box
        if not (is_repeated or (place and any(holds(box, place) for box in ignored))):
            by_index[index] = _with(page, finding)
    is_a_copy = all(own.is_born_digital for own in returned.values())
    gone = [each.name for _, each in lost if each.gap is Gap.ATTACHMENT and is_a_copy]
    notes = [f"The original's attachment {name} is not in this file as it was." for name in gone]
    return tuple(by_index.values()), notes


def _of_returned(
    undrawn: list[tuple[int, Undrawn]], pages: dict[int, PageResult]
) -> Iterator[tuple[int, Finding]]:
    for index, each in undrawn:
        page = pages[index]
        # What shows was compared. It is a doubt only if it passed for the original's own print.
        if each.gap is Gap.ONLY_SHOWN and any(overlap(each.box, f.box) for f in page.findings):
            continue
        yield index, _unchecked(each.message, each.box, each.box if page.original else None)


def _of_original(
    undrawn: list[tuple[int, Undrawn]], scans: dict[int, int], pages: dict[int, PageResult]
) -> Iterator[tuple[int, Finding]]:
    for at, each in undrawn:
        index = scans.get(at, min(pages, key=lambda other: abs(other - at)))
        box = _on_the_scan(each.box, pages[index].mesh) if at in scans else WHOLE_PAGE
        finding = _unchecked(_IN_THE_ORIGINAL + each.message, box, each.box)
        yield index, finding.model_copy(update={"original_page": None if at in scans else at + 1})


def _unchecked(message: str, box: Fractions, original_box: Fractions | None) -> Finding:
    return Finding(
        kind=Kind.UNCHECKED, score=1, message=message, box=box, original_box=original_box
    )


def _with(page: PageResult, finding: Finding) -> PageResult:
    verdict = worst([page.verdict, finding.kind.verdict])
    return page.model_copy(update={"verdict": verdict, "findings": (*page.findings, finding)})


def _on_the_scan(box: Fractions, mesh: bytes | None) -> Fractions:
    """Around the cells of the mesh that the box touches."""
    if not mesh:
        return WHOLE_PAGE
    nodes = array("f", mesh)
    cells = isqrt(len(nodes) // 2) - 1
    columns, rows = ((int(box[n] * cells), min(int(box[n + 2] * cells) + 1, cells)) for n in (0, 1))
    starts = [2 * (row * (cells + 1) + column) for row in rows for column in columns]
    return clipped(around((nodes[at], nodes[at + 1]) * 2 for at in starts))
