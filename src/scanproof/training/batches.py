"""Random batches, cut from tiles."""

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.networks.pair_format import BLOCK_PX, CELL_PX, Evidence, channels, pair_channels
from scanproof.pixels import Array, Grey
from scanproof.training.labels import EITHER, NO, YES, Tile

_CROP_PX = 160
_BORDERLINE = 0.6


def pair_batch(rng: Generator, tiles: list[Tile], size: int) -> tuple[Array, Array, Array]:
    """Inputs, targets, and the weight of each target."""
    crops = [_lively_crop(rng, tiles) for _ in range(size)]
    labels = np.stack([crop.labels for crop in crops])
    targets, weights = (labels == YES).astype(np.float32), (labels != EITHER).astype(np.float32)
    # Print that is hard to read has to lean to illegible, or nothing would be said of its edits.
    borderline = labels[:, Evidence.ILLEGIBLE] == EITHER
    targets[:, Evidence.ILLEGIBLE][borderline] = _BORDERLINE
    weights[:, Evidence.ILLEGIBLE][borderline] = 0.5
    for weight, label in zip(weights, labels, strict=True):
        # A missed full stop is as bad as a missed word, though it covers fewer cells.
        edited = label[Evidence.DIFFERS] == YES
        nearby = cv2.boxFilter(edited.astype(np.float32), -1, (9, 9), normalize=False)
        weight[Evidence.DIFFERS][edited] = np.clip(24 / nearby[edited], 0.4, 4)
    weights[..., [0, -1], :] = weights[..., [0, -1]] = 0  # letters at the edge are cut
    inputs = np.stack([pair_channels(crop.original, crop.scan) for crop in crops])
    return inputs, targets, weights


def block_batch(rng: Generator, tiles: list[Tile], size: int) -> Array:
    """Blocks as [anchor, its genuine scan, anchor, its tampered scan], `size` of each.

    The loss has one term for each pair, so the two pairs need not share their anchor.
    """
    genuine: list[Tile] = []
    tampered: list[Tile] = []
    while min(len(genuine), len(tampered)) < size:
        crop = _crop(rng, tiles, BLOCK_PX)
        changes = crop.labels[[Evidence.DIFFERS, Evidence.PEN, Evidence.ILLEGIBLE]]
        if (changes[:2, 1:-1, 1:-1] == YES).any():
            tampered.append(crop)
        elif (changes == NO).all() and crop.original.min() < 200:
            genuine.append(crop)
    return np.stack(
        [
            channels(getattr(crop, part))
            for crops in (genuine, tampered)
            for part in ("original", "scan")
            for crop in crops[:size]
        ]
    )


def _lively_crop(rng: Generator, tiles: list[Tile]) -> Tile:
    """Blank paper teaches little, so most blank crops are drawn again."""
    while True:
        crop = _crop(rng, tiles, _CROP_PX)
        if rng.random() < 0.15 + cv2.meanStdDev(crop.scan)[1].item() / 25:
            return _varied(rng, crop)


def _crop(rng: Generator, tiles: list[Tile], side_px: int) -> Tile:
    tile = tiles[rng.integers(len(tiles))]
    side = side_px // CELL_PX
    row, column = rng.integers(tile.labels.shape[1] - side + 1, size=2)
    y, x = row * CELL_PX, column * CELL_PX
    window = np.s_[y : y + side_px, x : x + side_px]
    cells = tile.labels[:, row : row + side, column : column + side]
    return Tile(tile.original[window], tile.scan[window], cells)


def _varied(rng: Generator, tile: Tile) -> Tile:
    parts = [tile.original, tile.scan, tile.labels]
    if rng.random() < 0.3:
        parts = [part[..., ::-1] for part in parts]
    if rng.random() < 0.1:
        turns = int(rng.integers(1, 4))
        parts = [np.rot90(part, turns, (-2, -1)) for part in parts]
    original, scan, labels = map(np.ascontiguousarray, parts)
    if rng.random() < 0.14:  # few tiles are soft yet legible, and that is where edits get lost
        scan = cv2.GaussianBlur(scan, (0, 0), rng.uniform(0.8, 1.7))
    return Tile(_toned(rng, original, 0.15), _toned(rng, scan, 0.2), labels)


def _toned(rng: Generator, image: Grey, amount: float) -> Grey:
    curve = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, amount))
    black = rng.uniform(0, amount) * rng.integers(2)
    return cv2.LUT(image, (255.4 * (black + (1 - black) * curve)).astype(np.uint8))
