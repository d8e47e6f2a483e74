"""The forgery network over a whole page, in overlapping tiles on the JPEG grid."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from scanproof.networks import runner
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Mask, Rect
from scanproof.tampering.outcomes import AS_SHIPPED, Engine
from scanproof.tampering.traces import NETWORK_STRIDE_PX, NetworkInput, Traces

CELL_PX = 4
NOTHING = -12.0  # the logit of what was skipped
_TILE_PX, _OVERLAP_PX = 512, 64
_FLAT = 2  # grey levels; a tile with no more range than this holds neither print nor grain


def logits(traces: Traces, engine: Engine = AS_SHIPPED, desk: Mask | None = None) -> Array:
    """For each cell of CELL_PX. Tiles fade into each other, so no seam shows.

    Tiles that lie wholly on `desk`, which is a mask of any size, are skipped.
    """

    def answer(tile: Rect) -> Array:
        cells = tile.scaled(1 / CELL_PX)
        is_desk = desk is not None and desk[tile.scaled(len(desk) / height).grown(1).window].all()
        if is_desk or np.ptp(traces.luminance[tile.window]) <= _FLAT:
            return np.array(NOTHING, np.float32)
        inputs = {name: array[None] for name, array in page.window(tile).items()}
        output: Array = runner.run_named(engine.model or Network.FORGERY, inputs)[0, 0]
        return np.asarray(cv2.resize(output, (cells.width, cells.height)))

    page, (height, width) = NetworkInput(traces), traces.luminance.shape
    rows, columns = _spans(height), _spans(width)
    tiles = [Rect(left, top, right, bottom) for top, bottom in rows for left, right in columns]
    shape = rows[-1][1] // CELL_PX, columns[-1][1] // CELL_PX
    total, weight = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    with ThreadPoolExecutor(engine.threads) as threads:
        for tile, own in zip(tiles, threads.map(answer, tiles), strict=True):
            cells = tile.scaled(1 / CELL_PX)
            fade = np.outer(_fade(cells.height), _fade(cells.width))
            weight[cells.window] += fade
            total[cells.window] += fade * own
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
