"""The pair network's input and output, shared by training and inference."""

from enum import IntEnum

import cv2
import numpy as np

from scanproof.pixels import Array, Grey

CELL_PX = 4  # the network answers once for each cell of this side
STRIDE_PX = 16  # the sides of its input are multiples of this
BLOCK_PX = 64  # the side of the blocks that the encoder takes, as in the paper

_WINDOW_PX = 25  # about a letter and its neighbours
# These keep the grain of blank paper from being raised to full contrast. Originals have less.
_SCAN_GRAIN, _ORIGINAL_GRAIN = 0.03, 0.006


class Evidence(IntEnum):
    """The output's channels; each is a probability."""

    DIFFERS = 0  # the print is not the same
    LOST = 1  # where it differs: the original had a character or shape here
    GAINED = 2  # where it differs: the scan has one
    PEN = 3  # handwriting or a stamp
    ILLEGIBLE = 4  # the scan is too poor to confirm the original's print


def channels(image: Grey, grain: float = _SCAN_GRAIN) -> Array:
    """Ink, and ink relative to its surroundings, so that faint print counts as much as black."""
    ink = 1 - image.astype(np.float32) * (1 / 255)
    detail = ink - cv2.blur(ink, (_WINDOW_PX, _WINDOW_PX))
    contrast = cv2.blur(np.abs(detail), (_WINDOW_PX, _WINDOW_PX))
    return np.stack([2 * ink, detail / (2 * contrast + 2 * grain)])


def pair_channels(original: Grey, scan: Grey) -> Array:
    return np.concatenate([channels(original, _ORIGINAL_GRAIN), channels(scan)])
