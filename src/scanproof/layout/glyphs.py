"""Connected pieces of ink, and the size of a page's text."""

from itertools import pairwise, starmap

import cv2
import numpy as np

from scanproof.layout.ink import dark_ink
from scanproof.pixels import Grey, Mask, Rect

_FEWEST_LETTERS = 25  # fewer say nothing about the page's type size
_SAMPLE_ROWS, _SAMPLE_EVERY = 100, 400


def components(mask: Mask, least_pixels: int = 1) -> list[Rect]:
    mask = mask.view(np.uint8)
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return []
    inked = mask[top : top + height, left : left + width]
    stats = cv2.connectedComponentsWithStats(inked)[2][1:]
    kept = stats[stats[:, cv2.CC_STAT_AREA] >= least_pixels, :4] + (left, top, 0, 0)
    return [Rect(x, y, x + wide, y + high) for x, y, wide, high in kept.tolist()]


def outlined(mask: Mask) -> list[Rect]:
    """As `components`, without the smallest specks, and quicker on a page of text."""
    outlines, family = cv2.findContours(
        mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE
    )
    outer = np.flatnonzero(family[0, :, 3] < 0)[::-1] if outlines else ()
    boxes = (cv2.boundingRect(outlines[index]) for index in outer)
    return [Rect(x, y, x + wide, y + high) for x, y, wide, high in boxes if wide * high > 2]


def letter_height(glyphs: list[Rect]) -> float | None:
    """The height of a typical letter in pixels: between that of an x and of a capital."""
    heights = [b - t for x, t, r, b in glyphs if b - t >= 4 and 0.4 < (r - x) / (b - t) < 2.5]
    return float(np.percentile(heights, 60)) if len(heights) >= _FEWEST_LETTERS else None


def body_letter_height(page: Grey) -> float | None:
    """As `letter_height`, but by the amount of ink, so that dots and dashes have little say."""
    pieces = components(dark_ink(page, 41) > 110, 10)
    letters = sorted((g.height, g.area) for g in pieces if 0.4 < g.width / g.height < 2.5)
    letters = letters[: round(0.97 * len(letters))]  # logos and pictures would have all the say
    if len(letters) < _FEWEST_LETTERS:
        return None
    heights, areas = np.transpose(letters)
    return float(heights[np.searchsorted(areas.cumsum(), 0.4 * areas.sum())])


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
