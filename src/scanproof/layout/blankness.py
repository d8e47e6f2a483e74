"""Whether a page is blank, though it has dust, holes, borders or print showing through."""

from itertools import combinations

import cv2
import numpy as np

from scanproof.layout.glyphs import components
from scanproof.layout.ink import dark_ink, square
from scanproof.pixels import Grey, Ink, Mask, Rect

VISIBLE_INK = 50  # print that shows through from the other side is fainter, and blurred
_FAINTEST_INK, _ABOVE_GRAIN = 8, 2.5  # grey levels, and times the paper's own
_SHARP = 0.5  # of a stroke's contrast, gained within three pixels
_SPECK_PX = 10
_MOST_IN_THE_MARGINS = 6  # punch holes and staples are few, and keep to the margins


def is_blank(page: Grey) -> bool:
    paper = np.median(page[::8, ::8])
    if paper < 100:
        return False
    middle = dark_ink(page[Rect.of(page).part((0.12, 0.3, 0.88, 0.4)).window], 41)
    if len(_beyond_specks(middle > VISIBLE_INK)) > _MOST_IN_THE_MARGINS:  # most pages end here
        return False
    ink = dark_ink(page, 41)
    if _has_print((ink > VISIBLE_INK) | (page < 0.4 * paper)):
        return False
    faint = ink > max(_FAINTEST_INK, _ABOVE_GRAIN * np.median(ink[::8, ::8]))
    letters = [piece for piece in components(faint, 30) if _SPECK_PX < piece.height < 5 * _SPECK_PX]
    return len(letters) <= 2 * _MOST_IN_THE_MARGINS or sharpness(ink, faint) < _SHARP


def has_a_word(page: Grey) -> bool:
    """Such as a page number, on a page that is otherwise blank."""
    letters = [
        p
        for p in components(dark_ink(page, 41) > VISIBLE_INK, 16)
        if _SPECK_PX < p.height < 4 * _SPECK_PX
    ]
    return any(a.grown(a.height // 2, 0).overlaps(b) for a, b in combinations(letters, 2))


def is_sharp(ink: Ink) -> bool:
    strokes = ink > VISIBLE_INK
    if not strokes.any() or strokes.mean() > 0.4:  # nothing, or noise
        return False
    is_dark = np.median(cv2.dilate(ink, square(15))[strokes]) > 80
    return bool(is_dark and sharpness(ink, strokes) > _SHARP)


def sharpness(ink: Ink, strokes: Mask) -> float:
    strongest = cv2.dilate(ink, square(15))
    steepest = cv2.dilate(cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, square(3)), square(7))
    return float(np.median(steepest[strokes] / strongest[strokes]))


def _has_print(marked: Mask) -> bool:
    whole = Rect.of(marked)
    inside_borders = whole.grown(-whole.width // 50, -whole.height // 50)
    inside_margins = whole.grown(-whole.width // 9, -whole.height // 11)
    pieces = [piece for piece in _beyond_specks(marked) if piece.within(inside_borders) == piece]
    return len(pieces) > _MOST_IN_THE_MARGINS or any(p.overlaps(inside_margins) for p in pieces)


def _beyond_specks(marked: Mask) -> list[Rect]:
    return [p for p in components(marked, 16) if max(p.width, p.height) > _SPECK_PX]
