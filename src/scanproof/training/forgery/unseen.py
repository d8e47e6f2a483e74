"""Forged and genuine pages that share no page and no font with the networks' training."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from scanproof.documents import reading
from scanproof.documents.source import Page, Source
from scanproof.layout.word_boxes import find_print
from scanproof.outputs import replacing
from scanproof.pixels import Mask, Picture
from scanproof.simulation import SHEET_DPI, typefaces
from scanproof.simulation.fields import pick
from scanproof.simulation.forgeries import Forger, Forgery, Material
from scanproof.simulation.saving import straightened
from scanproof.simulation.sheets import office_scan, readjusted, sheet_of

_FAMILIES = ("LiberationSans-*", "LiberationSerif-*", "LiberationMono-*", "DejaVuSans*")
_HEIGHT_PX, _WIDTH_PX = 1900, 1600  # about a long receipt's area
_FEWEST_WORDS = 80


class UnseenPages:
    """Parts of real PDF pages through simulated printers and devices. They are kept in `folder`."""

    def __init__(self, documents: Sequence[Path], folder: Path, sheets: int, seed: int) -> None:
        self._documents, self._folder, self._sheets, self._seed = documents, folder, sheets, seed
        self._fonts = [style for family in _FAMILIES for style in typefaces.styles(family)]
        self._donor = lru_cache(20)(lambda n: Material(self._sheet(n)))
        folder.mkdir(parents=True, exist_ok=True)

    def capture(self, number: int, rng: Generator) -> Picture:
        """Not compressed yet. A sheet comes round again as from another device."""
        capture = readjusted(self._sheet(number % self._sheets), rng)
        return straightened(capture, rng) if rng.random() < 0.15 else capture

    def office_scan(self, rng: Generator) -> Picture:
        return office_scan(self._print(rng), rng)

    def forged(
        self, picture: Picture, kinds: Sequence[Forgery], rng: Generator
    ) -> tuple[Picture, Mask]:
        """With one edit of each of `kinds` that the page has room for."""
        donor = self._donor(self._sheets + int(rng.integers(16)))
        forger = Forger(Material(picture), donor, self._fonts, rng)
        for kind in kinds:
            any(forger.forge(kind) for _ in range(10))
        return forger.picture, forger.edited

    def _sheet(self, number: int) -> Picture:
        path = self._folder / f"{self._seed}-{number:05}.npy"
        if not path.exists():
            rng = np.random.default_rng([self._seed, number])
            with replacing(path) as temporary, temporary.open("wb") as file:
                np.save(file, sheet_of(self._print(rng), rng))
        return np.asarray(np.load(path))

    def _print(self, rng: Generator) -> Picture:
        for _ in range(100):
            source = Source(str(path := pick(rng, self._documents)), path)
            index = int(rng.integers(reading.open_document(source, self._folder).page_count))
            page = reading.render(Page(source, index), pixels=round(8.5 * 11 * SHEET_DPI**2))
            top, left = rng.integers(
                np.maximum(np.subtract(page.shape, (_HEIGHT_PX, _WIDTH_PX)), 1)
            )
            part = page[top : top + _HEIGHT_PX, left : left + _WIDTH_PX]
            if len(find_print(part).words) >= _FEWEST_WORDS:
                break
        return np.ascontiguousarray(part)
