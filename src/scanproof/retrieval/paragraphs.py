"""A page as the boxes of its paragraphs, after Li et al. (2025), section 3.1."""

import cv2
import numpy as np

from scanproof.layout.glyphs import components
from scanproof.layout.ink import halved
from scanproof.pixels import Array, Ink, Points

_MOST_PARAGRAPHS = 60
_GAPS = np.ones((6, 13), np.uint8)  # closed at 50 dpi: those between lines and between words
_SMALLEST_PX = 150  # at 50 dpi, about two words; smaller boxes come and go with the scanner
_SKEWS = np.radians(np.arange(-3, 3.01, 0.1))


def describe(ink: Ink, words: Points) -> Array:
    """[paragraph, (left, top, right, bottom)] in fractions of the page, the largest first."""
    small = halved(ink)
    height, width = small.shape
    level = cv2.getRotationMatrix2D((width / 2, height / 2), _skew_degrees(words), 1)
    printed = (cv2.warpAffine(small, level, (width, height)) > 70).view(np.uint8)
    found = components(cv2.morphologyEx(printed, cv2.MORPH_CLOSE, _GAPS), _SMALLEST_PX)
    found = sorted(found, key=lambda box: -box.area)[:_MOST_PARAGRAPHS]
    return np.asarray(np.reshape(found, (-1, 4)) / ((width, height) * 2), "<f2")


def _skew_degrees(words: Points) -> float:
    """The turn at which words fall into the fewest rows."""
    if len(words) < 2:
        return 0
    heights = np.outer(np.cos(_SKEWS), words[:, 1]) - np.outer(np.sin(_SKEWS), words[:, 0])
    steps = np.diff(np.sort(heights, axis=1), axis=1)
    spread = np.minimum(steps, 4).sum(1) + np.abs(_SKEWS)
    return float(np.degrees(_SKEWS[spread.argmin()]))
