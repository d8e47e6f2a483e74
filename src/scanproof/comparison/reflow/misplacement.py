"""Whether the scan has the original's print in its place, for many boxes at once."""

from collections.abc import Sequence

import cv2
import numpy as np

from scanproof.layout.ink import halved
from scanproof.networks.pair_format import STRIDE_PX
from scanproof.pixels import Array, Grey, Mask, Rect
from scanproof.registration.overlay import Overlay
from scanproof.registration.patches import STEP_PX, texture

_OUT_OF_PLACE = 0.45  # correlation; pen and dust on a word leave more
_LEAST_DETAIL = 0.25  # the mean square of a texture where it has print
_FEWEST_STRIDES = 6  # two or three words


class Likeness:
    def __init__(self, original: Grey, scan: Grey) -> None:
        first, second = (texture(halved(image)) for image in (original, scan))
        self._sums = [
            cv2.integral(a * b) for a, b in ((first, second), (first, first), (second, second))
        ]

    def of(self, boxes: Sequence[Rect] | Array) -> tuple[Array, Array]:
        """Each box's correlation, and the detail that the flatter page has in it."""
        limits = np.tile(np.subtract(self._sums[0].shape[::-1], 1), 2)
        left, top, right, bottom = (np.reshape(boxes, (-1, 4)) // STEP_PX).clip(0, limits).T
        shared, own, other = (
            sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
            for sums in self._sums
        )
        areas = np.maximum((right - left) * (bottom - top), 1)
        return shared / np.sqrt(np.maximum(own * other, 1e-3)), np.minimum(own, other) / areas


def has_misplaced_print(pair: Overlay, suspect: Mask) -> bool:
    """Both pages have print in the same places, and it is not the same."""
    # Dust and single letters raise no run of suspect places along a line.
    runs = cv2.morphologyEx(suspect.view(np.uint8), cv2.MORPH_OPEN, np.ones((1, 3), np.uint8))
    if runs.sum() < _FEWEST_STRIDES:
        return False
    area = Rect.sized(*cv2.boundingRect(runs)).grown(2).within(Rect.of(runs))
    corners = np.argwhere(runs[area.window])[:, ::-1] * STRIDE_PX
    boxes = np.tile(corners, 2) + np.multiply((-1, 0, 2, 1), STRIDE_PX)
    window = area.scaled(STRIDE_PX).window
    correlation, detail = Likeness(pair.original[window], pair.scan[window]).of(boxes)
    return bool(((correlation < _OUT_OF_PLACE) & (detail > _LEAST_DETAIL)).sum() >= _FEWEST_STRIDES)
