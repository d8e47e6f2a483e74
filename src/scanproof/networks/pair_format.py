"""What the networks of `compare` take and give, shared by training and inference.

Their input is bytes: [batch, channel, row, column], with the channels of `pair_input`.
"""

from enum import IntEnum

import numpy as np

from scanproof.pixels import Array, Grey, Mask

CELL_PX = 4  # the pair network answers once for each cell of this side
STRIDE_PX = 16  # the sides of their input are multiples of this
BLOCK_PX = 64  # the side of the blocks that the encoder takes, as in the paper


class Evidence(IntEnum):
    """The pair network's output channels; each is a logit."""

    DIFFERS = 0  # the print is not the same
    LOST = 1  # where it differs: the original had a character or shape here
    GAINED = 2  # where it differs: the scan has one
    PEN = 3  # handwriting or a stamp
    ILLEGIBLE = 4  # the scan is too poor to confirm the original's print
    STRUCK = 5  # a line, printed or by pen, cancels a word


def probability_of(logits: Array | float) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))


def pair_input(original: Grey, scan: Grey, stand_in: Mask) -> Array:
    """`stand_in` is where the original's font is not embedded, so that only the letter counts."""
    return np.stack([original, scan, stand_in.astype(np.uint8)])
