"""Where the forgery network should look, from a cheap network's glance at the whole page."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from scanproof.documents.jpeg import BLOCK_PX
from scanproof.networks import runner
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Rect
from scanproof.tampering.traces import NETWORK_STRIDE_PX, NetworkInput

CELL_PX = 16
NOTHING = -12.0  # the logit of what was skipped
_TILE_PX, _RIM_PX = 768, 32
_WINDOW_WIDTH, _WINDOW_HEIGHT = 256, 192
_CONTEXT_PX = 32  # a window says too little about what lies nearer to its edge
_FEWEST_WINDOWS, _MOST_WINDOWS = 3, 16
_WORTH_A_LOOK = -2.0  # logit


def glance(page: NetworkInput, threads: int) -> Array:
    """A logit for each cell of CELL_PX."""

    def answer(tile: Rect) -> Array:
        if page.is_bare(tile):
            return np.array(NOTHING)
        seen = tile.grown(_RIM_PX).within(whole)
        inputs = {name: array[None] for name, array in page.glance(seen).items()}
        output: Array = runner.run_named(Network.SCREENING, inputs)[0, 0]
        return output[tile.shifted(-seen.left, -seen.top).scaled(1 / CELL_PX).window]

    whole = page.box.snapped(NETWORK_STRIDE_PX)
    tiles = [
        Rect.sized(left, top, _TILE_PX, _TILE_PX).within(whole)
        for top in range(0, whole.height, _TILE_PX)
        for left in range(0, whole.width, _TILE_PX)
    ]
    cells = np.empty((whole.height // CELL_PX, whole.width // CELL_PX), np.float32)
    with ThreadPoolExecutor(threads) as pool:
        for tile, own in zip(tiles, pool.map(answer, tiles), strict=True):
            cells[tile.scaled(1 / CELL_PX).window] = own
    return cells


def windows(glanced: Array, wanted: Sequence[Rect]) -> list[Rect]:
    """Around each of `wanted`, and then around the most suspect cells."""
    whole, left_over = Rect.of(glanced).scaled(CELL_PX), glanced.copy()
    chosen: list[Rect] = []

    def look_at(x: float, y: float) -> None:
        size = np.minimum((_WINDOW_WIDTH, _WINDOW_HEIGHT), whole[2:])
        corner = np.clip((x, y) - size / 2, 0, whole[2:] - size) // BLOCK_PX * BLOCK_PX
        chosen.append(window := Rect.sized(*corner, *size))
        inner = window.grown(-_CONTEXT_PX)
        seen = Rect(*np.where(np.equal(window, whole), window, inner).tolist())
        left_over[seen.snapped(CELL_PX).scaled(1 / CELL_PX).window] = -np.inf

    for x, y in (box.centre for box in wanted):
        if (
            len(chosen) < _MOST_WINDOWS
            and left_over[int(y) // CELL_PX, int(x) // CELL_PX] > -np.inf
        ):
            look_at(x, y)
    for count in range(_MOST_WINDOWS):
        _, highest, _, (column, row) = cv2.minMaxLoc(left_over)
        if highest <= (NOTHING if count < _FEWEST_WINDOWS else _WORTH_A_LOOK):
            break
        look_at((column + 0.5) * CELL_PX, (row + 0.5) * CELL_PX)
    return chosen
