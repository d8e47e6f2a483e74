"""Telling a sheet's letters from its dirt, its borders and its pictures."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.duplicates.laying import LETTER_PX
from scanproof.layout.ink import halved, square
from scanproof.pixels import Array, Grey, Mask, Points

CELL_PX = 4
_MOST_SPECKS = 5  # within a few letters; dots and commas are fewer
_IN_A_ROW = 3  # letters, counted by their length where they touch


@dataclass(frozen=True)
class Lettering:
    """The masks are in cells of CELL_PX."""

    letters: Points  # their centres, in pixels
    extent: Mask  # inside the outermost letters
    text: Mask
    words: Mask  # the text that has neighbours, and so is no speck
    solid: Mask  # near black that is thicker than any stroke
    inked: Mask


def lettering(image: Grey) -> Lettering:
    ink, darkness = (image < 140).view(np.uint8), halved(halved(255 - image))
    outlines = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    outlines = [o for o in outlines if cv2.contourArea(o, oriented=True) <= 0]  # and not holes
    boxes = np.array([cv2.boundingRect(o) for o in outlines]).reshape(-1, 4)
    lengths = np.array([cv2.arcLength(o, closed=True) for o in outlines])
    centres = boxes[:, :2] + boxes[:, 2:] / 2
    longest, shortest = boxes[:, 2:].max(1), boxes[:, 2:].min(1)
    solid = cv2.dilate(cv2.erode((darkness > 215).view(np.uint8), square(2)), square(9))
    is_clear = at(solid, centres) == 0
    is_letter = is_clear & (longest >= 0.6 * LETTER_PX) & (shortest <= 2.6 * LETTER_PX)
    is_letter &= longest <= np.minimum(8 * LETTER_PX, 7 * shortest + 4)
    text = _filled(boxes[is_letter], darkness.shape)
    count, rows = cv2.connectedComponents(cv2.dilate(text, square(3)))
    row_of = at(rows, centres[is_letter])
    is_word = np.bincount(row_of, lengths[is_letter], count) >= _IN_A_ROW * 3 * LETTER_PX
    is_word[0] = False
    in_words = is_word[row_of] & (shortest[is_letter] > 0.3 * LETTER_PX)  # no broken rules
    letters, extent = centres[is_letter][in_words], np.zeros_like(text)
    if len(letters):
        cv2.fillConvexPoly(extent, cv2.convexHull((letters // CELL_PX).astype(np.int32)), (1,))
    return Lettering(
        letters=letters[~at(_textured(image, centres[longest < 0.45 * LETTER_PX]), letters)],
        extent=extent,
        text=cv2.dilate(text, square(3)),
        words=is_word[np.asarray(rows, np.int32)],
        solid=solid,
        inked=cv2.dilate(darkness, square(3)) > 30,
    )


def at(cells: Array, points: Points) -> Array:
    x, y = (points // CELL_PX).astype(int).T
    return np.asarray(cells[y.clip(0, len(cells) - 1), x.clip(0, cells.shape[1] - 1)])


def _textured(image: Grey, specks: Points) -> Mask:
    """Dirt, shading and desks: many specks, or no white paper between the marks."""
    lightest = cv2.dilate(image, square(5))[::CELL_PX, ::CELL_PX]
    counts = np.zeros(lightest.shape, np.float32)
    np.add.at(counts, tuple((specks // CELL_PX).astype(int).T[::-1]), 1)
    is_specked = cv2.boxFilter(counts, -1, (11, 11), normalize=False) > _MOST_SPECKS
    is_grey = cv2.blur((lightest < 235).astype(np.float32), (9, 9)) > 0.42
    return np.asarray(cv2.dilate((is_specked | is_grey).view(np.uint8), square(7)) > 0)


def _filled(boxes: Array, shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, np.uint8)
    edges = np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:] + CELL_PX - 1]) // CELL_PX
    for left, top, right, bottom in edges.tolist():
        mask[top:bottom, left:right] = 1
    return mask
