"""Fills the folder of `material` from real captures, real scans and born-digital PDFs."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from scanproof.comparison.original import Original
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.documents.source import Source as File
from scanproof.layout.glyphs import components
from scanproof.layout.ink import ink_mask, square
from scanproof.pixels import WORKING_DPI, Grey, Mask, Rect
from scanproof.registration.alignment import align
from scanproof.registration.overlay import MAP_PX, overlay
from scanproof.registration.warp import Scan
from scanproof.simulation import SHEET_DPI
from scanproof.simulation.unembedded import random_page
from scanproof.training.indexes import training_rows
from scanproof.training.pair import glyph_means, material
from scanproof.training.pair.material import Source, Zone
from scanproof.workers import Workers

_ALIGNED = 0.5  # correlation over a word; below it, alignment failed or nothing can be read
_UNEMBEDDED_PAGES, _PAGES_A_DOCUMENT = 40, 4
_RENDERERS = (
    "pdftoppm -gray -cropbox -singlefile -r {dpi} -f {page} -l {page} {pdf} {folder}/page",
    "gs -q -sDEVICE=pgmraw -r{dpi} -dUseCropBox -dTextAlphaBits=4 -dGraphicsAlphaBits=4"
    " -dFirstPage={page} -dLastPage={page} -o{folder}/page.pgm {pdf}",
)


def gather(
    folder: Path, captures: Path | None, scans: Sequence[Path], documents: Sequence[Path], seed: int
) -> None:
    """`captures` and `scans` are tables. PDFs are drawn by Poppler and Ghostscript."""
    columns = ("file", "page", "original", "original_page", "verdict")
    rng = np.random.default_rng(seed)
    with Workers() as workers, TemporaryDirectory() as scratch:
        pages = _pages_to_render(documents, Path(scratch), rng)
        tasks = [workers.submit(save_rendered, folder, *page) for page in enumerate(pages)]
        for number, row in enumerate(training_rows(captures, columns) if captures else []):
            if captures and row["verdict"] == "match":
                original = _page(captures.parent / row["original"], row["original_page"])
                capture = _page(captures.parent / row["file"], row["page"])
                tasks.append(workers.submit(save_captured, folder, number, original, capture))
        rows = [(index, row) for index in scans for row in training_rows(index, ("file",))]
        for number, (index, row) in enumerate(rows):
            boxes = [Rect.sized(*box) for box in json.loads(row.get("signatures") or "[]")]
            page = _page(index.parent / row["file"], 1)
            tasks.append(workers.submit(save_averaged, folder, number, page, boxes))
        for task in tasks:
            task.result()


def save_averaged(folder: Path, number: int, scan: Page, signatures: list[Rect]) -> None:
    glyph_means.prepare(reading.render(scan), signatures, folder, str(number))


def save_captured(folder: Path, number: int, original_page: Page, capture: Page) -> None:
    original, scan = Original(original_page), Scan(reading.render(capture))
    if alignment := align(original, scan):
        pair = overlay(original, scan, alignment)
        off_sheet = ~pair.sheet.repeat(MAP_PX, 0).repeat(MAP_PX, 1)
        zones = (_misplaced(pair.original, pair.scan) | off_sheet) * np.uint8(Zone.DOUBTFUL)
        images = (image[pair.page.window] for image in (pair.original, pair.scan, zones))
        material.save(folder, Source.CAPTURED, str(number), *images)


def save_rendered(folder: Path, number: int, page: Page) -> None:
    with TemporaryDirectory() as scratch:
        blanks = {"dpi": SHEET_DPI, "page": page.index + 1, "pdf": page.source.path}
        words = _RENDERERS[number % len(_RENDERERS)].split()
        command = [word.format(**blanks, folder=scratch) for word in words]
        subprocess.run(command, check=True, capture_output=True)
        printed = np.array(Image.open(Path(scratch, "page.pgm")))
    original = reading.render(page, pixels=round(printed.size * (WORKING_DPI / SHEET_DPI) ** 2))
    zones = np.zeros_like(original)
    for character in reading.characters(page):
        if character.substituted_font:
            zones[Rect.of(zones).part(character.box).grown(8).window] = Zone.STAND_IN
    material.save(folder, Source.RENDERED, str(number), original, printed, zones)


def _page(path: Path, number: int | str) -> Page:
    return Page(File(path.name, path.absolute()), int(number) - 1)


def _pages_to_render(documents: Sequence[Path], scratch: Path, rng: Generator) -> list[Page]:
    pages = []
    for path in documents:
        count = reading.open_document(_page(path, 1).source, scratch).page_count
        pages += [_page(path, n + 1) for n in rng.permutation(count)[:_PAGES_A_DOCUMENT]]
    for number in range(_UNEMBEDDED_PAGES if documents else 0):
        (path := scratch / f"{number}.pdf").write_bytes(random_page(rng))
        pages.append(_page(path, 1))
    return pages


def _misplaced(original: Grey, scan: Grey) -> Mask:
    """Where the capture does not show the original's words well enough to vouch for a label."""
    doubtful = np.zeros(original.shape, bool)
    for word in components(cv2.dilate(ink_mask(original), square(5))):
        if word.height < 80:
            clean, seen = (cv2.GaussianBlur(i[word.window], (0, 0), 0.8) for i in (original, scan))
            if cv2.matchTemplate(clean, seen, cv2.TM_CCOEFF_NORMED).item() < _ALIGNED:
                doubtful[word.grown(4).window] = True
    return doubtful
