"""The letters of a line, each drawn at one size on one baseline, and the spaces between them."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from scanproof.deciphering.lines import Line
from scanproof.documents.jbig2.text_regions import Placed, paint
from scanproof.pixels import Array, Rect

X_HEIGHT_PX, ROWS, BASELINE_ROW = 10, 26, 19  # of a drawn glyph


@dataclass(frozen=True)
class Glyph:
    image: Array  # [ROWS, its width], from 0 to 1
    left: float  # this and the next three in x-heights; heights are above the baseline
    right: float
    top: float
    bottom: float
    has_mark: bool  # a dot or an accent
    holes: int


Word = list[Glyph]


def words_of(line: Line) -> tuple[list[Word], bool]:
    """Without punctuation; and whether a hyphen carries the last word over to the next line."""
    glyphs, parted = [], set()
    ends_in_hyphen = False
    for group, baseline in _stacks(line):
        top, bottom = (
            (baseline - y) / line.x_height_px for y in Rect.around(p.box for p in group)[1::2]
        )
        tallest = max(group, key=lambda piece: piece.box.height).box
        height, width = tallest.height / line.x_height_px, tallest.width / line.x_height_px
        is_over_a_dot = (
            len(group) > 1 and baseline - tallest.bottom > 0.25 * line.x_height_px and height > 0.7
        )
        is_comma = top < 0.55 or bottom > 0.55 or (baseline - tallest.top) < 0.55 * line.x_height_px
        is_broken = len(group) > 1 and width > 0.6 and top > 0.8 and bottom < 0.2 and top < 1.3
        if is_broken or (height > 0.68 and not (is_comma or is_over_a_dot)):
            glyphs.append(_drawn(group, baseline, line.x_height_px))
            ends_in_hyphen = False
        elif max(height, width) > 0.25:
            is_dash = width > 1.3 * height and 0.15 < bottom < 0.7
            ends_in_hyphen = is_dash and width < 1.1
            if is_dash or (height > 0.35 and (bottom > 0.55 or bottom < -0.15)):
                parted.add(len(glyphs))
    gaps = np.array([b.left - a.right for a, b in pairwise(glyphs)])
    parted |= set((np.flatnonzero(gaps > _space(gaps)) + 1).tolist())
    cuts = sorted({0, len(glyphs), *parted})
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
    inside, between = np.median(gaps), np.percentile(gaps, 91)
    return float(inside + np.clip(0.45 * (between - inside), 0.2, 0.45))


def _stacks(line: Line) -> list[tuple[list[Placed], float]]:
    """Pieces that lie above each other are one glyph."""
    stacks: list[tuple[list[Placed], float]] = []
    spans: list[tuple[int, int]] = []
    for piece, baseline in zip(line.pieces, line.baselines.tolist(), strict=True):
        left, right = piece.box.left, piece.box.right
        if spans and min(right, spans[-1][1]) - left > 0.55 * min(
            right - left, spans[-1][1] - spans[-1][0]
        ):
            last = max((p.box for p in stacks[-1][0]), key=lambda box: box.height)
            # An f leans over its neighbour, and a comma tucks under an r or a y.
            is_tucked = (
                piece.box.top > baseline - 0.5 * line.x_height_px
                and right > spans[-1][1]
                and last.height > 0.7 * line.x_height_px
            )
            if min(last.height, piece.box.height) < 0.85 * line.x_height_px and not is_tucked:
                stacks[-1][0].append(piece)
                spans[-1] = spans[-1][0], max(right, spans[-1][1])
                continue
        stacks.append(([piece], baseline))
        spans.append((left, right))
    return stacks


def _drawn(group: list[Placed], baseline: float, x_height_px: float) -> Glyph:
    box, scale = Rect.around(piece.box for piece in group), x_height_px / X_HEIGHT_PX
    top = round(baseline - BASELINE_ROW * scale)
    canvas = np.zeros((round(ROWS * scale), box.width), np.uint8)
    for piece in group:
        paint(canvas, Placed(piece.box.shifted(-box.left, -top), piece.bitmap), 0)
    outlines, nesting = cv2.findContours(canvas, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = sum(
        nesting[0, n, 3] >= 0 and cv2.contourArea(outline) > 0.02 * x_height_px**2
        for n, outline in enumerate(outlines)
    )
    size = max(round(box.width / scale), 1), ROWS
    image = cv2.resize(canvas.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    body = max((piece.box for piece in group), key=lambda own: own.height)
    has_mark = any(
        p.box.bottom <= body.top + 1 and baseline - p.box.top > 1.15 * x_height_px for p in group
    )
    edges = box.left, box.right, baseline - box.top, baseline - box.bottom
    left, right, highest, lowest = (edge / x_height_px for edge in edges)
    return Glyph(image, left, right, highest, lowest, has_mark, int(holes))
