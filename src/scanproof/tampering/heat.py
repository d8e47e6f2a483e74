"""The forgery network on a page, in overlapping tiles on the JPEG grid."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from scanproof.networks import runner
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Mask, Rect
from scanproof.tampering import screening
from scanproof.tampering.outcomes import AS_SHIPPED, Engine
from scanproof.tampering.traces import NETWORK_STRIDE_PX, NetworkInput, Traces

CELL_PX = 4
_TILE_PX, _OVERLAP_PX = 512, 64
_UNCONFIRMED = -2.0  # the highest logit of what only the screening network saw


def logits(traces: Traces, engine: Engine = AS_SHIPPED, desk: Mask | None = None) -> Array:
    """For each cell of CELL_PX of the whole page, but for the `desk`, a mask of any size."""
    page = NetworkInput(traces, desk)
    rows, columns = _spans(page.box.height), _spans(page.box.width)
    tiles = [Rect(left, top, right, bottom) for top, bottom in rows for left, right in columns]
    cells = np.full((rows[-1][1] // CELL_PX, columns[-1][1] // CELL_PX), screening.NOTHING, "f4")
    return _answered(page, [tile for tile in tiles if not page.is_bare(tile)], engine, cells)


def screened_logits(
    traces: Traces,
    engine: Engine = AS_SHIPPED,
    desk: Mask | None = None,
    wanted: Sequence[Rect] = (),
) -> Array:
    """As `logits`, but the forgery network sees only `wanted` and what the screening proposes."""
    if engine.model:  # the screening network knows only what the shipped one finds
        return logits(traces, engine, desk)
    page = NetworkInput(traces, desk)
    glanced, zoom = screening.glance(page, engine.threads), screening.CELL_PX // CELL_PX
    cells = cv2.resize(np.minimum(glanced, _UNCONFIRMED), None, fx=zoom, fy=zoom)
    return _answered(page, screening.windows(glanced, wanted), engine, cells)


def _answered(page: NetworkInput, tiles: Sequence[Rect], engine: Engine, cells: Array) -> Array:
    """`cells` with the network's answers in the tiles, which fade into each other."""

    def answer(tile: Rect) -> Array:
        inputs = {name: array[None] for name, array in page.window(tile).items()}
        output: Array = runner.run_named(engine.model or Network.FORGERY, inputs)[0, 0]
        return np.asarray(cv2.resize(output, (tile.width // CELL_PX, tile.height // CELL_PX)))

    total, weight = np.zeros((2, *cells.shape), np.float32)
    with ThreadPoolExecutor(engine.threads) as threads:
        for tile, own in zip(tiles, threads.map(answer, tiles), strict=True):
            window, fade = tile.scaled(1 / CELL_PX).window, np.outer(*map(_fade, own.shape))
            weight[window] += fade
            total[window] += fade * own
    np.divide(total, weight, out=cells, where=weight > 0)
    return cells[: -(-page.box.height // CELL_PX), : -(-page.box.width // CELL_PX)]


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
