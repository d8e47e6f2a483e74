"""A byte for every few characters of a page, which tells apart pages from one template.

Such pages share their landmarks and may differ in one digit. A scan that has been laid over one
of them is held against the bytes of them all, and only the best few are compared in full.
"""

import zlib
from collections.abc import Sequence

import cv2
import numpy as np

from scanproof.pixels import Array, Ink
from scanproof.retrieval.arrangements import low_frequencies

_COLUMNS, _ROWS, _CELL_PX = 64, 80, 12  # a cell is about 3.4 mm square
_PATTERNS = low_frequencies(_CELL_PX, 8)
_BLANK = 150  # the length of a cell's spectrum; a full stop has more


def spectra(ink: Ink) -> Array:
    """[cell, frequency] of a page in the frame of its original."""
    sized = cv2.resize(ink, (_COLUMNS * _CELL_PX, _ROWS * _CELL_PX), interpolation=cv2.INTER_LINEAR)
    cells = sized.reshape(_ROWS, _CELL_PX, _COLUMNS, _CELL_PX).swapaxes(1, 2)
    return np.asarray(cells.reshape(-1, _CELL_PX**2).astype(np.float32) @ _PATTERNS)


def signs(ink: Ink) -> bytes:
    """Compressed; 0 stands for a blank cell."""
    spectrum = spectra(ink)
    packed = np.maximum(np.packbits(spectrum > 1, axis=1)[:, 0], 1)
    return zlib.compress((packed * (np.linalg.norm(spectrum, axis=1) > _BLANK)).tobytes())


def misfits(seen: Array, pages: Sequence[bytes]) -> Array:
    """For each page, how much of the scan's spectra contradicts its signs."""
    values = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1) * np.float32(2) - 1
    strength = np.abs(seen).sum(1, keepdims=True)
    costs = (strength - seen @ values.T) / 2  # [cell, byte]
    # Print where there should be none, and the other way round, count as half wrong.
    costs += np.maximum(_BLANK - strength, 0)
    costs[:, 0] = np.maximum(strength[:, 0] - 2 * _BLANK, 0) / 2
    cells = np.arange(len(costs))
    return np.array(
        [costs[cells, np.frombuffer(zlib.decompress(p), np.uint8)].sum() for p in pages]
    )
