"""Training tiles, made without end by other processes, and random crops of the latest ones."""

import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Event, Thread

import cv2
import numpy as np
import torch
from torch import Tensor

from scanproof.networks.pair_format import CELL_PX, Evidence, pair_input
from scanproof.pixels import Array
from scanproof.training.fitting import DEVICE
from scanproof.training.pair import material, real_tiles
from scanproof.training.pair.labels import TILE_PX, Tile
from scanproof.training.pair.material import Source
from scanproof.training.pair.simulated_tiles import simulated_tile

CROP_PX = 128
_SIMULATED_A_LOT = 28  # with 6 averaged, 3 rendered and 3 captured tiles on average


class TilePool:
    """The oldest tiles give way to new ones."""

    def __init__(self, size: int) -> None:
        side = TILE_PX // CELL_PX
        self._images = torch.zeros(size, 3, TILE_PX, TILE_PX, dtype=torch.uint8, device=DEVICE)
        self._labels = self._images.new_zeros(size, len(Evidence), side, side)
        self.added = 0

    def add(self, images: Array, labels: Array) -> None:
        places = torch.arange(self.added, self.added + len(images)) % len(self._images)
        self._images[places] = torch.from_numpy(images).to(DEVICE)
        self._labels[places] = torch.from_numpy(labels).to(DEVICE)
        self.added += len(images)

    def crops(self, count: int) -> tuple[Tensor, Tensor]:
        """Inputs and labels. Blank paper teaches little, so most blank crops are passed over."""
        tried, side = 3 * count // 2, CROP_PX // CELL_PX
        tiles = torch.randint(min(self.added, len(self._images)), (tried,), device=DEVICE)
        rows, columns = torch.randint(TILE_PX // CELL_PX - side + 1, (2, tried), device=DEVICE)
        windows = self._images.unfold(2, CROP_PX, CELL_PX).unfold(3, CROP_PX, CELL_PX)
        images = windows[tiles, :, rows, columns]
        labels = self._labels.unfold(2, side, 1).unfold(3, side, 1)[tiles, :, rows, columns]
        life = images[:, :2, ::4, ::4].float().std((2, 3)).amax(1).clamp(4, 14)
        kept = (life * torch.rand_like(life)).topk(count, sorted=False).indices
        return images[kept], labels[kept]


@contextmanager
def filled_pool(size: int, folder: Path, seed: int, first: int) -> Iterator[TilePool]:
    """Waits for the `first` tiles, and goes on filling in the background."""
    pool, has_ended = TilePool(size), Event()
    jobs = max(multiprocessing.cpu_count() - 1, 1)
    with multiprocessing.get_context("spawn").Pool(jobs, cv2.setNumThreads, (1,)) as processes:
        lots = processes.imap_unordered(partial(_lot, folder, seed), range(100_000))
        while pool.added < first:
            pool.add(*next(lots))

        def fill() -> None:
            while not has_ended.is_set():
                pool.add(*next(lots))

        (filler := Thread(target=fill)).start()
        try:
            yield pool
        finally:
            has_ended.set()
            filler.join()


def stacked(tiles: list[Tile]) -> tuple[Array, Array]:
    images = [pair_input(tile.original, tile.scan, tile.stand_in) for tile in tiles]
    return np.stack(images), np.stack([tile.labels for tile in tiles])


def _lot(folder: Path, seed: int, number: int) -> tuple[Array, Array]:
    rng = np.random.default_rng([seed, number])
    tiles = [simulated_tile(rng, folder) for _ in range(_SIMULATED_A_LOT)]
    for source in (Source.AVERAGED, Source.CAPTURED)[: 1 + number % 2]:
        if images := material.sample(folder, source, rng):
            tiles += real_tiles.captured_tiles(rng, *images)
    if images := material.sample(folder, Source.RENDERED, rng):
        tiles += real_tiles.rendered_tiles(rng, folder, *images)
    return stacked(tiles)
