"""Training tiles on disk, made once and in parallel. An interrupted run keeps what it finished."""

import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from scanproof.documents.source import Page
from scanproof.outputs import replacing
from scanproof.training.captured_tiles import captured_tiles, training_pairs
from scanproof.training.labels import Tile
from scanproof.training.simulated_tiles import simulated_tile
from scanproof.workers import Workers

log = logging.getLogger(__name__)
_TILES_A_FILE = 250
_PARTS = ("original", "scan", "labels")


def prepare(folder: Path, simulated: int, captures: Path | None, seed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with Workers() as workers:
        making = [
            workers.submit(
                save_simulated, folder, number, min(simulated - start, _TILES_A_FILE), seed
            )
            for number, start in enumerate(range(0, simulated, _TILES_A_FILE))
        ]
        making += [
            workers.submit(save_captured, folder, number, pair, seed)
            for number, pair in enumerate(training_pairs(captures) if captures else [])
        ]
        for done, future in enumerate(making, 1):
            future.result()
            log.info("tiles: %d of %d files", done, len(making))


def load(folder: Path) -> list[Tile]:
    tiles: list[Tile] = []
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as arrays:
            tiles += map(Tile, *arrays.values())
    return tiles


def save_simulated(folder: Path, number: int, count: int, seed: int) -> None:
    rngs = (np.random.default_rng([seed, number, index]) for index in range(count))
    _save(map(simulated_tile, rngs), folder / f"simulated-{number:03}.npz")


def save_captured(folder: Path, number: int, pair: tuple[Page, Page], seed: int) -> None:
    tiles = captured_tiles(*pair, np.random.default_rng([seed, number]))
    _save(tiles, folder / f"captured-{number:03}.npz")


def _save(tiles: Iterable[Tile], path: Path) -> None:
    if not path.exists() and (made := list(tiles)):
        with replacing(path) as temporary, temporary.open("wb") as file:
            np.savez(file, *(np.stack([getattr(tile, part) for tile in made]) for part in _PARTS))
