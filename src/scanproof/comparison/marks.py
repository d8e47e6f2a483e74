"""Pen and stamps, told apart from print."""

import cv2
import numpy as np

from scanproof.comparison.differences import Difference, cell_groups, in_cells
from scanproof.comparison.observation import Observation
from scanproof.comparison.overwriting import Mark, overwriting
from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.layout.tick_boxes import tick_boxes_at
from scanproof.networks.pair_format import CELL_PX, Evidence
from scanproof.pixels import Mask, Rect
from scanproof.verdicts import Kind

_PEN, _SURELY_PEN = 0.4, 0.75
_FEWEST_CELLS = 5  # a smaller spot of ink is dust
_REACH_CELLS = 5, 2  # strokes this close across and down are one mark
_BASELINE_PX = 1  # printed letters stand on their line to within this


def pen_marks(
    seen: Observation, changes: list[Difference]
) -> tuple[list[Difference], list[Difference]]:
    """The marks, and the changes of print that remain once parts of marks are taken out."""
    scores = seen.evidence[Evidence.PEN] * seen.pair.sheet
    pen = scores > _PEN
    by_hand = [change for change in changes if _is_by_hand(seen, change, pen)]
    remaining = [change for change in changes if change not in by_hand]
    for change in by_hand:
        window = in_cells(change.box).window
        np.maximum(scores[window], seen.evidence[Evidence.DIFFERS][window], out=scores[window])
        scores[window][scores[window] > _PEN] = max(change.score, _SURELY_PEN)
    for change in remaining:
        scores[in_cells(change.box).window] = 0
    found = []
    for cells, own in cell_groups(scores > _PEN, *_REACH_CELLS):
        score = float(scores[cells.window][own].max())
        box = cells.scaled(CELL_PX)
        if score < _SURELY_PEN or own.sum() < _FEWEST_CELLS:
            # A dot by pen is too small for a mark, but as a decimal point it is a change.
            remaining += [change for change in by_hand if change.box.overlaps(box)]
            continue
        if _is_a_halo(seen, box):
            continue
        path = own.repeat(CELL_PX, 0).repeat(CELL_PX, 1)
        near = cv2.dilate(path.view(np.uint8), square(3)) > 0
        mark = Mark(box, path, seen.new_ink(box) & near, score)
        found.append(overwriting(seen.layout, mark) or Difference(Kind.MARK, box, score))
    return found, remaining


def _is_a_halo(seen: Observation, box: Rect) -> bool:
    """A camera's sharpening outlines light letters on a dark band, where no pen would show."""
    darkest, band = np.percentile(seen.pair.scan[box.window], [2, 50])
    return bool(
        np.median(seen.pair.original[box.window]) < 60 and band - darkest < 60 and band < 110
    )


def _is_by_hand(seen: Observation, change: Difference, pen: Mask) -> bool:
    """A neat letter, a cross or a dot in handwriting looks printed when it is seen alone."""
    differs, written = (seen.at(e, change.box) for e in (Evidence.DIFFERS, Evidence.PEN))
    if written.sum() > 1.2 * differs.sum():
        return True
    for box in tick_boxes_at(seen.layout, change.box):
        is_on_it = change.box.within(box.grown(box.height // 2)).area > 0.8 * change.box.area
        if is_on_it and seen.still_has(box):
            return True
    if change.kind is not Kind.ADDED:
        return False
    in_a_word = any(change.box.grown(6, 0).overlaps(word) for word in seen.layout.words)
    around = in_cells(change.box.grown(48, 24)).window
    pen_share = pen[around].sum() / ((seen.evidence[Evidence.DIFFERS][around] > 0.5).sum() + 1)
    if pen_share > 1:
        return not in_a_word or bool(written.max() > _PEN)
    if pen_share > 0.3 and written.max() > _PEN and not in_a_word:
        return True
    return not in_a_word and bool(pen[around].any()) and _wanders(seen, change)


def _wanders(seen: Observation, change: Difference) -> bool:
    """Print keeps to its baseline and its heights, and a hand does not."""
    line = seen.new_ink(change.box.grown(110, 6))
    letters = [piece for piece in components(line, 12) if piece.height >= 8]
    letters = [piece for piece in letters if piece.top > 0 or piece.bottom < len(line)]
    if len(letters) < 2:
        return bool(letters) and letters[0].height > 2 * seen.layout.letter_px
    edges = np.array([(piece.top, piece.bottom) for piece in letters])
    alike = (abs(edges[:, None] - edges) <= _BASELINE_PX).all(axis=2).sum(axis=1) > 1
    return bool(alike.mean() < 0.55)
