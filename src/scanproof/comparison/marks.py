"""Pen and stamps: which of them only mark the page, and which alter what it says."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.comparison.differences import Difference, cell_groups, in_cells
from scanproof.comparison.observation import Observation
from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.networks.pair_format import CELL_PX, Evidence
from scanproof.pixels import Mask, Rect
from scanproof.verdicts import Kind

_PEN, _SURELY_PEN = 0.4, 0.75
_FEWEST_CELLS = 5  # a smaller spot of ink is dust
_REACH_CELLS = 5, 2  # strokes this close across and down are one mark
_STRUCK_SHARE = 0.7  # of a word's width


@dataclass(frozen=True)
class _Mark:
    box: Rect
    ink: Mask  # in `box`
    score: float

    def ink_in(self, box: Rect) -> Mask:
        return self.ink[box.shifted(-self.box.left, -self.box.top).window]


def pen_marks(
    seen: Observation, changes: list[Difference]
) -> tuple[list[Difference], list[Difference]]:
    """The marks, and the changes of print that remain once parts of marks are taken out."""
    pen = (seen.evidence[Evidence.PEN] > _PEN) & seen.pair.sheet
    remaining = []
    for change in changes:
        if _is_part_of_a_mark(seen, change, pen):
            pen[in_cells(change.box).window] |= change.kind is Kind.ADDED
        else:
            remaining.append(change)
    for change in remaining:
        pen[in_cells(change.box).window] = False
    found = []
    for cells, own in cell_groups(pen, *_REACH_CELLS):
        score = float(seen.evidence[Evidence.PEN][cells.window][own].max())
        if score < _SURELY_PEN or own.sum() < _FEWEST_CELLS:
            continue
        box = cells.scaled(CELL_PX)
        near = cv2.resize(
            own.view(np.uint8), (box.width, box.height), interpolation=cv2.INTER_NEAREST
        )
        mark = _Mark(box, seen.new_ink(box) & (cv2.dilate(near, square(3)) > 0), score)
        found += _overwriting(seen, mark) or [Difference(Kind.MARK, box, score)]
    return found, remaining


def _is_part_of_a_mark(seen: Observation, change: Difference, pen: Mask) -> bool:
    """A neat letter or a dot in handwriting looks printed when it is seen alone."""
    differs, written = (seen.at(e, change.box) for e in (Evidence.DIFFERS, Evidence.PEN))
    if written.sum() > 1.2 * differs.sum():
        return True
    if change.kind is not Kind.ADDED:
        return False
    around = in_cells(change.box.grown(48, 24)).window
    pen_nearby = pen[around].sum()
    print_nearby = (seen.evidence[Evidence.DIFFERS][around] > 0.5).sum()
    in_a_word = any(change.box.grown(6, 0).overlaps(word) for word in seen.layout.words)
    return bool(pen_nearby > print_nearby and (not in_a_word or written.max() > _PEN))


def _overwriting(seen: Observation, mark: _Mark) -> list[Difference]:
    reach = round(seen.layout.letter_px)
    words = [
        word
        for line in seen.layout.lines
        for word in _lettering(seen, line.words, mark.box.grown(reach))
    ]
    if not words or not mark.ink.any():
        return []
    in_tick_box = _is_in_tick_box(seen, mark)
    if struck := [] if in_tick_box else _struck_out(mark, words):
        return [Difference(Kind.OVERWRITTEN, Rect.around(struck), mark.score, "Struck out by pen")]
    if not in_tick_box and (word := next((w for w in words if _is_extended(seen, mark, w)), None)):
        box = Rect.around([word, mark.box])
        return [Difference(Kind.OVERWRITTEN, box, mark.score, "Extended or altered by pen")]
    return []


def _lettering(seen: Observation, words: tuple[Rect, ...], near: Rect) -> list[Rect]:
    """The words near a mark, less tick boxes and the dots and dashes of lines to write on."""
    found = []
    for word in (word for word in words if word.overlaps(near)):
        glyphs = [g for g in seen.layout.glyphs if g.within(word) == g]
        letters = [g for g in glyphs if g.height > 0.45 * seen.layout.letter_px]
        if letters := [g for g in letters if not _is_tick_box(seen, g)]:
            found.append(Rect.around(letters))
    return found


def _is_tick_box(seen: Observation, glyph: Rect) -> bool:
    """A square or a wide oval with a large empty middle. An O is narrower and thicker."""
    if glyph.height < 0.8 * seen.layout.letter_px or not 0.85 < glyph.width / glyph.height < 2.5:
        return False
    outline = seen.layout.ink[glyph.window]
    holes = [hole for hole in components(outline == 0) if hole.area > 0.45 * glyph.area]
    return any(hole.left > 0 and hole.top > 0 and hole.right < glyph.width for hole in holes)


def _is_in_tick_box(seen: Observation, mark: _Mark) -> bool:
    boxes = [g for g in seen.layout.glyphs if g.overlaps(mark.box) and _is_tick_box(seen, g)]
    on_boxes = sum(int(mark.ink_in(box.grown(box.height // 2)).sum()) for box in boxes)
    return on_boxes > 0.5 * int(mark.ink.sum())


def _struck_out(mark: _Mark, words: list[Rect]) -> list[Rect]:
    def crossed_share(word: Rect) -> float:
        columns = mark.ink_in(word.grown(0, -(word.height // 7))).any(axis=0)
        return float(columns.sum() / word.width)

    # The letters hide part of the stroke, so it shows only between them and beyond their ends.
    struck = [word for word in words if crossed_share(word) > 0.12 and _spans(mark, word)]
    along_the_line = mark.ink_in(Rect.around(struck).grown(10, 6)).sum() if struck else 0
    if along_the_line > 0.6 * mark.ink.sum():  # a signature has most of its ink elsewhere
        return struck
    crossed = [word for word in words if crossed_share(word) > 0]
    outline = cv2.morphologyEx(mark.ink.view(np.uint8), cv2.MORPH_GRADIENT, square(2))
    is_straight = outline.sum() / 2 < 3.5 * np.hypot(mark.box.width, mark.box.height)
    rows = {word.bottom // (2 * word.height) for word in crossed}
    on_text = crossed and Rect.around(crossed).within(mark.box).area > 0.5 * mark.box.area
    return crossed if is_straight and on_text and len(rows) >= 3 and len(crossed) >= 5 else []


def _spans(mark: _Mark, word: Rect) -> bool:
    columns = np.flatnonzero(mark.ink_in(word.grown(4, 0)).any(axis=0))
    return bool(len(columns) and np.ptp(columns) > _STRUCK_SHARE * word.width)


def _is_extended(seen: Observation, mark: _Mark, word: Rect) -> bool:
    """Pen of the print's own size, on its line, in the word or no further off than a letter."""
    stroke = Rect.sized(*cv2.boundingRect(mark.ink.view(np.uint8))).shifted(*mark.box[:2])
    height = max(word.height, seen.layout.letter_px)
    is_level = abs(stroke.centre[1] - word.centre[1]) < 0.45 * height
    gap = max(stroke.left - word.right, word.left - stroke.right)
    is_letter_sized = 0.35 * height < stroke.height < 1.9 * height and stroke.width < 5 * height
    below = Rect(stroke.left, int(stroke.centre[1]), stroke.right, stroke.bottom + int(height / 2))
    on_a_line_to_fill = gap > 0 and (seen.layout.ink[below.window].mean(axis=1) > 0.6).any()
    return is_level and is_letter_sized and gap < 0.55 * height and not on_a_line_to_fill
