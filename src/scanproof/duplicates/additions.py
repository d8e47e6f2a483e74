"""Ink that only one of two captures has: a signature, a stamp, a tick, a stroke through a line."""

from typing import NamedTuple

import cv2
import numpy as np

from scanproof.duplicates.laying import LETTER_PX, Laid
from scanproof.duplicates.lettering import CELL_PX, Lettering
from scanproof.layout.borders import without_borders
from scanproof.layout.ink import halved, square
from scanproof.pixels import Array, Grey, Rect

_INK, _BARE = 130, 215  # greys
_BORDER, _MARGIN = 0.025, 0.11  # of the sheet: for the scanner's edge; and for holes and staples
# In letters. A speck of dust is shorter than the first, and a punch hole than the second.
_SMALLEST, _HOLE = 0.55, 6
_LEAST_PIXELS = 14
_DIRTY = 4  # separate additions; a page with more is blotted, or was scanned much darker


class Additions(NamedTuple):
    clear: list[Rect]
    doubtful: list[Rect]


def additions(laid: Laid, own: Grey, other: Grey, known: Lettering, *, is_poor: bool) -> Additions:
    """Those on `own`. `known` is the lettering of `other`. Poor print has blots of its own."""
    sheet = Rect.sized(*cv2.boundingRect(laid.shared[::CELL_PX, ::CELL_PX].astype(np.uint8)))
    own = without_borders(own, np.full_like(own, 255), sheet.scaled(CELL_PX))
    extra = (own < _INK) & (cv2.erode(other, square(5)) > _BARE) & laid.shared
    pixels = halved(halved(extra.view(np.uint8) * np.uint8(240))) // 15  # in each cell
    inside, body = (
        sheet.grown(-round(s * sheet.width), -round(s * sheet.height)) for s in (_BORDER, _MARGIN)
    )
    # Across the other's letters too, since a stroke through words shows only between them.
    marked = (pixels > 0).view(np.uint8)
    bridged = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, np.ones((1, 15), np.uint8)) & known.text
    near, found, specks = cv2.dilate(marked | bridged, square(5)), Additions([], []), 0
    for outline in cv2.findContours(near, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box = Rect.sized(*cv2.boundingRect(outline)).grown(-2)
        letters, ink = (max(box.width, box.height) - 1) * CELL_PX / LETTER_PX, pixels[box.window]
        is_in_margin = not (known.extent[box.window].any() or box.overlaps(body))
        if letters < _SMALLEST or ink.sum() < _LEAST_PIXELS or (is_in_margin and letters < _HOLE):
            specks += 1
        elif not _is_a_border(box, inside, ink):
            # A copier drops hairlines, and no pen is that straight, unless it strikes out words.
            is_a_hairline = _is_straight_and_thin(ink) and known.text[box.window].mean() < 0.5
            is_doubtful = is_a_hairline or (is_poor and letters < _HOLE)
            (found.doubtful if is_doubtful else found.clear).append(box.scaled(CELL_PX))
        elif _may_be_writing(ink, letters):
            found.doubtful.append(box.scaled(CELL_PX))
    is_dirty = len(found.clear) > _DIRTY or specks > 10 * _DIRTY
    return Additions([], found.clear + found.doubtful) if is_dirty else found


def _is_a_border(box: Rect, inside: Rect, ink: Array) -> bool:
    """It is solid or runs along the edge. A signature that reaches the edge does neither."""
    runs_along = box.within(inside).area < box.area / 2 or box.height > inside.height / 2
    return box.within(inside) != box and (runs_along or ink.mean() > 0.4 * CELL_PX**2)


def _may_be_writing(ink: Array, letters: float) -> bool:
    """What is left of a border is solid, or a thin line."""
    is_loose = ink[ink > 0].mean() < 0.6 * CELL_PX**2
    return bool(letters >= _HOLE and is_loose and not _is_straight_and_thin(ink))


def _is_straight_and_thin(ink: Array) -> bool:
    return min(cv2.minAreaRect(cv2.findNonZero(ink))[1]) < 2.5 and ink.sum() < 3 * CELL_PX * max(
        ink.shape
    )
