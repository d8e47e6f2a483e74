"""A sample of a page's letters, cut out at the scan's own resolution, whichever way up it lies."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scanproof.layout.glyphs import labelled
from scanproof.layout.ink import is_bilevel, square
from scanproof.pixels import Array, Grey, Mask

_FEWEST_LETTERS, _MOST_LETTERS, _MOST_IN_OUTER_LINE = 8, 700, 50
_FEWEST_IN_LINE = 4
_SMALL_PIXELS = 5.6e6  # letters are looked for in at most so many, which a page has at 245 dpi
_LOWEST, _HIGHEST = 1 / 250, 1 / 50  # a letter's longer side, as a share of the page's mean side
_AROUND_PX = 3  # of the small picture
_FAINTEST = 0.15  # of the paper's tone; what is paler is noise or shows through from the back
# Ink is so many times as dark as its surroundings, within these shares of the darkest nearby: in
# grey, and in black and white, where hairlines are lost.
_OVER_MEAN, _SHARES = 1.6, ((0.45, 0.75), (0.3, 0.75))
_LEVEL = 0.7  # of a letter's neighbours lie level with it; of a speck's in a picture, under half


class LetterCrops(NamedTuple):
    crops: Array  # [letter, y, x]
    own: Array  # [letter, y, x]: 1 on the letter and its rim, 0 elsewhere
    paper: Array  # [letter]: the tone around it
    lines: Array  # [letter]: the number of the line that it stands in
    is_outer: Array  # [letter]: at the head or the foot of the page


def letter_crops(picture: Grey) -> LetterCrops | None:
    """None if the page has next to no print. A picture has print, and gives no letters."""
    if min(picture.shape) < 50:
        return None
    small, step = _reduced(picture)
    paper, is_ink = _paper_and_ink(small, is_bilevel(picture))
    labels, boxes, _ = labelled(is_ink)
    longest, unit = (boxes[:, 2:] - boxes[:, :2]).max(1), math.sqrt(small.size)
    fits = (longest > _LOWEST * unit) & (longest < _HIGHEST * unit)
    if fits.sum() < _FEWEST_LETTERS:
        return None
    # All crops have one size, which a few headings must not set.
    side = int(np.percentile(longest[fits], 90)) + 2 * _AROUND_PX
    corners = (boxes[:, :2] + boxes[:, 2:] - side) // 2
    is_inside = ((corners >= 0) & (corners + side < small.shape[::-1])).all(1)
    lines, depths = _lines(boxes[fits], small.shape)
    is_usable = (lines > 0) & (is_inside & (longest <= side - 2 * _AROUND_PX))[fits]
    if not is_usable.any():
        none = np.zeros(0, np.uint8)
        return LetterCrops(none, none, none, none, none.astype(bool))
    lines, is_outer = lines[is_usable], _is_outer(lines[is_usable], depths[is_usable])
    chosen = _from_every_line(lines, is_outer)
    letters = np.flatnonzero(fits)[is_usable][chosen]
    xs, ys = corners[letters].T
    near = sliding_window_view(labels, (side, side))[ys, xs]
    return LetterCrops(
        sliding_window_view(picture, (side * step,) * 2)[ys * step, xs * step],
        _territories(near == (letters[:, None, None] + 1).astype(near.dtype), near > 0, step),
        np.maximum(paper[(ys + side // 2) // 4, (xs + side // 2) // 4], 1),
        lines[chosen],
        is_outer[chosen],
    )


def _reduced(picture: Grey) -> tuple[Grey, int]:
    """With the factor."""
    small, step = picture, 1
    while small.size > _SMALL_PIXELS and min(small.shape) > 50:
        small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        step *= 2
    return small, step


def _paper_and_ink(small: Grey, has_no_greys: bool) -> tuple[Grey, Mask]:
    """The paper's tone is at a quarter of the size.

    The threshold rises with the ink around, since heavy letters run together and thin ones break.
    """
    soft = cv2.GaussianBlur(small, (3, 3), 0)
    small = soft if has_no_greys else small
    paper = cv2.blur(cv2.morphologyEx(soft[::4, ::4], cv2.MORPH_CLOSE, square(7)), (3, 3))
    darkest = cv2.subtract(paper, cv2.erode(cv2.erode(small, square(4))[::4, ::4], square(3)))
    around = cv2.subtract(paper, cv2.blur(np.ascontiguousarray(soft[::2, ::2]), (9, 7))[::2, ::2])
    least, most = (cv2.convertScaleAbs(darkest, alpha=own) for own in _SHARES[has_no_greys])
    depth = cv2.convertScaleAbs(around, alpha=_OVER_MEAN).clip(least, most)
    depth = np.maximum(depth, cv2.convertScaleAbs(paper, alpha=_FAINTEST))
    return paper, small < cv2.resize(cv2.subtract(paper, depth), small.shape[::-1])


def _lines(boxes: Array, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """Each piece's line, or 0 if it stands in none; and how many letters down the page it is."""
    cell = float(np.median((boxes[:, 2:] - boxes[:, :2]).max(1))) / 3
    xs, ys = ((boxes[:, :2] + boxes[:, 2:]) / 2 / cell).astype(int).T
    centres = np.zeros([int(side / cell) + 1 for side in shape], np.uint8)
    centres[ys, xs] = 1

    def joined(reach: tuple[int, int]) -> tuple[int, Array]:
        return cv2.connectedComponents(cv2.dilate(centres, np.ones(reach, np.uint8)))

    if joined((3, 1))[0] < joined((1, 3))[0]:  # letters are nearest to each other along the line
        centres, xs, ys = centres.T.copy(), ys, xs
    lines = joined((2, 12))[1][ys, xs]
    level, around = (
        np.bincount(lines, cv2.boxFilter(centres, -1, (25, rows), normalize=False)[ys, xs] - 1)
        for rows in (3, 7)
    )
    is_text = (level > _LEVEL * around) & (np.bincount(lines) >= _FEWEST_IN_LINE)
    return lines * is_text[lines], ys / 3


def _is_outer(lines: Array, depths: Array) -> Array:
    """The left and right parts of a header both count, though the scan is askew."""
    middles = (np.bincount(lines, depths) / np.maximum(np.bincount(lines), 1))[lines]
    return np.asarray(np.minimum(middles - middles.min(), middles.max() - middles) < 1.5)


def _from_every_line(lines: Array, is_outer: Array) -> Array:
    """Indices. Short lines get more than their share, and outer ones come first."""
    shuffled = np.random.default_rng(0).permutation(len(lines))
    order = shuffled[np.argsort(lines[shuffled], kind="stable")]
    places = 1 + np.arange(len(order)) - np.searchsorted(lines[order], lines[order])
    turns = places / np.sqrt(np.bincount(lines)[lines[order]])
    turns[is_outer[order] & (places <= _MOST_IN_OUTER_LINE)] = 0
    return np.asarray(order[np.argsort(turns, kind="stable")][:_MOST_LETTERS])


def _territories(is_own: Array, is_ink: Array, step: int) -> Array:
    """What lies near each letter, and nearer to it than to other ink, at the scan's resolution."""
    count, side, _ = is_own.shape
    claims: Array = np.uint8(127) * (2 * is_own.view(np.uint8) + 1 - is_ink)  # 127 is nobody's
    claims = cv2.GaussianBlur(claims.reshape(-1, side), (5, 5), 1)
    is_near = cv2.resize(claims, None, fx=step, fy=step) > 129
    return np.asarray(is_near.reshape(count, side * step, -1))
