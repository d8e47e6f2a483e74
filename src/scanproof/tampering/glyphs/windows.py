"""What the glyph network sees: a piece of a line, and the same piece set again from twins."""

import math

import numpy as np

from scanproof.compiling import compiled
from scanproof.layout.ink import dark_ink, resized
from scanproof.pixels import Array
from scanproof.tampering.glyphs.twins import twins_of
from scanproof.tampering.lettering import Lettering

ROWS, COLUMNS = 40, 80
FEWEST_GLYPHS = 40
_X_HEIGHT_PX, _BASELINE_ROW = 16, 31
_MOST_EXAMINED = 120
_TALL_FIRST = 3  # figures are what is forged, and they are taller than most letters
_EXACT = 0.035  # the squared difference over the energy
_NEIGHBOURS = 5  # to each side


class Windows:
    def __init__(self, lettering: Lettering) -> None:
        scale = min(_X_HEIGHT_PX / lettering.x_height_px, 2)
        self._ink = dark_ink(resized(lettering.picture, scale), 2 * _X_HEIGHT_PX)
        self._boxes, self._baselines = lettering.boxes * scale, lettering.baselines * scale
        self._centres = _centres_of_ink(self._ink, self._boxes)
        self._twins, self._glyphs = twins_of(lettering), lettering.glyphs
        self._is_tall = np.array([glyph.top > 1.2 for glyph in self._glyphs])

    def least_usual(self) -> Array:
        """The numbers of the glyphs that their twins explain worst."""
        unlike = 1 - self._twins.likeness[:, :2].mean(1)
        is_whole = np.array([0.8 < glyph.top - glyph.bottom < 2.2 for glyph in self._glyphs])
        # Alone, as a list's number is, a glyph in a font of its own says nothing.
        gaps = self._boxes[1:, 0] - self._boxes[:-1, 2]
        is_close = (abs(gaps) < _X_HEIGHT_PX) & (abs(np.diff(self._baselines)) < _X_HEIGHT_PX / 2)
        is_whole &= np.append(is_close, False) | np.append(False, is_close)
        order = np.argsort(-unlike * np.where(self._is_tall, _TALL_FIRST, 1), kind="stable")
        return np.asarray(order[is_whole[order]][:_MOST_EXAMINED])

    def around(self, glyphs: Array) -> Array:
        """[glyph, 3, ROWS, COLUMNS] in bytes: the line, its likest twins, and the mean of the rest.

        The likest twin is laid on the glyph, which shows shape and size. The others stand on the
        baseline, which shows a glyph that is too high or too low.
        """
        places = self._boxes, self._centres, self._baselines
        windows = _drawn(self._ink, *places, self._twins.numbers, glyphs)
        darkest = windows[:, :1].max((1, 2, 3), keepdims=True, initial=40)
        return np.asarray((windows * (230 / darkest)).clip(0, 255).astype(np.uint8))


def has_an_exact_twin(windows: Array) -> Array:
    middles = windows[:, :2, 6:, COLUMNS // 2 - 7 : COLUMNS // 2 + 7]
    seen, twin = middles.astype(np.float32).swapaxes(0, 1)
    return np.asarray(np.square(seen - twin).sum((1, 2)) < _EXACT * np.square(seen).sum((1, 2)))


@compiled()
def _centres_of_ink(ink: Array, boxes: Array) -> Array:
    centres = np.zeros((len(boxes), 2))
    for index, (left, top, right, bottom) in enumerate(boxes):
        mass, xs, ys = 1.0, (left + right) / 2, (top + bottom) / 2
        for y in range(max(int(top) - 1, 0), min(int(bottom) + 2, ink.shape[0])):
            for x in range(max(int(left), 0), min(int(right) + 1, ink.shape[1])):
                weight = float(ink[y, x]) ** 2
                mass, xs, ys = mass + weight, xs + weight * x, ys + weight * y
        # Assigning the whole row would take seconds to compile.
        centres[index, 0], centres[index, 1] = xs / mass, ys / mass
    return centres


@compiled()
def _drawn(
    ink: Array, boxes: Array, centres: Array, baselines: Array, twins: Array, glyphs: Array
) -> Array:
    windows = np.zeros((len(glyphs), 3, ROWS, COLUMNS), np.float32)
    for index, glyph in enumerate(glyphs):
        left, top = int(centres[glyph, 0]) - COLUMNS // 2, int(baselines[glyph]) - _BASELINE_ROW
        whole = float(left), float(top), float(left + COLUMNS), float(top + ROWS)
        _paste(windows[index, 0], ink, whole, float(left), float(top), 1.0)
        for near in range(max(glyph - _NEIGHBOURS, 0), min(glyph + _NEIGHBOURS + 1, len(boxes))):
            if abs(baselines[near] - baselines[glyph]) > _X_HEIGHT_PX / 2:
                continue
            for rank, twin in enumerate(twins[near]):
                dx, dy = centres[twin, 0] - centres[near, 0], centres[twin, 1] - centres[near, 1]
                dy = baselines[twin] - baselines[near] if rank else dy
                share = 1 / (twins.shape[1] - 1) if rank else 1.0
                box = boxes[twin, 0], boxes[twin, 1], boxes[twin, 2], boxes[twin, 3]
                _paste(windows[index, 1 + min(rank, 1)], ink, box, left + dx, top + dy, share)
    return windows


@compiled(fastmath=True)
def _paste(
    window: Array, ink: Array, box: tuple[float, ...], left: float, top: float, share: float
) -> None:
    """Adds the ink in `box` to a window whose corner lies at that point of the page."""
    x0, y0 = math.floor(left), math.floor(top)
    across, down = left - x0, top - y0
    for y in range(max(int(box[1]) - 2, y0, 0), min(int(box[3]) + 2, y0 + ROWS, len(ink) - 1)):
        last = min(int(box[2]) + 1, x0 + COLUMNS, ink.shape[1] - 1)
        for x in range(max(int(box[0]) - 1, x0, 0), last):
            upper = ink[y, x] * (1 - across) + ink[y, x + 1] * across
            lower = ink[y + 1, x] * (1 - across) + ink[y + 1, x + 1] * across
            window[y - y0, x - x0] += share * (upper * (1 - down) + lower * down)
