"""Text that is still in the file, under a box of the paper's colour."""

import numpy as np
import pypdfium2.raw as raw

from scanproof.boxes import Fractions, area, around, clipped, overlap
from scanproof.pixels import Array
from scanproof.tampering.outcomes import Clue, Examination
from scanproof.tampering.structure.sheet import Letter, Sheet, is_filled_shape, part, quoted
from scanproof.verdicts import Kind

_MOST_COVERS = 12  # a page with more is a drawing
_LARGEST_COVER = 0.25  # of the page; slides are built up by covering all that went before
_FLAT, _SHOWS = 12, 60  # grey levels
_LOOSEST_FIT = 25  # a cover this much larger than the text is a figure that strays over a label
_LIGHT = 180
_REPLACED, _ERASED = 0.99, 0.9


def find(sheet: Sheet, found: Examination) -> None:
    if not sheet.letters:
        return
    orders = np.array([letter.owner.order for letter in sheet.letters])
    covers = [
        (p.order, p.box)
        for p in sheet.painted[orders.min() :]
        if p.item.type == raw.FPDF_PAGEOBJ_IMAGE
        or (is_filled_shape(p) and raw.FPDFPath_CountSegments(p.item) <= 6)
    ] + [(len(sheet.painted), box) for box in sheet.coverings]
    hiding = [
        (order, box, under)
        for order, box in covers
        if area(box) < _LARGEST_COVER
        and len(under := np.flatnonzero(_within(sheet.letter_boxes, box) & (orders < order)))
    ]
    for order, box, under in hiding if len(hiding) <= _MOST_COVERS else []:
        hidden = [sheet.letters[index] for index in under]
        place = clipped(around(letter.box for letter in hidden))
        if not any(letter.text.isalnum() for letter in hidden) or not _is_hidden(
            sheet, order, place
        ):
            continue
        if area(box) > _LOOSEST_FIT * area(place):
            continue
        shown = [x for x in sheet.letters if x.owner.order > order and _lies_at(x, box, place)]
        before, after = quoted(hidden), quoted(shown)
        if before.replace(" ", "") in after.replace(" ", ""):  # drawn twice, as for a shadow
            continue
        reason = f"“{before}” is hidden under a box" + (
            f", and “{after}” is on top." if after else "."
        )
        whole = clipped(around([place, *(letter.box for letter in shown)]))
        score = _REPLACED if after else _ERASED
        found.clues.append(
            Clue({Kind.HIDDEN_TEXT: reason}, score, whole, None, before, after or None)
        )


def _within(boxes: Array, cover: Fractions) -> Array:
    """A box drawn by hand often misses the tip of a letter."""
    sides = np.minimum(boxes[:, 2:], cover[2:]) - np.maximum(boxes[:, :2], cover[:2])
    return np.asarray(sides.clip(0).prod(1) > 0.85 * (boxes[:, 2:] - boxes[:, :2]).prod(1))


def _lies_at(letter: Letter, cover: Fractions, hidden: Fractions) -> bool:
    return overlap(letter.box, cover) and letter.box[1] < hidden[3] and hidden[1] < letter.box[3]


def _is_hidden(sheet: Sheet, order: int, place: Fractions) -> bool:
    """Only pixels can tell, since a cover may be clipped, blended or hollow."""
    before = part(sheet.drawn(sheet.painted[order:]), place)
    is_annotation = order == len(sheet.painted)
    after = part(sheet.drawn(sheet.painted[order + 1 :], annotations=is_annotation), place)
    if not before.size or np.ptp(before) < _SHOWS:
        return False
    paper, was_ink = np.percentile(before, 90), before < int(before.min()) + np.ptp(before) / 2
    if is_annotation:  # it may carry its own text
        return bool((after[was_ink] > paper - _FLAT).mean() > 0.5 and paper > _LIGHT)
    return bool((np.abs(after - paper) < _FLAT).mean() > 0.97 and paper > _LIGHT)
