"""Pen that alters what a page says: it strikes out printed words, or extends one."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.difference.differences import Difference
from scanproof.layout.ink import square
from scanproof.layout.segmentation import Layout
from scanproof.layout.tick_boxes import is_tick_box, tick_boxes_at
from scanproof.pixels import Mask, Rect
from scanproof.verdicts import Kind

_STRUCK_SHARE = 0.7  # of a word's width
_HIDDEN_SHARE = 0.3  # of its box, under new ink; its own ink takes up as much again


@dataclass(frozen=True)
class Mark:
    box: Rect
    path: Mask  # in `box`: where the pen went, over print too
    ink: Mask  # in `box`: what it left on bare paper
    score: float

    def path_in(self, box: Rect) -> Mask:
        return self.path[box.shifted(-self.box.left, -self.box.top).window]

    def ink_in(self, box: Rect) -> Mask:
        return self.ink[box.shifted(-self.box.left, -self.box.top).window]


def overwriting(layout: Layout, mark: Mark) -> Difference | None:
    words = _lettering(layout, mark.box.grown(round(layout.letter_px)))
    if not words or _is_in_tick_box(layout, mark):
        return None
    hidden = [word for word in words if mark.ink_in(word).sum() > _HIDDEN_SHARE * word.area]
    if struck := _struck_out(mark, words) or hidden:
        return Difference(Kind.OVERWRITTEN, Rect.around(struck), mark.score, "Struck out")
    extended = (word for word in words if mark.ink.any() and _is_extended(layout, mark, word))
    if word := next(extended, None):
        box = Rect.around([word, mark.box])
        return Difference(Kind.OVERWRITTEN, box, mark.score, "Extended or altered by pen")
    return None


def struck_words(layout: Layout, line: Rect) -> list[Rect]:
    """Those that a line goes through, and does not only graze."""
    cores = ((word, word.grown(-2, -word.height // 5)) for word in _lettering(layout, line))
    return [word for word, core in cores if core.overlaps(line)]


def _lettering(layout: Layout, near: Rect) -> list[Rect]:
    """The words near a mark, less tick boxes and the dots and dashes of lines to write on."""
    found = []
    for word in (word for word in layout.words if word.overlaps(near)):
        glyphs = [g for g in layout.glyphs_at(word) if g.within(word) == g]
        letters = [g for g in glyphs if g.height > 0.45 * layout.letter_px]
        if letters := [g for g in letters if not is_tick_box(layout, g)]:
            found.append(Rect.around(letters))
    return found


def _is_in_tick_box(layout: Layout, mark: Mark) -> bool:
    boxes = tick_boxes_at(layout, mark.box)
    on_boxes = sum(int(mark.ink_in(box.grown(box.height // 2)).sum()) for box in boxes)
    return on_boxes > 0.5 * int(mark.ink.sum())


def _struck_out(mark: Mark, words: list[Rect]) -> list[Rect]:
    def crossed_share(word: Rect) -> float:
        middle = word.grown(0, -round(0.35 * word.height))  # an underline runs below it
        return float(mark.path_in(middle).any(axis=0).sum() / word.width)

    struck = [word for word in words if crossed_share(word) > _STRUCK_SHARE]
    along_the_line = mark.path_in(Rect.around(struck).grown(12, 8)).sum() if struck else 0
    if along_the_line > 0.55 * mark.path.sum():  # a signature has most of its ink elsewhere
        return struck
    crossed = [word for word in words if crossed_share(word) > 0]
    outline = cv2.morphologyEx(mark.path.view(np.uint8), cv2.MORPH_GRADIENT, square(2))
    is_straight = outline.sum() / 2 < 4 * np.hypot(mark.box.width, mark.box.height)
    is_tall = crossed and Rect.around(crossed).height > 2.5 * max(word.height for word in crossed)
    on_text = crossed and Rect.around(crossed).within(mark.box).area > 0.5 * mark.box.area
    return crossed if is_straight and is_tall and on_text and len(crossed) >= 5 else []


def _is_extended(layout: Layout, mark: Mark, word: Rect) -> bool:
    """Pen of the print's own size, on its line, in the word or no further off than a letter."""
    if mark.ink_in(word.grown(3)).sum() > 0.7 * mark.ink.sum():  # one stroke makes 十 into 千
        return True
    stroke = Rect.sized(*cv2.boundingRect(mark.ink.view(np.uint8))).shifted(*mark.box[:2])
    height = max(word.height, layout.letter_px)
    is_level = abs(stroke.centre[1] - word.centre[1]) < 0.45 * height
    gap = max(stroke.left - word.right, word.left - stroke.right)
    is_letter_sized = 0.35 * height < stroke.height < 1.9 * height and stroke.width < 5 * height
    below = Rect(stroke.left, int(stroke.centre[1]), stroke.right, stroke.bottom + int(height / 2))
    on_a_line_to_fill = gap > 0 and (layout.ink[below.window].mean(axis=1) > 0.6).any()
    return is_level and is_letter_sized and gap < 0.55 * height and not on_a_line_to_fill
