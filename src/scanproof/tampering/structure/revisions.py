"""Earlier versions of a page that incremental saving left in the file."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from scanproof.boxes import WHOLE_PAGE, overlap
from scanproof.documents import pdf, pdf_bytes, reading
from scanproof.documents.source import Page, Source
from scanproof.errors import UnreadableError
from scanproof.pixels import Grey
from scanproof.tampering.outcomes import Clue, Examination, Revisions
from scanproof.tampering.pdf_sheet import PdfSheet
from scanproof.tampering.protocol import PdfDetector
from scanproof.tampering.view import View
from scanproof.verdicts import Kind, Verdict
from scanproof.wording import counted

_MOST_REVISIONS = 24  # each is a copy of the file; a contract with many signatures has fewer
_SCORE = 0.99
_PAGES_AROUND = (0, -1, 1, -2, 2)  # pages may have been put in or taken out before it


def earlier_revisions(source: Source, scratch: Path) -> Revisions:
    """As files in `scratch`. Of very many, the first two and the last are taken."""
    earlier, files = pdf_bytes.revision_ends(source.path)[:-1], []
    for end in earlier[:2] + earlier[2:][2 - _MOST_REVISIONS :]:
        revision = pdf_bytes.cut_at(source, end, scratch)
        with suppress(UnreadableError), pdf.opened(revision) as document:
            files.append((revision, len(document)))
    return Revisions(tuple(files), unread=len(earlier) - len(files))


class EarlierRevisions(PdfDetector):
    kinds = (Kind.REVISION,)

    def on_page(self, view: View, found: Examination) -> None:
        _find(view.page, view.sheet, view.earlier, found)
        if unread := view.earlier.unread:
            reason = f"{counted(unread, 'earlier revision')} in the file could not be read."
            found.unchecked.append((WHOLE_PAGE, reason))
            found.has_unread_content = True


def _find(page: Page, sheet: PdfSheet, revisions: Revisions, found: Examination) -> None:
    for source, count in revisions.files:
        now = sheet.drawn()  # without annotations and fields, which are there to be added later
        near = [Page(source, page.index + n) for n in _PAGES_AROUND if 0 <= page.index + n < count]
        same = next((before for before in near if np.array_equal(_drawn(before), now)), None)
        clues = []
        if same:
            clues = _lost_beside(same, page, count, len(sheet.page.pdf))
        elif page.index >= count:
            found.notes.append("This page was added after the file was first saved.")
        else:
            clues = _differences(near[0], page)
        if clues:
            found.clues += clues
            return


def _lost_beside(same: Page, page: Page, count_then: int, count_now: int) -> list[Clue]:
    """A page that was taken out is reported on the one that took its place, or else the last."""
    if count_then <= count_now:
        return []
    if same.index == page.index:
        lost, is_first = replace(same, index=same.index + 1), page.index == count_now - 1
    else:
        lost, previous = replace(same, index=page.index), page.index - 1
        then, now = (replace(each, index=previous) for each in (same, page))
        is_first = previous < 0 or np.array_equal(_drawn(then), _drawn(now))
    reason = f"An earlier revision has {count_then} pages. Its page {lost.index + 1} is gone."
    clue = Clue({Kind.REVISION: reason}, _SCORE, WHOLE_PAGE, earlier=(lost, WHOLE_PAGE))
    return [clue] if is_first else []


def _drawn(page: Page) -> Grey:
    with pdf.opened_page(page) as loaded:
        return PdfSheet(loaded, page.index).drawn()


def _differences(before: Page, now: Page) -> list[Clue]:
    from scanproof.comparison.page import compare_page

    if np.ptp(_drawn(before)) == 0:  # some programs save an empty page first
        return []
    outcome = compare_page(before, now)
    if outcome is None:
        reason = "An earlier revision in the file has another page in this place."
        return [Clue({Kind.REVISION: reason}, _SCORE, WHOLE_PAGE, earlier=(before, WHOLE_PAGE))]
    fields = [field.box for field in reading.content(now).fields]
    return [
        Clue(
            {Kind.REVISION: f"Since an earlier revision in the file: {spot.message}"},
            _SCORE,
            spot.box,
            original_text=spot.original_text,
            earlier=(before, spot.original_box or spot.box),
        )
        for spot in (*outcome.spots, *(stray.spot for stray in outcome.absent))
        if spot.kind.verdict is Verdict.CHANGED and not any(overlap(spot.box, f) for f in fields)
    ]
