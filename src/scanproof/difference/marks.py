"""Pen, stamps and lines through words, told apart from print."""

import cv2
import numpy as np

from scanproof.difference.differences import Difference, cell_groups, in_cells
from scanproof.difference.judge import UNMISTAKABLE
from scanproof.difference.observation import Observation
from scanproof.difference.overwriting import Mark, overwriting, struck_words
from scanproof.layout.ink import square
from scanproof.layout.tick_boxes import tick_boxes_at
from scanproof.networks.pair_format import CELL_PX, Evidence, probability_of
from scanproof.pixels import Rect
from scanproof.verdicts import Kind

_SURE = 2.0  # a logit
_FEWEST_CELLS = 5  # a smaller spot of ink is dust
_REACH_CELLS = 5, 2  # strokes this close across and down are one mark


def pen_marks(
    seen: Observation, changes: list[Difference]
) -> tuple[list[Difference], list[Difference]]:
    """The marks, and the changes of print that remain once parts of marks are taken out."""
    logits = seen.evidence[Evidence.PEN].copy()
    by_hand = [change for change in changes if _is_by_hand(seen, change)]
    remaining = [change for change in changes if change not in by_hand]
    for change in by_hand:
        window = in_cells(change.box).window
        logits[window][seen.evidence[Evidence.DIFFERS][window] > -1] = 2 * _SURE
    for change in remaining:
        logits[in_cells(change.box).window] = -_SURE
    found = strikes(seen)
    for cells, own in cell_groups(logits > 0, *_REACH_CELLS):
        peak, box = float(logits[cells.window][own].max()), cells.scaled(CELL_PX)
        if peak < _SURE or own.sum() < _FEWEST_CELLS:
            # A dot by pen is too small for a mark, but as a decimal point it is a change.
            remaining += [change for change in by_hand if change.box.overlaps(box)]
        elif not any(box.within(line.box.grown(24)).area > box.area / 2 for line in found):
            path = own.repeat(CELL_PX, 0).repeat(CELL_PX, 1)
            near = cv2.dilate(path.view(np.uint8), square(3)) > 0
            mark = Mark(box, path, seen.new_ink(box) & near, float(probability_of(peak)))
            found.append(overwriting(seen.layout, mark) or Difference(Kind.MARK, box, mark.score))
    lines = [line.box.grown(8) for line in found if line.kind is Kind.OVERWRITTEN]
    return found, [c for c in remaining if not any(c.box.within(line) == c.box for line in lines)]


def strikes(seen: Observation) -> list[Difference]:
    logits, found = seen.evidence[Evidence.STRUCK], []
    for cells, own in cell_groups(logits > -1, 3, 0):
        peak, box = float(logits[cells.window][own].max()), cells.scaled(CELL_PX)
        if peak > _SURE and (words := struck_words(seen.layout, box)):
            score = float(probability_of(peak))
            found.append(Difference(Kind.OVERWRITTEN, Rect.around(words), score, "Struck out"))
    return found


def _is_by_hand(seen: Observation, change: Difference) -> bool:
    """A neat letter, a cross or a dot in handwriting looks printed when it is seen alone."""

    def leaning(box: Rect) -> float:
        return float(
            probability_of(seen.at(Evidence.PEN, box)).sum()
            - probability_of(seen.at(Evidence.DIFFERS, box)).sum()
        )

    for box in tick_boxes_at(seen.layout, change.box):
        is_on_it = change.box.within(box.grown(box.height // 2)).area > 0.8 * change.box.area
        if is_on_it and seen.still_has(box):
            return True
    is_free = change.kind is Kind.ADDED and not any(
        change.box.grown(6, 0).overlaps(word) for word in seen.layout.words
    )
    if is_free:
        return leaning(change.box.grown(48, 24)) > 0
    return change.score < UNMISTAKABLE and leaning(change.box) > 0
