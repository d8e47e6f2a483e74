"""Training tiles from real pages. One side is edited by program, so the difference is known."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.layout.glyphs import components
from scanproof.layout.ink import ink_mask
from scanproof.pixels import WORKING_DPI, Grey, Rect
from scanproof.simulation import SHEET_DPI
from scanproof.simulation.edits import Retoucher
from scanproof.simulation.fields import pick
from scanproof.simulation.specimens import Edit, Specimen
from scanproof.training.pair import labels as labelling
from scanproof.training.pair.labels import TILE_PX, Tile
from scanproof.training.pair.material import Zone
from scanproof.training.pair.simulated_tiles import captured_specimen

_TILES_A_PAGE = 6  # so that a page is not decoded for one tile alone


def captured_tiles(rng: Generator, original: Grey, scan: Grey, zones: Grey) -> Iterator[Tile]:
    for _ in range(_TILES_A_PAGE):
        box = _inked_square(
            rng, cv2.min(original, 255 - 255 * (zones & Zone.PEN > 0).view(np.uint8))
        )
        clean, seen = (_resized(image[box.window], TILE_PX) for image in (original, scan))
        zone: Grey = cv2.resize(
            zones[box.window], clean.shape, interpolation=cv2.INTER_NEAREST_EXACT
        )
        edited, edits = _retouched(rng, clean, WORKING_DPI)
        labels = labelling.blank_labels(clean.shape)
        # Seen from the edited original, the capture holds the change.
        labelling.label_edits(labels, edited, clean, [Edit(e.after, e.before) for e in edits])
        labelling.label_pen(labels, (zone & Zone.PEN > 0).astype(np.float32))
        labels[:, zone & Zone.DOUBTFUL > 0] = labelling.EITHER
        yield Tile(edited, seen, np.zeros_like(clean), labelling.to_cells(labels))


def rendered_tiles(
    rng: Generator, folder: Path, original: Grey, printed: Grey, zones: Grey
) -> Iterator[Tile]:
    """Another renderer's page goes through the simulated printer and scanner."""
    factor = SHEET_DPI / WORKING_DPI
    for _ in range(_TILES_A_PAGE // 2):
        box = _inked_square(rng, original)
        box = Rect(*(edge // 2 * 2 for edge in box))
        clean = _resized(printed[box.scaled(factor).window], round(TILE_PX * factor))
        edited, edits = _retouched(rng, clean, SHEET_DPI)
        words = components(cv2.dilate(ink_mask(clean), np.ones((3, 9), np.uint8)), 150)
        sizes = [(word, np.clip(1.1 * word.height, 30, 60)) for word in words if word.height < 90]
        tile = captured_specimen(rng, Specimen(clean, edited, edits, sizes), folder, is_whole=True)
        stand_in = _resized(zones[box.window], TILE_PX) > 0
        yield replace(tile, original=_resized(original[box.window], TILE_PX), stand_in=stand_in)


def _inked_square(rng: Generator, page: Grey) -> Rect:
    side = min(int(TILE_PX * rng.uniform(0.85, 1.3)), *page.shape)
    corners = rng.integers(np.subtract(page.shape[::-1], side - 1), size=(pick(rng, [2, 9, 20]), 2))
    boxes = (Rect.sized(x, y, side, side) for x, y in corners)
    return max(boxes, key=lambda box: page[box.window][::4, ::4].std())


def _resized(image: Grey, side_px: int) -> Grey:
    method = cv2.INTER_AREA if len(image) > side_px else cv2.INTER_CUBIC
    return cv2.resize(image, (side_px, side_px), interpolation=method)


def _retouched(rng: Generator, page: Grey, dpi: int) -> tuple[Grey, list[Edit]]:
    retoucher, edited, edits = Retoucher(page, dpi), page.copy(), []
    rate, dot_px = pick(rng, [0.01, 0.04, 0.08]), dpi // 25
    for glyph in retoucher.glyphs:
        if rng.random() < rate:
            kind = pick(rng, ["replace", "replace", "replace", "remove", "add"])
            if edit := retoucher.edit(
                edited, glyph, kind if glyph.height >= dot_px else "remove", rng
            ):
                edits.append(edit)
    return edited, edits
