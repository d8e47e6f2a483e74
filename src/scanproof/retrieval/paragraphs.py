"""The retrieval of Li et al. (2025), section 3.1: a page as the boxes of its paragraphs."""

import zlib
from collections.abc import Collection
from enum import StrEnum

import cv2
import numpy as np

from scanproof.layout.glyphs import components
from scanproof.layout.ink import halved
from scanproof.pixels import Array, Ink, Points

PARAGRAPH = np.dtype(
    [
        ("box", "<f2", 4),  # in fractions of the page
        ("area", "<f2"),  # of the largest
        ("aspect", "<f2"),
        ("neighbours", "u1", 4),  # above, below, left and right, counted from 1; 0 is none
    ]
)
_MOST_PARAGRAPHS = 60
_AREA_TOLERANCE, _LOG_ASPECT_TOLERANCE = 0.1, 0.223
_GAPS = np.ones((6, 13), np.uint8)  # closed at 50 dpi: those between lines and between words
_SMALLEST_PX = 150  # at 50 dpi, about two words; smaller boxes come and go with the scanner
_SKEWS = np.radians(np.arange(-3, 3.01, 0.1))


class Step(StrEnum):
    COUNT = "count"
    AREA = "area"
    SHAPE = "shape"
    POSITION = "position"


def describe(ink: Ink, words: Points) -> Array:
    """One PARAGRAPH for each, the largest first."""
    small = halved(ink)
    height, width = small.shape
    level = cv2.getRotationMatrix2D((width / 2, height / 2), _skew_degrees(words), 1)
    printed = (cv2.warpAffine(small, level, (width, height)) > 70).view(np.uint8)
    found = components(cv2.morphologyEx(printed, cv2.MORPH_CLOSE, _GAPS), _SMALLEST_PX)
    found = sorted(found, key=lambda box: -box.area)[:_MOST_PARAGRAPHS]
    paragraphs = np.zeros(len(found), PARAGRAPH)
    if found:
        paragraphs["box"] = np.divide(found, (width, height) * 2)
        paragraphs["area"] = [box.area / found[0].area for box in found]
        paragraphs["aspect"] = [box.width / box.height for box in found]
        paragraphs["neighbours"] = _neighbours(np.array(found, float))
    return paragraphs


def layout_key(paragraphs: Array) -> int:
    """Pages that pass the count and the position step share this, so an index can do both."""
    return zlib.crc32(paragraphs["neighbours"].tobytes())


def passing(query: Array, known: Array, steps: Collection[Step] = tuple(Step)) -> Array:
    """Which rows of `known` [page, paragraph] match. Shorter pages are filled up with zeros."""
    rows = np.arange(len(known))
    if Step.COUNT in steps:
        rows = rows[np.count_nonzero(known["area"], axis=1) == len(query)]
    if Step.AREA in steps:
        wanted = query["area"].astype(np.float32)[:, None]
        close = np.abs(known["area"][rows, None] - wanted) <= _AREA_TOLERANCE * wanted
        rows = rows[close.any(2).all(1)]
    if Step.SHAPE in steps:
        ratios = known["aspect"][rows, None] / query["aspect"].astype(np.float32)[:, None]
        close = np.abs(np.log(ratios + 1e-9)) < _LOG_ASPECT_TOLERANCE
        rows = rows[close.any(2).all(1)]
    if Step.POSITION in steps:
        rows = rows[(known["neighbours"][rows, : len(query)] == query["neighbours"]).all((1, 2))]
    return rows


def _skew_degrees(words: Points) -> float:
    """The turn at which words fall into the fewest rows."""
    if len(words) < 2:
        return 0
    heights = np.outer(np.cos(_SKEWS), words[:, 1]) - np.outer(np.sin(_SKEWS), words[:, 0])
    steps = np.diff(np.sort(heights, axis=1), axis=1)
    spread = np.minimum(steps, 4).sum(1) + np.abs(_SKEWS)
    return float(np.degrees(_SKEWS[spread.argmin()]))


def _neighbours(boxes: Array) -> Array:
    found = []
    for along, across in ((1, 0), (0, 1)):
        beside = (boxes[:, None, across] < boxes[:, across + 2]) & (
            boxes[:, across] < boxes[:, None, across + 2]
        )
        gaps = boxes[:, None, along] - boxes[:, along + 2]
        for side in (gaps, gaps.T):
            distances = np.where(beside & (side >= 0), side, np.inf)
            found.append(np.where(np.isfinite(distances.min(1)), distances.argmin(1) + 1, 0))
    return np.column_stack(found)
