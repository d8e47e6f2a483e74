"""Pieces of ink put in reading order: columns, then lines, with each line's baseline."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.compiling import compiled
from scanproof.pixels import Array

_SKEWS = np.tan(np.radians(np.arange(-5, 5.01, 0.1)))
_NEIGHBOURS = np.arange(-7, 8)
# In x-heights.
_GUTTER = 1.3
_SHORTEST_COLUMN = 12


@dataclass(frozen=True)
class Line:
    pieces: Array  # their numbers, from left to right
    baselines: Array  # the y under each of them
    x_height_px: float


def lines_of(boxes: Array) -> list[Line]:
    boxes = boxes.astype(float)
    heights = boxes[:, 3] - boxes[:, 1]
    if not (x_height := x_height_of(boxes)):
        return []
    is_letter = (heights > 0.7 * x_height) & (heights < 3.2 * x_height)
    skew = _skew(boxes[is_letter], x_height)
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    level = boxes + np.tile(centres[:, ::-1] * (skew, -skew), 2)
    rows = [
        row
        for block in _blocks(level, np.flatnonzero(is_letter), x_height)
        for row in _rows(level, block, x_height)
    ]
    small = np.flatnonzero(heights <= 0.7 * x_height)
    owners = _nearest_rows(level, rows, small, x_height)
    return [_line(boxes, row, small[owners == n], x_height) for n, row in enumerate(rows)]


def x_height_of(boxes: Array) -> float | None:
    """The lowest height that many letters have."""
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    heights = heights[(heights >= 7) & (widths < 3 * heights)]
    if len(heights) < 10:
        return None
    counts = np.convolve(np.bincount(heights.astype(int)), [1, 2, 1], "same")
    counts = counts * np.arange(len(counts))  # dots and specks are many, and small
    commonest = int(counts.argmax())
    lower = np.arange(int(0.55 * commonest), int(0.8 * commonest) + 1)
    peak = lower[counts[lower].argmax()] if counts[lower].max() > 0.5 * counts.max() else commonest
    return float(heights[np.abs(heights - peak) <= 0.12 * peak + 0.5].mean())


def _skew(letters: Array, x_height: float) -> float:
    if not len(letters):
        return 0
    rows = (letters[:, 3] - np.outer(_SKEWS, letters[:, 0])) / (x_height / 4)
    crowding = [np.square(np.bincount((row - row.min()).astype(int))).sum() for row in rows]
    return float(_SKEWS[np.argmax(crowding)])


def _blocks(level: Array, members: Array, x_height: float) -> Iterator[Array]:
    """Cut at gutters, and failing that at the widest gap across, which may free a heading."""
    if not len(members):
        return
    height = level[members, 3].max() - level[members, 1].min()
    for axis, least in ((0, _GUTTER), (1, 0.2)):
        ordered = members[np.argsort(level[members, axis], kind="stable")]
        gaps = level[ordered[1:], axis] - np.maximum.accumulate(level[ordered, axis + 2])[:-1]
        if height < _SHORTEST_COLUMN * x_height or gaps.max(initial=0) < least * x_height:
            continue
        cuts = gaps >= (least * x_height if axis == 0 else 0.85 * gaps.max())
        for part in np.split(ordered, np.flatnonzero(cuts) + 1):
            yield from _blocks(level, part, x_height)
        return
    yield members


def _rows(level: Array, block: Array, x_height: float) -> list[Array]:
    ordered = block[np.argsort(level[block, 0], kind="stable")]
    middles = (level[ordered, 1] + level[ordered, 3]) / 2
    numbers = _row_numbers(middles, 0.85 * x_height)
    heights = np.bincount(numbers, middles) / np.bincount(numbers)
    return [ordered[numbers == number] for number in np.argsort(heights, kind="stable")]


@compiled()
def _row_numbers(middles: Array, reach: float) -> Array:
    """Each letter continues the row whose last few letters it is level with, so rows may curve."""
    numbers, lengths = np.zeros(len(middles), np.int64), np.zeros(len(middles), np.int64)
    levels, count = np.zeros(len(middles)), 0
    for index, own in enumerate(middles):
        row, nearest = count, reach
        for other in range(count):
            if abs(own - levels[other]) < nearest:
                row, nearest = other, abs(own - levels[other])
        numbers[index], count = row, max(count, row + 1)
        lengths[row] += 1
        levels[row] += (own - levels[row]) / min(lengths[row], 6)
    return numbers


def _nearest_rows(level: Array, rows: list[Array], small: Array, x_height: float) -> Array:
    """The row of each dot, accent and comma; -1 for a speck that is far from any."""
    if not (rows and len(small)):
        return np.full(len(small), -1)
    letters, numbers = np.concatenate(rows), np.repeat(np.arange(len(rows)), list(map(len, rows)))
    middles = ((level[:, :2] + level[:, 2:]) / 2 * (0.5, 1) / x_height).astype(np.float32)
    distances, nearest = cv2.batchDistance(middles[small], middles[letters], cv2.CV_32F, K=1)
    return np.where(distances[:, 0] < 1.35, numbers[nearest[:, 0]], -1)


def _line(boxes: Array, row: Array, small: Array, x_height: float) -> Line:
    xs, bottoms = (boxes[row, 0] + boxes[row, 2]) / 2, boxes[row, 3]
    across = xs - xs.mean()
    slope = across @ bottoms / (across @ across + 1e-9) if len(row) > 15 else 0
    # Most letters stand on the line, and the others hang below it.
    steps = np.abs(np.arange(len(row))[:, None] + _NEIGHBOURS) % max(2 * len(row) - 2, 1)
    near = (bottoms - slope * xs)[np.minimum(steps, 2 * len(row) - 2 - steps)]
    baseline = np.sort(near, axis=1)[:, 6] + slope * xs
    own = float(np.sort(baseline - boxes[row, 1])[len(row) // 4])
    is_other_size = len(row) > 15 and 0.6 < own / x_height < 0.9
    members = np.concatenate([row, small])
    members = members[np.argsort(boxes[members, 0], kind="stable")]
    order = np.argsort(xs)
    under = np.interp((boxes[members, 0] + boxes[members, 2]) / 2, xs[order], baseline[order])
    return Line(members, under, own if is_other_size else x_height)
