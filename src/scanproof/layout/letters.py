"""The letters of a line, each drawn at one size on one baseline, and the spaces between them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scanproof.compiling import compiled
from scanproof.layout.baselines import Line, lines_of
from scanproof.layout.letter_drawing import ROWS, X_HEIGHT_PX, drawn
from scanproof.layout.pieces import Pieces
from scanproof.pixels import Array


class Glyph(NamedTuple):
    image: Array  # [ROWS, its width], from 0 to 1
    left: float  # this and the next three in x-heights; heights are above the baseline
    right: float
    top: float
    bottom: float
    has_mark: bool  # a dot or an accent
    holes: int


Word = list[Glyph]


def lines_of_words(pieces: Pieces) -> list[list[Word]]:
    """A word that was hyphenated is joined on its first line."""
    lines: list[list[Word]] = []
    is_open = False
    for line in lines_of(pieces.boxes):
        words, ends_in_hyphen = words_of(pieces, line)
        if is_open and words:
            lines[-1][-1] = lines[-1][-1] + words.pop(0)
        lines += [words] if words else []
        is_open = ends_in_hyphen and bool(words)
    return lines


def words_of(pieces: Pieces, line: Line) -> tuple[list[Word], bool]:
    """Without punctuation; and whether a hyphen carries the last word over to the next line."""
    boxes, x_height = pieces.boxes[line.pieces], line.x_height_px
    firsts = _stacks(boxes, line.baselines, x_height)
    stacks, edges, marks, parted, ends_in_hyphen = _letters(boxes, firsts, line.baselines, x_height)
    strip, ends, holes = drawn(
        boxes, pieces.starts[line.pieces], pieces.pixels, stacks, line.baselines, x_height
    )
    facts = zip(
        pairwise(ends.tolist()), edges.tolist(), marks.tolist(), holes.tolist(), strict=True
    )
    glyphs = [
        Glyph(strip[:, a:b], left, right, top, bottom, has_mark, count)
        for (a, b), (left, right, top, bottom), has_mark, count in facts
    ]
    gaps = edges[1:, 0] - edges[:-1, 1]
    parted[1 : len(glyphs)] |= gaps > _space(gaps)
    cuts = sorted({0, len(glyphs), *np.flatnonzero(parted).tolist()})
    return [glyphs[a:b] for a, b in pairwise(cuts)], ends_in_hyphen


def joined(glyphs: Word) -> Glyph:
    left = min(glyph.left for glyph in glyphs)
    starts = [round((glyph.left - left) * X_HEIGHT_PX) for glyph in glyphs]
    placed = list(zip(starts, (glyph.image for glyph in glyphs), strict=True))
    image = np.zeros((ROWS, max(start + own.shape[1] for start, own in placed)), np.float32)
    for start, own in placed:
        image[:, start : start + own.shape[1]] += own
    right, top = max(glyph.right for glyph in glyphs), max(glyph.top for glyph in glyphs)
    has_mark, holes = any(g.has_mark for g in glyphs), sum(g.holes for g in glyphs)
    return Glyph(image, left, right, top, min(g.bottom for g in glyphs), has_mark, holes)


def _space(gaps: Array) -> float:
    """Between the gaps inside words and the spaces, which are alike along a justified line."""
    if len(gaps) < 12:
        return 0.45
    places = np.array([0.5, 0.91]) * (len(gaps) - 1)
    inside, between = np.interp(places, np.arange(len(gaps)), np.sort(gaps)).tolist()
    return float(inside + min(max(0.45 * (between - inside), 0.2), 0.45))


@compiled()
def _stacks(boxes: Array, baselines: Array, x_height: float) -> Array:
    """Pieces that lie above each other are one glyph. Gives the bounds between stacks."""
    firsts, count = np.zeros(len(boxes) + 1, np.int64), 0
    start = end = tallest = 0
    for index in range(len(boxes)):
        left, top, right, bottom = boxes[index]
        overlaps = count > 0 and min(right, end) - left > 0.55 * min(right - left, end - start)
        # An f leans over its neighbour, and a comma tucks under an r or a y.
        is_low = top > baselines[index] - 0.5 * x_height
        is_tucked = is_low and right > end and tallest > 0.7 * x_height
        if overlaps and min(tallest, bottom - top) < 0.85 * x_height and not is_tucked:
            end, tallest = max(right, end), max(tallest, bottom - top)
        else:
            firsts[count], count = index, count + 1
            start, end, tallest = left, right, bottom - top
    firsts[count] = len(boxes)
    return firsts[: count + 1]


@compiled()
def _letters(
    boxes: Array, firsts: Array, baselines: Array, x_height: float
) -> tuple[Array, Array, Array, Array, bool]:
    """The stacks that are letters: their pieces, edges and marks, and where punctuation parts."""
    most = len(firsts)
    stacks, edges = np.zeros((most, 2), np.int64), np.zeros((most, 4))
    marks, parted = np.zeros(most, np.bool_), np.zeros(most, np.bool_)
    count, ends_in_hyphen = 0, False
    for stack in range(most - 1):
        first, last = firsts[stack], firsts[stack + 1]
        base, body = baselines[first], first
        right, top, bottom = 0.0, -np.inf, np.inf
        for n in range(first, last):
            if boxes[n, 3] - boxes[n, 1] > boxes[body, 3] - boxes[body, 1]:
                body = n
            right = max(right, boxes[n, 2] / x_height) if n > first else boxes[n, 2] / x_height
            top = max(top, (base - boxes[n, 1]) / x_height)
            bottom = min(bottom, (base - boxes[n, 3]) / x_height)
        body_top, body_bottom = (
            (base - boxes[body, 1]) / x_height,
            (base - boxes[body, 3]) / x_height,
        )
        height, width = body_top - body_bottom, (boxes[body, 2] - boxes[body, 0]) / x_height
        is_over_a_dot = last > first + 1 and body_bottom > 0.25 and height > 0.7
        is_comma = bottom > 0.55 or body_top < 0.55
        is_broken = last > first + 1 and width > 0.6 and 0.8 < top < 1.3 and bottom < 0.2
        if is_broken or (height > 0.68 and not (is_comma or is_over_a_dot)):
            stacks[count, 0], stacks[count, 1] = first, last
            edges[count, 0], edges[count, 1] = boxes[first, 0] / x_height, right
            edges[count, 2], edges[count, 3] = top, bottom
            for n in range(first, last):
                is_high = base - boxes[n, 1] > 1.15 * x_height
                marks[count] |= is_high and boxes[n, 3] <= boxes[body, 1] + 1
            count, ends_in_hyphen = count + 1, False
        elif max(height, width) > 0.25:
            is_dash = width > 1.3 * height and 0.15 < bottom < 0.7
            ends_in_hyphen = is_dash and width < 1.1
            parted[count] |= is_dash or (height > 0.35 and (bottom > 0.55 or bottom < -0.15))
    return stacks[:count], edges[:count], marks[:count], parted, ends_in_hyphen
