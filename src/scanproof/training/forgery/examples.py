"""The tiles and the crops of text that are cut from pages with known edits."""

import tempfile
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.documents.jpeg import BLOCK_PX, read_quantised
from scanproof.layout.glyphs import components
from scanproof.pixels import Array, Mask, Rect
from scanproof.simulation.saving import Saved
from scanproof.tampering.altered_text import crop_around, features
from scanproof.tampering.traces import NETWORK_STRIDE_PX, NetworkInput, Traces
from scanproof.training.forgery.pages import Label, is_edited, lot_of_pages
from scanproof.training.forgery.sources import Sources

TILE_PX = 256
_MOST_TILES, _MOST_PAIRS = 10, 6  # of a page
Rows = list[dict[str, Array]]


def traces_of(page: Saved) -> Traces:
    if page.jpeg is None:
        return Traces.of(page.picture, None)
    with tempfile.TemporaryDirectory() as folder:  # jpeglib reads files only
        path = Path(folder, "page.jpg")
        path.write_bytes(page.jpeg)
        return Traces.of(page.picture, read_quantised(path))


def lot(sources: Sources, seed: int, number: int) -> tuple[dict[str, Array], dict[str, Array]]:
    """The tiles and the crops of a dozen pages. A number always gives the same ones."""
    rng, tiles, crops = np.random.default_rng([seed, number]), [], []
    for page, unsaved in lot_of_pages(sources, rng):
        tiles += tiles_of(traces_of(page), is_edited(page.edited), rng)
        crops += _crops_of(unsaved if unsaved and rng.random() < 0.4 else page, rng)
    return stacked(tiles), stacked(crops)


def stacked(rows: Rows) -> dict[str, Array]:
    return {name: np.stack([row[name] for row in rows]) for name in (rows[0] if rows else ())}


def tiles_of(traces: Traces, edited: Mask, rng: Generator) -> Rows:
    page, edits = NetworkInput(traces), components(edited)
    count = min(round(0.8 * edited.size / TILE_PX**2) + 1, _MOST_TILES)
    # Tiles reach past the page's edge, and edges have shadows and trimmed corners.
    room = np.maximum(np.subtract(edited.shape[::-1], TILE_PX - NETWORK_STRIDE_PX), 0)
    corners = [
        edits[index].centre - rng.uniform(0.1, 0.9, 2) * TILE_PX
        for index in rng.permutation(len(edits))[: (count + 1) // 2]
    ]
    corners += [rng.uniform(-0.06, 1.06, 2) * room for _ in range(count - len(corners))]
    tiles = []
    for corner in corners:
        left, top = corner.clip(0, room) // BLOCK_PX * BLOCK_PX
        box = Rect.sized(left, top, TILE_PX, TILE_PX)
        own = edited[box.window]
        own = np.pad(own, [(0, TILE_PX - side) for side in own.shape], "symmetric")
        tiles.append(page.stored(box) | {"edited": own})
    return tiles


def _crops_of(page: Saved, rng: Generator) -> Rows:
    """Altered and genuine text in turn."""
    picture = page.picture
    grey = picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    altered, genuine = (
        rng.permutation(np.array(components(page.edited == label)))[:_MOST_PAIRS].tolist()
        for label in (Label.PASTED_TEXT, Label.GENUINE_TEXT)
    )
    crops = []
    for pair in zip(altered, genuine, strict=False):
        is_rough = rng.random() < 0.3  # as the box of a detector is
        for box, is_altered in zip(pair, (1, 0), strict=True):
            own = Rect(*(box + is_rough * rng.integers(-3, 4, 4)).tolist())
            crops.append(
                features(crop_around(grey, own)) | {"altered": np.array(is_altered, np.float32)}
            )
    return crops
