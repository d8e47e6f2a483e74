"""Finding small patches of the original on the scan, at half the working size."""

import cv2
import numpy as np

from scanproof.layout.ink import halved, softened
from scanproof.pixels import Array, Grey, Points, Rect

STEP_PX = 2  # working pixels in one pixel of a texture
_HALF_WIDTH, _HALF_HEIGHT = 20, 11  # about a word
_FAINTEST_CONTRAST = 3.0  # grey levels
_RIVAL_MARGIN = 0.06


def texture(half: Grey) -> Array:
    """Strokes at even contrast, whatever the light, the ink and the tone behind them."""
    fine, coarse = softened(half, 0.8), cv2.blur(half, (9, 9))
    contrast = cv2.blur(cv2.absdiff(fine, coarse), (15, 15)).astype(np.float32)
    detail = cv2.subtract(fine, coarse, dtype=cv2.CV_32F)
    return cv2.divide(detail, contrast + _FAINTEST_CONTRAST)


def anchors(original: Array, most: int) -> Array:
    """Centres of patches with detail in both directions, spread evenly over a texture's print."""
    strength = cv2.cornerMinEigenVal(halved(original), 7)
    cell = 14
    rows, columns = (side // cell for side in strength.shape)
    cells: Array = strength[: rows * cell, : columns * cell].reshape(rows, cell, columns, cell)
    cells = cells.transpose(0, 2, 1, 3).reshape(rows, columns, cell * cell)
    row, column = np.nonzero(cells.max(axis=2, initial=0) > 0.012)
    best = cells[row, column].argmax(axis=1)
    points = 2 * np.column_stack([column * cell + best % cell, row * cell + best // cell])
    # Farthest first, so that a lone page number is kept however much text there is.
    chosen: list[int] = []
    distance = np.full(len(points), np.inf)
    while len(chosen) < min(most, len(points)) and distance.max() > 14**2:
        chosen.append(int(distance.argmax()))
        distance = np.minimum(distance, ((points - points[chosen[-1]]) ** 2).sum(axis=1))
    return np.asarray(points[chosen])


def find_patches(original: Array, scan: Array, centres: Array, radius: int) -> tuple[Points, Array]:
    """Each patch's offset on the scan, and its correlation there: 0 if that is ambiguous."""
    padded = cv2.copyMakeBorder(scan, radius, radius, radius, radius, cv2.BORDER_CONSTANT)
    offsets, scores = np.zeros((len(centres), 2)), np.zeros(len(centres))
    page = Rect.of(original)
    for index, (x, y) in enumerate(centres.tolist()):
        patch = Rect(x, y, x, y).grown(_HALF_WIDTH, _HALF_HEIGHT).within(page)
        area = padded[patch.shifted(radius, radius).grown(radius).window]
        surface = cv2.matchTemplate(area, original[patch.window], cv2.TM_CCOEFF_NORMED)
        _, score, _, (column, row) = cv2.minMaxLoc(surface)
        if score > 0.4 and 0 < column < 2 * radius and 0 < row < 2 * radius:
            across, down = surface[row, column - 1 : column + 2], surface[row - 1 : row + 2, column]
            offsets[index] = column + _vertex(across) - radius, row + _vertex(down) - radius
            surface[Rect(column, row, column + 1, row + 1).grown(4).window] = 0
            scores[index] = score if surface.max() < score - _RIVAL_MARGIN else 0
    return offsets, scores


def _vertex(values: Array) -> float:
    before, peak, after = values.tolist()
    return float(0.5 * (after - before) / max(2 * peak - before - after, 1e-6))
