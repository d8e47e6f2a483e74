"""Connected pieces of ink, and the size of a page's text."""

from itertools import pairwise, starmap
from typing import NamedTuple

import cv2
import numpy as np

from scanproof.layout.ink import dark_ink
from scanproof.pixels import Array, Grey, Mask, Rect

_FEWEST_LETTERS = 25  # fewer say nothing about the page's type size
_SAMPLE_ROWS, _SAMPLE_EVERY = 100, 400


class Labelled(NamedTuple):
    labels: Array  # for each pixel, from 1; 0 is outside
    boxes: Array  # [label - 1, (left, top, right, bottom)]
    sizes: Array  # in pixels


def labelled(mask: Mask) -> Labelled:
    """Measured by runs of pixels, since OpenCV's own statistics take five times as long."""
    mask = mask.view(np.uint8)
    count, labels = cv2.connectedComponents(mask)
    inside = cv2.copyMakeBorder(mask, 0, 0, 1, 1, cv2.BORDER_CONSTANT).ravel() > 0
    rows, edges = np.divmod(np.flatnonzero(inside[1:] != inside[:-1]), mask.shape[1] + 2)
    rows, starts, ends = rows[::2], edges[::2], edges[1::2]
    owners = np.asarray(labels, np.int32)[rows, starts] - 1
    extremes = np.full((4, count - 1), mask.size, np.int64)
    for least, values in zip(extremes, (starts, rows, -ends, -rows - 1), strict=True):
        np.minimum.at(least, owners, values)
    return Labelled(labels, abs(extremes.T).copy(), np.bincount(owners, ends - starts, count - 1))


def components(mask: Mask, least_pixels: int = 1) -> list[Rect]:
    inked = Rect.sized(*cv2.boundingRect(mask.view(np.uint8)))
    if not inked.area:
        return []
    _, boxes, sizes = labelled(mask[inked.window])
    return list(map(Rect._make, (boxes[sizes >= least_pixels] + inked[:2] * 2).tolist()))


def sums_in(mask: Mask, boxes: Array) -> Array:
    """Of its pixels, for each row of left, top, right and bottom."""
    sums = cv2.integral(mask.view(np.uint8))
    left, top, right, bottom = boxes.reshape(-1, 4).clip(0, mask.shape[::-1] * 2).astype(int).T
    return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left])


def letter_height(glyphs: list[Rect]) -> float | None:
    """The height of a typical letter in pixels: between that of an x and of a capital."""
    heights = [b - t for x, t, r, b in glyphs if b - t >= 4 and 0.4 < (r - x) / (b - t) < 2.5]
    return float(np.percentile(heights, 60)) if len(heights) >= _FEWEST_LETTERS else None


def inked_letter_height(boxes: Array) -> float | None:
    """A mean over the middle of the ink, which moves little for dots, or when letters break."""
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    letters = np.flatnonzero((heights >= 4) & (widths < 2.5 * heights) & (widths > 0.3 * heights))
    # Logos and pictures would have all the say.
    letters = letters[np.argsort(heights[letters])][: round(0.97 * len(letters))]
    if len(letters) < _FEWEST_LETTERS:
        return None
    ink = (widths * heights)[letters].cumsum()
    first, last = np.searchsorted(ink, [0.15 * ink[-1], 0.75 * ink[-1]])
    return float(np.exp(np.log(heights[letters[first : last + 1]]).mean()))


def body_letter_height(page: Grey) -> float | None:
    _, boxes, sizes = labelled(dark_ink(page, 41) > 110)
    return inked_letter_height(boxes[sizes >= 10])


def in_words(pieces: list[Rect], fewest: int) -> list[Rect]:
    """The pieces that begin a run of `fewest` like ones, close together on one line."""
    by_line: dict[int, list[Rect]] = {}
    for piece in sorted(p for p in pieces if 0.3 < p.width / p.height < 1.5):
        by_line.setdefault(piece.bottom // 3, []).append(piece)

    def is_next(a: Rect, b: Rect) -> bool:
        return 0 <= b.left - a.right < 0.5 * a.height and 0.6 < a.height / b.height < 1.6

    return [
        line[at]
        for line in by_line.values()
        for at in range(len(line) - fewest + 1)
        if all(starmap(is_next, pairwise(line[at : at + fewest])))
    ]


def sampled_letter_height(page: Grey) -> float | None:
    """`letter_height` from a few bands of the page, for a quarter of the time."""
    bands = page[np.arange(len(page)) % _SAMPLE_EVERY >= _SAMPLE_EVERY - _SAMPLE_ROWS]
    return letter_height(components(dark_ink(bands, 21) > 110, 10)) if bands.size else None
