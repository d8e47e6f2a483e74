"""Pieces of ink put in reading order: columns, then lines, with each line's baseline."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scanproof.documents.jbig2.text_regions import Placed
from scanproof.pixels import Array

_SKEWS = np.tan(np.radians(np.arange(-5, 5.01, 0.1)))
# In x-heights.
_GUTTER = 1.3
_SHORTEST_COLUMN = 12


@dataclass(frozen=True)
class Line:
    pieces: list[Placed]  # from left to right
    baselines: Array  # the y under each of them
    x_height_px: float


def lines_of(pieces: list[Placed]) -> list[Line]:
    boxes = np.array([piece.box for piece in pieces], float).reshape(-1, 4)
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    if not (x_height := _x_height(heights[(heights >= 7) & (widths < 3 * heights)])):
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
    return [
        _line(pieces, boxes, row, small[owners == number], x_height)
        for number, row in enumerate(rows)
    ]


def _x_height(heights: Array) -> float | None:
    """The lowest height that many letters have."""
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
    """Each letter continues the row whose last few letters it is level with, so rows may curve."""
    rows: list[list[int]] = []
    middles: list[float] = []
    ordered = block[np.argsort(level[block, 0], kind="stable")]
    for index, (_, top, _, bottom) in zip(ordered.tolist(), level[ordered].tolist(), strict=True):
        own = (top + bottom) / 2
        distances = [abs(own - middle) for middle in middles]
        if distances and min(distances) < 0.85 * x_height:
            row = distances.index(min(distances))
            rows[row].append(index)
            middles[row] += (own - middles[row]) / min(len(rows[row]), 6)
        else:
            rows.append([index])
            middles.append(own)
    return sorted(map(np.array, rows), key=lambda row: np.median(level[row, 3]))


def _nearest_rows(level: Array, rows: list[Array], small: Array, x_height: float) -> Array:
    """The row of each dot, accent and comma; -1 for a speck that is far from any."""
    if not (rows and len(small)):
        return np.full(len(small), -1)
    letters, numbers = np.concatenate(rows), np.repeat(np.arange(len(rows)), list(map(len, rows)))
    middles = ((level[:, :2] + level[:, 2:]) / 2 * (0.5, 1) / x_height).astype(np.float32)
    distances, nearest = cv2.batchDistance(middles[small], middles[letters], cv2.CV_32F, K=1)
    return np.where(distances[:, 0] < 1.35, numbers[nearest[:, 0]], -1)


def _line(pieces: list[Placed], boxes: Array, row: Array, small: Array, x_height: float) -> Line:
    xs, bottoms = (boxes[row, 0] + boxes[row, 2]) / 2, boxes[row, 3]
    slope = np.polyfit(xs, bottoms, 1)[0] if len(row) > 15 and np.ptp(xs) else 0
    # Most letters stand on the line, and the others hang below it.
    near = sliding_window_view(np.pad(bottoms - slope * xs, 7, "reflect"), 15)
    baseline = np.sort(near, axis=1)[:, 6] + slope * xs
    above = np.sort(baseline - boxes[row, 1])
    own = float(np.median(above[: len(above) // 2 + 1]))
    is_other_size = len(row) > 15 and 0.6 < own / x_height < 0.9
    members = np.concatenate([row, small])
    members = members[np.argsort(boxes[members, 0], kind="stable")]
    under = np.interp(
        (boxes[members, 0] + boxes[members, 2]) / 2, np.sort(xs), baseline[np.argsort(xs)]
    )
    return Line([pieces[index] for index in members], under, own if is_other_size else x_height)
