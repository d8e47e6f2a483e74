"""Which of a scan's glyphs are letters, and not dirt, borders or the grain of a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.layout.ink import square
from scanproof.layout.segmentation import Layout
from scanproof.pixels import USUAL_LETTER_PX, Array, Grey, Mask, Points

CELL_PX = 4
_MOST_SPECKS = 5  # within a few letters; dots and commas are fewer
_IN_A_ROW = 3  # letters, counted by their length where they touch


@dataclass(frozen=True)
class Lettering:
    """The masks are in cells of CELL_PX."""

    letters: Points  # their centres, in pixels
    extent: Mask  # inside the outermost letters
    glyphs: Mask  # all that has the size of a letter
    words: Mask  # those that have neighbours


def lettering(page: Grey, layout: Layout) -> Lettering:
    """Of a page whose letters have the usual size."""
    boxes = np.array(layout.glyphs).reshape(-1, 4)
    centres, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
    longest, shortest = sizes.max(1) / USUAL_LETTER_PX, sizes.min(1) / USUAL_LETTER_PX
    is_letter = (longest >= 0.6) & (shortest <= 2.6) & (longest <= np.minimum(8, 7 * shortest))
    is_letter &= ~at(_textured(page, centres[longest < 0.45]), centres)
    glyphs = np.zeros_like(page[::CELL_PX, ::CELL_PX])
    for left, top, right, bottom in (boxes[is_letter] // CELL_PX).tolist():
        glyphs[top : bottom + 1, left : right + 1] = 1
    count, rows = cv2.connectedComponents(glyphs := cv2.dilate(glyphs, square(3)))
    is_letter &= shortest > 0.3  # and no piece of a broken rule
    row_of = at(rows, centres[is_letter])
    is_word = np.bincount(row_of, longest[is_letter], count) >= _IN_A_ROW
    letters, extent = centres[is_letter][is_word[row_of]], np.zeros_like(glyphs)
    if len(letters):
        cv2.fillConvexPoly(extent, cv2.convexHull((letters // CELL_PX).astype(np.int32)), (1,))
    return Lettering(letters, extent, glyphs, is_word[np.asarray(rows, np.int32)])


def at(cells: Array, points: Points) -> Array:
    x, y = (points // CELL_PX).astype(int).T
    return np.asarray(cells[y.clip(0, len(cells) - 1), x.clip(0, cells.shape[1] - 1)])


def _textured(page: Grey, specks: Points) -> Mask:
    """Dirt, shading and desks: many specks, or neither black nor white between the marks."""
    lightest, darkest = (f(page, square(5))[::CELL_PX, ::CELL_PX] for f in (cv2.dilate, cv2.erode))
    counts = np.zeros(lightest.shape, np.float32)
    np.add.at(counts, tuple((specks // CELL_PX).astype(int).T[::-1]), 1)
    is_specked = cv2.boxFilter(counts, -1, (11, 11), normalize=False) > _MOST_SPECKS
    is_grey = cv2.blur(((lightest < 235) & (darkest > 40)).astype(np.float32), (9, 9)) > 0.42
    return np.asarray(cv2.dilate((is_specked | is_grey).view(np.uint8), square(7)) > 0)
