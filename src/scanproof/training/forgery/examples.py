"""Pages with known edits, and the batches of windows that are cut from them."""

import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from scanproof.documents.jpeg import BLOCK_PX, read_quantised
from scanproof.layout.glyphs import components
from scanproof.pixels import Array, Mask, Picture, Rect
from scanproof.simulation import typefaces
from scanproof.simulation.fields import pick
from scanproof.simulation.forgeries import Forger, Forgery, Material
from scanproof.simulation.saving import Jpeg, Saved, as_delivered, passed_on, saved, straightened
from scanproof.simulation.sheets import readjusted
from scanproof.tampering.traces import NETWORK_STRIDE_PX, NetworkInput, Traces

_LARGEST_SIDE_PX = 1024
_WORDS_AN_EDIT = 7  # denser edits would blur the page's own histograms
_KINDS = (*Forgery, Forgery.COPY_MOVE, Forgery.SPLICE, Forgery.SPLICE, Forgery.RETYPE)
_UNTOUCHED, _SAVED_AGAIN = 0.18, 0.1  # the shares of pages without an edit
_PAGES_IN_USE = 400
_WINDOWS = ((128, 192), (160, 256), (192, 320))  # height and width
_PIXELS_A_BATCH = 16 * 160 * 256


@dataclass(frozen=True)
class Example:
    page: NetworkInput
    edited: Mask
    edits: list[Rect]

    @classmethod
    def of(cls, traces: Traces, edited: Mask) -> "Example":
        return cls(NetworkInput(traces), edited, components(edited))


def traces_of(page: Saved) -> Traces:
    if page.jpeg is None:
        return Traces.of(page.picture, None)
    with tempfile.TemporaryDirectory() as folder:  # jpeglib reads files only
        path = Path(folder, "page.jpg")
        path.write_bytes(page.jpeg)
        return Traces.of(page.picture, read_quantised(path))


class SimulatedExamples:
    """An endless series of forged and genuine pages. A number always gives the same page."""

    def __init__(self, simulated: Sequence[Path], real: Sequence[Path], seed: int) -> None:
        self._simulated, self._real, self._seed = simulated, real, seed
        self._fonts = typefaces.typing_fonts()
        self._donor = lru_cache(64)(self._donor_page)

    def page(self, number: int, kinds: Sequence[Forgery] = _KINDS) -> Saved:
        rng = np.random.default_rng([self._seed, number])
        if rng.random() < _UNTOUCHED:
            return self._untouched(rng)
        page = Material(self._delivered(rng))
        forger = Forger(page, self._donor(number // 8 + int(rng.integers(50))), self._fonts, rng)
        wanted = (
            min(len(page.words) // _WORDS_AN_EDIT + 1, 24) if rng.random() > _SAVED_AGAIN else 0
        )
        for _ in range(3 * wanted):
            if wanted and forger.forge(pick(rng, kinds)):
                wanted -= 1
        return passed_on(forger.picture, forger.edited, rng)

    def __call__(self, number: int) -> Example:
        page = self.page(number)
        return Example.of(traces_of(page), page.edited)

    def _donor_page(self, number: int) -> Material:
        return Material(self._delivered(np.random.default_rng([self._seed, number, 1])))

    def _untouched(self, rng: Generator) -> Saved:
        """As the device wrote it. Saving a real file with its own table changes next to nothing."""
        if self._real and rng.random() < 0.4:
            with Image.open(pick(rng, self._real)) as image:
                save = Jpeg(table=tuple(image.quantization[0]))  # type: ignore[attr-defined]
                capture = _cropped(np.asarray(image), rng, _LARGEST_SIDE_PX)
        else:
            capture, save = self._capture(self._sheet(rng), rng), Jpeg.random(rng, 50, 95)
        return saved(capture, np.zeros(capture.shape[:2], np.uint8), [save])

    def _delivered(self, rng: Generator) -> Picture:
        if self._real and rng.random() < 0.14:  # with the history that it really has
            return self._real_page(rng, _LARGEST_SIDE_PX)
        return as_delivered(self._capture(self._sheet(rng), rng), rng)

    def _sheet(self, rng: Generator) -> Picture:
        if self._real and rng.random() < 0.37:
            page = self._real_page(rng, 1300)
            return cv2.cvtColor(page, cv2.COLOR_GRAY2RGB) if page.ndim == 2 else page
        return np.asarray(np.load(pick(rng, self._simulated)))

    def _real_page(self, rng: Generator, side: int) -> Picture:
        with Image.open(pick(rng, self._real)) as image:
            return _cropped(np.asarray(image), rng, side)

    def _capture(self, sheet: Picture, rng: Generator) -> Picture:
        capture = _cropped(readjusted(sheet, rng), rng, _LARGEST_SIDE_PX)
        capture = np.rot90(capture).copy() if rng.random() < 0.05 else capture
        return straightened(capture, rng) if rng.random() < 0.15 else capture


class Batches:
    """Each page is cut up many times while it is among the newest, since making it costs most."""

    def __init__(
        self, example: Callable[[int], Example], pages_a_step: float, count: int = sys.maxsize
    ) -> None:
        self._example = lru_cache(_PAGES_IN_USE + _PAGES_IN_USE // 4)(example)
        self._count = count
        self._pages_a_step = pages_a_step

    def __call__(self, step: int, rng: Generator) -> tuple[dict[str, Array], Array]:
        first = int(step * self._pages_a_step)
        in_use = min(_PAGES_IN_USE, 16 + 4 * step)
        height, width = pick(rng, _WINDOWS)
        pages = first + rng.integers(in_use, size=_PIXELS_A_BATCH // (height * width))
        cuts = [
            _window(self._example(int(page) % self._count), height, width, rng) for page in pages
        ]
        inputs = {name: _stacked([cut[name] for cut, _ in cuts]) for name in cuts[0][0]}
        return inputs, np.stack([edited for _, edited in cuts])[:, None]


def _stacked(arrays: list[Array]) -> Array:
    if arrays[0].ndim != 3:
        return np.stack(arrays)
    return np.stack([array.transpose(1, 2, 0) for array in arrays]).transpose(0, 3, 1, 2)


def _window(
    example: Example, height: int, width: int, rng: Generator
) -> tuple[dict[str, Array], Array]:
    size = np.array([width, height])
    # Tiles reach past the page's edge, and edges have shadows and trimmed corners.
    room = np.maximum(example.edited.shape[::-1] - size + NETWORK_STRIDE_PX, 0)
    corner = (rng.uniform(-0.06, 1.06, 2) * room).clip(0, room)
    if example.edits and rng.random() < 0.6:
        corner = (pick(rng, example.edits).centre - rng.uniform(0.1, 0.9, 2) * size).clip(0, room)
    left, top = corner // BLOCK_PX * BLOCK_PX
    box = Rect.sized(left, top, width, height)
    edited = example.edited[box.window]
    missing = [(0, height - edited.shape[0]), (0, width - edited.shape[1])]
    return example.page.window(box), np.pad(edited, missing, "symmetric").astype(np.float32)


def _cropped(picture: Picture, rng: Generator, side: int) -> Picture:
    """On the JPEG grid, colour included."""
    room = np.maximum(np.subtract(picture.shape[1::-1], side), 0)
    x, y = ((rng.uniform(-0.15, 1.15, 2) * room).clip(0, room) // 16 * 16).astype(int)
    return np.ascontiguousarray(picture[y : y + side + 15, x : x + side + 15])
