"""What paper and scanners add that nobody wrote: dust, holes, staples, edges and streaks."""

import cv2
import numpy as np

from scanproof.comparison.differences import Difference, in_cells
from scanproof.comparison.observation import Observation
from scanproof.pixels import WORKING_DPI, Points, Rect
from scanproof.verdicts import Kind

_MM = WORKING_DPI / 25.4
_LARGEST_SPECK_PX = 12
_HOLE_MM = 4.5, 9.5  # punches are 5.5 to 8 mm
_STAPLE_MM = 8, 15
_MARGIN_MM = 25


def is_blemish(seen: Observation, difference: Difference) -> bool:
    """Only added ink can be one: missing print is never explained away."""
    if difference.kind not in (Kind.ADDED, Kind.MARK):
        return False
    box = difference.box
    if _is_at_the_sheets_edge(seen, box):
        return True
    ink = seen.new_ink(box.grown(2))
    points = cv2.findNonZero(ink.view(np.uint8))
    if points is None:
        return not seen.pair.original[box.grown(8).window].min() < 160
    thickness, length = sorted(cv2.minAreaRect(points)[1])
    if length < _LARGEST_SPECK_PX:
        return not _reads_as_punctuation(seen, box)
    if not _is_in_the_margin(seen, box):
        return False
    is_disc = thickness > 0.8 * length and _is_round(points, length)
    is_hole = is_disc and _HOLE_MM[0] < length / _MM < _HOLE_MM[1]
    return is_hole or (thickness < 1.2 * _MM and _STAPLE_MM[0] < length / _MM < _STAPLE_MM[1])


def _is_round(points: Points, diameter: float) -> bool:
    return cv2.minEnclosingCircle(points)[1] < 0.58 * diameter  # a square reaches 0.71


def _is_at_the_sheets_edge(seen: Observation, box: Rect) -> bool:
    """Printers leave a rim free, and a shadow or the desk begins right at the edge."""
    around = in_cells(box.grown(10))
    inside = around.within(Rect.of(seen.pair.sheet)) == around
    if inside and seen.pair.sheet[around.window].all():
        return False
    # Writing may run off the sheet too, but it has many strokes that stay clear of the edge.
    strokes = cv2.connectedComponentsWithStats(seen.new_ink(box).view(np.uint8))[2][1:]
    return int((strokes[:, 2:4].min(axis=1) >= 7).sum()) < 4


def _reads_as_punctuation(seen: Observation, box: Rect) -> bool:
    x, y = box.centre
    return any(
        word.left - 0.8 * word.height < x < word.right + 0.8 * word.height
        and word.top - 0.45 * word.height < y < word.bottom + 0.2 * word.height
        for word in seen.layout.words
    )


def _is_in_the_margin(seen: Observation, box: Rect) -> bool:
    around = in_cells(box.grown(round(_MARGIN_MM * _MM)))
    near_edge = around.within(Rect.of(seen.pair.sheet)) != around
    near_edge = near_edge or not seen.pair.sheet[around.window].all()
    return near_edge and not any(box.grown(12).overlaps(word) for word in seen.layout.words)
