"""Training tiles from real captures. The original is edited, so the difference is known."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.comparison.alignment import align
from scanproof.comparison.original import Original
from scanproof.comparison.overlay import MAP_PX, overlay
from scanproof.comparison.warp import Scan
from scanproof.documents import reading
from scanproof.documents.source import Page, Source
from scanproof.layout.glyphs import components
from scanproof.layout.ink import ink_mask, resized, square
from scanproof.networks.pair_format import Evidence
from scanproof.pixels import Array, Grey, Rect
from scanproof.simulation.edits import Retoucher
from scanproof.simulation.fields import pick
from scanproof.simulation.specimens import Edit
from scanproof.training import labels as labelling
from scanproof.training.indexes import training_rows
from scanproof.training.labels import Tile
from scanproof.training.simulated_tiles import TILE_PX

_TILES_A_CAPTURE = 70
_MOST_DOUBTFUL = 0.04  # of a tile; with more, its blank parts may be out of place too
_ALIGNED = 0.5  # correlation over a word; below it, alignment failed or nothing can be read


def training_pairs(index: Path) -> list[tuple[Page, Page]]:
    """Original and capture for each row of the table that is meant for training and unchanged."""
    rows = training_rows(index, ("file", "page", "original", "original_page", "verdict"))

    def page(name: str, number: str) -> Page:
        return Page(Source(name, index.parent / name), int(number) - 1)

    return [
        (page(row["original"], row["original_page"]), page(row["file"], row["page"]))
        for row in rows
        if row["verdict"] == "match"
    ]


def captured_tiles(original_page: Page, capture: Page, rng: Generator) -> Iterator[Tile]:
    original, scan = Original(original_page), Scan(reading.render(capture))
    if not (alignment := align(original, scan)):
        return
    pair = overlay(original.image, scan, alignment)
    # Originals also arrive as 300 dpi images, whose letters are a little lighter.
    finer = resized(reading.render(original_page, pixels=original.image.size * 9 // 4), 2 / 3)
    other = pair.original.copy()
    other[pair.page.window] = cv2.resize(finer, original.image.shape[::-1])
    versions = [(image, Retoucher(image)) for image in (pair.original, other)]
    doubtful = _doubtful(pair.original, pair.scan)
    rows, columns = np.nonzero(pair.sheet)
    for _ in range(_TILES_A_CAPTURE):
        image, retoucher = pick(rng, versions)
        cell = rng.integers(len(rows))
        x, y = columns[cell] * MAP_PX, rows[cell] * MAP_PX
        if rng.random() < 0.85:
            x, y = pick(rng, retoucher.glyphs).centre + rng.uniform(-100, 100, 2)
        corner = np.clip(
            (x - TILE_PX // 2, y - TILE_PX // 2), 0, np.subtract(image.shape[::-1], TILE_PX)
        )
        box = Rect.sized(corner[0], corner[1], TILE_PX, TILE_PX)
        if doubtful[box.window].mean() < _MOST_DOUBTFUL:
            yield _edited_tile(image, pair.scan, retoucher, doubtful, box, rng)


def _edited_tile(
    original: Grey, scan: Grey, retoucher: Retoucher, doubtful: Array, box: Rect, rng: Generator
) -> Tile:
    edited, edits = original.copy(), []
    rate = pick(rng, [0.03, 0.08, 0.15])
    for glyph in retoucher.glyphs:
        if glyph.within(box.grown(-12)) == glyph and rng.random() < rate * (1 + (glyph.height < 8)):
            kind = pick(rng, ["replace", "replace", "replace", "remove", "add", "add"])
            if edit := retoucher.edit(edited, glyph, "remove" if glyph.height < 8 else kind, rng):
                # Seen from the edited original, the capture holds the change.
                before, after = (
                    b and b.shifted(-box.left, -box.top) for b in (edit.after, edit.before)
                )
                edits.append(Edit(before, after))
    labels = labelling.blank_labels((TILE_PX, TILE_PX))
    labelling.label_edits(labels, edited[box.window], original[box.window], edits)
    labels[Evidence.ILLEGIBLE][doubtful[box.window]] = labelling.EITHER
    differs = labels[Evidence.DIFFERS]
    differs[doubtful[box.window]] = labelling.EITHER
    return Tile(edited[box.window].copy(), scan[box.window].copy(), labelling.to_cells(labels))


def _doubtful(original: Grey, scan: Grey) -> Array:
    """Where the capture does not show the original's words well enough to vouch for a label."""
    doubtful = np.zeros(original.shape, bool)
    for word in components(cv2.dilate(ink_mask(original), square(5))):
        if word.height < 80:
            clean, seen = (cv2.GaussianBlur(i[word.window], (0, 0), 0.8) for i in (original, scan))
            if cv2.matchTemplate(clean, seen, cv2.TM_CCOEFF_NORMED).item() < _ALIGNED:
                doubtful[word.grown(4).window] = True
    return doubtful
