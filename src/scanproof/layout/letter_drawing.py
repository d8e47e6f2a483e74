"""Stacks of pieces drawn at one size on one baseline, with their holes counted."""

import numpy as np

from scanproof.compiling import compiled
from scanproof.pixels import Array

X_HEIGHT_PX, ROWS, BASELINE_ROW = 10, 26, 19  # of a drawn glyph
_SMALLEST_HOLE = 0.02  # square x-heights; a pinhole in a stroke has less


@compiled()
def drawn(
    boxes: Array, starts: Array, pixels: Array, stacks: Array, baselines: Array, x_height: float
) -> tuple[Array, Array, Array]:
    """The glyphs side by side, the columns between them, and each one's holes."""
    scale = x_height / X_HEIGHT_PX
    ends, holes = np.zeros(len(stacks) + 1, np.int64), np.zeros(len(stacks), np.int64)
    widths = 0  # here and below, NumPy's reductions would double the time of compiling
    for piece in range(len(boxes)):
        widths += boxes[piece, 2] - boxes[piece, 0]
    strip = np.zeros((ROWS, len(boxes) + int(widths / scale) + 1), np.float32)
    for index in range(len(stacks)):
        first, last = stacks[index, 0], stacks[index, 1]
        canvas, top = _together(boxes[first:last], starts[first:last], pixels)
        ends[index + 1] = ends[index] + max(round((canvas.shape[1] - 2) / scale), 1)
        above = top - round(baselines[first] - BASELINE_ROW * scale)
        _shrink(canvas, strip[:, ends[index] : ends[index + 1]], above, round(ROWS * scale))
        holes[index] = _holes(canvas, _SMALLEST_HOLE * x_height**2)
    return strip, ends, holes


@compiled()
def _together(boxes: Array, starts: Array, pixels: Array) -> tuple[Array, int]:
    """With a pixel of paper all round; and the row on the page at which the ink starts."""
    left, top, right, bottom = boxes[0]
    for box in boxes:
        top, right, bottom = min(top, box[1]), max(right, box[2]), max(bottom, box[3])
    canvas = np.zeros((bottom - top + 2, right - left + 2), np.uint8)
    for piece in range(len(boxes)):
        at = starts[piece]
        for y in range(boxes[piece, 1] - top, boxes[piece, 3] - top):
            for x in range(boxes[piece, 0] - left, boxes[piece, 2] - left):
                canvas[y + 1, x + 1] |= pixels[at]
                at += 1
    return canvas, top


@compiled(fastmath=True)
def _shrink(canvas: Array, glyph: Array, above: int, line_px: int) -> None:
    """By area. The ink starts `above` pixels down a line that is `line_px` high."""
    width = canvas.shape[1] - 2
    down, across = ROWS / line_px, glyph.shape[1] / width
    before = np.zeros(width + 2, np.float32)  # the ink in a row up to each pixel
    for y in range(max(-above, 0), min(canvas.shape[0] - 2, line_px - above)):
        for x in range(width + 1):
            before[x + 1] = before[x] + canvas[y + 1, x + 1]
        high, low = (y + above) * down, (y + above + 1) * down
        taken = 0.0
        for column in range(glyph.shape[1]):
            edge = min((column + 1) / across, width)
            upto = before[int(edge)] + (edge - int(edge)) * canvas[y + 1, int(edge) + 1]
            for row in range(int(high), min(int(low) + 1, ROWS)):
                glyph[row, column] += (upto - taken) * across * (min(low, row + 1) - max(high, row))
            taken = upto


@compiled()
def _holes(canvas: Array, least_area: float) -> int:
    """Fills the canvas as it counts. The first paper that is met is the outside."""
    flat, width = canvas.ravel(), canvas.shape[1]
    waiting, count = np.empty(len(flat), np.int64), 0
    for seed in range(len(flat)):
        if flat[seed]:
            continue
        flat[seed], waiting[0], done, found = 1, seed, 0, 1
        while done < found:
            for step in (-1, 1, -width, width):
                at = waiting[done] + step
                if 0 <= at < len(flat) and not flat[at]:
                    flat[at], waiting[found], found = 1, at, found + 1
            done += 1
        count += seed > 0 and (found**0.5 + 1) ** 2 > least_area
    return count
