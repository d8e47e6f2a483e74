"""The DCT of a page's 8×8 blocks, on any grid."""

import cv2
import numpy as np

from scanproof.documents.jpeg import BLOCK_PX
from scanproof.pixels import Array, Grey

# Flat indices into a block's spectrum, lowest frequency first.
RISING = np.argsort(np.add.outer(range(BLOCK_PX), range(BLOCK_PX)).ravel(), kind="stable")
_ALONG_ONE_AXIS = cv2.dct(np.eye(BLOCK_PX, dtype=np.float32), flags=cv2.DCT_ROWS)
BASIS: Array = np.kron(_ALONG_ONE_AXIS, _ALONG_ONE_AXIS)  # [pixel, frequency], scaled as in JPEG


def blocks(luminance: Grey, offset: tuple[int, int] = (0, 0)) -> Array:
    """[row, column, 64 pixels] of the grid that starts at (x, y); one size for every offset."""
    x, y = offset
    rows, columns = (-(-side // BLOCK_PX) for side in luminance.shape)
    below, beside = (-side % BLOCK_PX for side in luminance.shape)
    padded = cv2.copyMakeBorder(luminance, 0, below + y, 0, beside + x, cv2.BORDER_REPLICATE)
    tiled = padded[y:, x:].reshape(rows, BLOCK_PX, columns, BLOCK_PX).swapaxes(1, 2)
    return tiled.reshape(rows, columns, -1)


def spectra(pixels: Array, frequencies: Array | slice = slice(None)) -> Array:
    """The DCT of blocks whose pixels lie along the last axis."""
    flat = np.subtract(pixels.reshape(-1, BLOCK_PX**2), 128, dtype=np.float32)
    chosen = BASIS[:, frequencies]
    return np.asarray(flat @ chosen).reshape(*pixels.shape[:-1], chosen.shape[1])
