"""The forgery network over a whole page, in overlapping tiles on the JPEG grid."""

from pathlib import Path

import cv2
import numpy as np

from scanproof.networks import runner
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Rect
from scanproof.tampering.traces import NETWORK_STRIDE_PX, NetworkInput, Traces

CELL_PX = 4
NOTHING = -12.0  # the logit of what was skipped
_TILE_PX, _OVERLAP_PX = 512, 64
_FLAT = 2  # grey levels; a tile with no more range than this holds neither print nor grain


def logits(traces: Traces, model: Path | None = None) -> Array:
    """For each cell of CELL_PX. Tiles fade into each other, so no seam shows."""
    page, (height, width) = NetworkInput(traces), traces.luminance.shape
    rows, columns = _spans(height), _spans(width)
    shape = rows[-1][1] // CELL_PX, columns[-1][1] // CELL_PX
    total, weight = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for tile in (Rect(left, top, right, bottom) for top, bottom in rows for left, right in columns):
        cells = tile.scaled(1 / CELL_PX)
        fade = np.outer(_fade(cells.height), _fade(cells.width))
        weight[cells.window] += fade
        if np.ptp(traces.luminance[tile.window]) <= _FLAT:
            total[cells.window] += fade * NOTHING
            continue
        inputs = {name: array[None] for name, array in page.window(tile).items()}
        answer = runner.run_named(model or Network.FORGERY, inputs)[0, 0]
        total[cells.window] += fade * cv2.resize(answer, (cells.width, cells.height))
    return (total / weight)[: -(-height // CELL_PX), : -(-width // CELL_PX)]


def per_pixel(cells: Array, shape: tuple[int, ...]) -> Array:
    return cv2.resize(cells, None, fx=CELL_PX, fy=CELL_PX)[: shape[0], : shape[1]]


def _spans(length: int) -> list[tuple[int, int]]:
    """Of equal size, so that no tile at the edge is too small to give its print a context."""
    count = max(-(-(length - _OVERLAP_PX) // (_TILE_PX - _OVERLAP_PX)), 1)
    step = max(-(-(length - _OVERLAP_PX) // (count * NETWORK_STRIDE_PX)), 0) * NETWORK_STRIDE_PX
    starts = [n * step for n in range(count) if n == 0 or n * step + _OVERLAP_PX < length]
    return [(start, start + step + _OVERLAP_PX) for start in starts]


def _fade(cells: int) -> Array:
    from_edge = np.minimum(np.arange(cells), np.arange(cells)[::-1]) + 0.5
    return np.asarray(np.minimum(from_edge * CELL_PX / _OVERLAP_PX, 1) ** 2, np.float32)
