"""Text that is still in the file, under something that hides it."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.boxes import Fractions, area, around, clipped, overlap
from scanproof.documents.pdf_content import fields_of
from scanproof.pixels import Array, Grey
from scanproof.tampering.outcomes import Clue, Examination
from scanproof.tampering.pdf_sheet import Letter, PdfSheet, may_cover, part, quoted
from scanproof.tampering.protocol import PdfDetector
from scanproof.tampering.view import View
from scanproof.verdicts import Kind

_MOST_COVERS = 12  # a page with more is a drawing
_LARGEST_COVER = 0.25  # of the page; slides are built up by covering all that went before
_FLAT, _SHOWS = 12, 60  # grey levels
_LOOSEST_FIT = 25  # a cover this much larger than the text is a figure that strays over a label
_STRAY_PIXELS = 2
_LIGHT = 180
_REPLACED, _ERASED = 0.99, 0.9


@dataclass(frozen=True)
class _Cover:
    order: int
    box: Fractions
    is_picture: bool = False
    entry: str | None = None  # if it is a form field


class HiddenText(PdfDetector):
    kinds = (Kind.HIDDEN_TEXT,)

    def on_page(self, view: View, found: Examination) -> None:
        _find(view.sheet, found)


def _find(sheet: PdfSheet, found: Examination) -> None:
    if not sheet.letters:
        return
    orders, last = np.array([letter.owner.order for letter in sheet.letters]), len(sheet.painted)
    covers = [
        *(
            _Cover(p.order, p.box, p in sheet.pictures)
            for p in filter(may_cover, sheet.painted[orders.min() :])
        ),
        *(_Cover(last, box) for box in sheet.coverings),
        *(
            _Cover(last, f.box, entry=f.value)
            for f in fields_of(sheet.page)
            if f.value and not f.is_signature
        ),
    ]
    hiding = [
        (cover, [sheet.letters[index] for index in under])
        for cover in covers
        if area(cover.box) < _LARGEST_COVER
        and len(
            under := np.flatnonzero(_within(sheet.letter_boxes, cover.box) & (orders < cover.order))
        )
    ]
    if len(hiding) <= _MOST_COVERS:
        found.clues += filter(None, (_clue(sheet, *pair) for pair in hiding))


def _clue(sheet: PdfSheet, cover: _Cover, under: list[Letter]) -> Clue | None:
    """Only pixels can tell what is hidden, since a cover may be clipped, blended or hollow."""
    if not any(letter.text.isalnum() for letter in under):
        return None
    later, is_annotation = sheet.painted[cover.order + 1 :], cover.order == len(sheet.painted)
    owners = {letter.owner for letter in under}
    uncovered, blank = (sheet.drawn([*sheet.painted[cover.order :], *o]) for o in ((), owners))
    covered, without_text = (
        sheet.drawn([*later, *o], annotations=is_annotation, fields=bool(cover.entry))
        for o in ((), owners)
    )
    showed, shows = (
        cv2.absdiff(uncovered, blank) > _SHOWS,
        cv2.absdiff(covered, without_text) > _SHOWS,
    )
    hidden = [
        x for x in under if part(showed, x.box).any() and part(shows, x.box).sum() <= _STRAY_PIXELS
    ]
    if not hidden:
        return None
    place = clipped(around(letter.box for letter in hidden))
    shown = [
        x for x in sheet.letters if x.owner.order > cover.order and _lies_at(x, cover.box, place)
    ]
    before, after = quoted(hidden), cover.entry or quoted(shown)
    # A field may stand on a hint such as "Name", but not on a figure.
    has_meaning = any(map(str.isdigit if cover.entry else str.isalnum, before))
    is_drawn_twice = before.replace(" ", "") in after.replace(" ", "")
    if not has_meaning or is_drawn_twice or area(cover.box) > _LOOSEST_FIT * area(place):
        return None
    if not _passes_for_paper(part(uncovered, place), part(covered, place), bool(after)):
        return None
    what = "a form field" if cover.entry else "a picture" if cover.is_picture else "a box"
    reason = f"“{before}” is hidden under {what}" + (
        f", and “{after}” is on top." if after else "."
    )
    whole = clipped(around([place, *(letter.box for letter in shown)]))
    return Clue(
        {Kind.HIDDEN_TEXT: reason},
        _REPLACED if after else _ERASED,
        whole,
        None,
        before,
        after or None,
    )


def _within(boxes: Array, cover: Fractions) -> Array:
    """A box drawn by hand often misses the tip of a letter."""
    sides = np.minimum(boxes[:, 2:], cover[2:]) - np.maximum(boxes[:, :2], cover[:2])
    return np.asarray(sides.clip(0).prod(1) > 0.85 * (boxes[:, 2:] - boxes[:, :2]).prod(1))


def _lies_at(letter: Letter, cover: Fractions, hidden: Fractions) -> bool:
    return overlap(letter.box, cover) and letter.box[1] < hidden[3] and hidden[1] < letter.box[3]


def _passes_for_paper(uncovered: Grey, covered: Grey, is_replaced: bool) -> bool:
    """A box that stands out, with nothing on it, is an open redaction or a part of a drawing."""
    paper, own = np.percentile(uncovered, 90), np.percentile(covered, 75)
    return bool(own > _LIGHT and (is_replaced or abs(own - paper) < _FLAT))
