"""Edits that a forger makes to a scan in an image editor, from one character to a line."""

from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from scanproof.layout.ink import square
from scanproof.layout.word_boxes import find_print
from scanproof.pixels import Array, Mask, Picture, Rect
from scanproof.simulation import typefaces
from scanproof.simulation.fields import blurred, pick

_TYPING_EM_PX = 64
_PURE_WHITE = 250


class Forgery(StrEnum):
    COPY_MOVE = "copy-move"
    SPLICE = "splice"
    RETYPE = "retype"
    ERASE = "erase"
    INPAINT = "inpaint"


class Material:
    """A page, and the pieces of it that can be cut out."""

    def __init__(self, picture: Picture, zoom: int = 1) -> None:
        """Letters under 7 pixels are only found with a `zoom`."""
        self.is_grey = picture.ndim == 2
        self.picture = cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB) if self.is_grey else picture
        grey = cv2.cvtColor(self.picture, cv2.COLOR_RGB2GRAY)
        found = find_print(cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC))
        inner = Rect.of(picture).grown(-12)
        self.ink = np.ascontiguousarray(found.ink[::zoom, ::zoom])
        words = (word.scaled(1 / zoom) for word in found.words)
        self.words = [word for word in words if word.within(inner) == word]

    def tones(self, box: Rect) -> tuple[Array, Array]:
        """The colours of the paper and of the ink."""
        ink, paper = np.percentile(self.picture[box.window].reshape(-1, 3), (4, 75), axis=0)
        return paper, ink

    def piece(self, rng: Generator) -> Rect:
        """A few characters, a word, or a run of words."""
        word = max(pick(rng, self.words), pick(rng, self.words), key=lambda word: word.area)
        chance = rng.random()
        if chance < 0.22:
            gaps = np.flatnonzero(~self.ink[word.window].any(axis=0)).tolist()
            cuts = [0, *gaps, word.width]
            start = pick(rng, cuts[:-1])
            least = start + word.height * pick(rng, [0.4, 0.4, 1, 2])
            end = next((cut for cut in cuts if cut >= least), word.width)
            if end - start > 3:
                word = word._replace(left=word.left + start, right=word.left + end)
        elif chance > 0.85:
            line = word._replace(right=word.right + int(word.height * rng.uniform(2, 12)))
            level = [w for w in self.words if abs(w.centre[1] - word.centre[1]) < word.height / 2]
            word = Rect.around(w for w in level if w.overlaps(line))
        return word.grown(*rng.integers(1, 3 + word.height // 7, 2).tolist())

    def like(self, box: Rect, rng: Generator) -> Rect:
        """Another word of about that size."""
        options = [pick(rng, self.words) for _ in range(pick(rng, [6, 40]))]
        return min(
            options,
            key=lambda word: (
                3 * abs(word.height + 4 - box.height)
                + abs(word.width + 4 - box.width) / 2
                + 1000 * word.overlaps(box)
            ),
        )


class Forger:
    """Edits a copy of a page, and keeps the mask of what was touched."""

    def __init__(self, page: Material, other: Material, fonts: Sequence[Path], rng: Generator):
        self._page, self._other, self._fonts, self._rng = page, other, fonts, rng
        self._canvas = page.picture.copy()
        self.edited: Mask = np.zeros(page.ink.shape, np.uint8)

    @property
    def picture(self) -> Picture:
        canvas = self._canvas
        return cv2.cvtColor(canvas, cv2.COLOR_RGB2GRAY) if self._page.is_grey else canvas

    def forge(self, kind: Forgery) -> Rect | None:
        """None if the place that was drawn does not suit the edit."""
        if min(len(self._page.words), len(self._other.words)) < 3:
            return None
        box = self._place(kind)
        if box.within(Rect.of(self.edited)) != box or self.edited[box.grown(8).window].any():
            return None
        patch = {
            Forgery.COPY_MOVE: self._copied,
            Forgery.SPLICE: self._spliced,
            Forgery.RETYPE: self._retyped,
            Forgery.ERASE: self._erased,
            Forgery.INPAINT: self._inpainted,
        }[kind](box)
        # White on pure white leaves nothing to find, and so nothing to learn or to measure.
        if patch is None or np.percentile(patch, 3) >= _PURE_WHITE:
            return None
        if self._rng.random() < 0.25:
            patch = self._feathered(patch, box)
        self._canvas[box.window] = np.clip(patch + 0.5, 0, 255)
        self.edited[box.window] = 1
        return box

    def _place(self, kind: Forgery) -> Rect:
        return self._page.piece(self._rng)

    def _copied(self, box: Rect) -> Array | None:
        donor = self._page.like(box, self._rng)
        top = round(donor.centre[1] - box.height / 2)
        source = Rect.sized(donor.left - 2, top, box.width, box.height)
        if source.within(Rect.of(self.edited)) != source or source.overlaps(box):
            return None
        if self._rng.random() < 0.15:
            return self._fitted(self._page, donor, box)
        return self._page.picture[source.window]

    def _spliced(self, box: Rect) -> Array | None:
        rng, donor = self._rng, self._other.like(box, self._rng)
        patch = self._fitted(self._other, donor, box)
        if rng.random() < 0.45:
            return patch
        (paper, ink), (own_paper, own_ink) = (
            self._other.tones(donor.grown(2)),
            self._page.tones(box),
        )
        coverage = (paper - patch) / np.maximum(paper - ink, 20)
        behind = own_paper if rng.random() < 0.6 else self._background(box)
        return np.asarray(behind - coverage * (own_paper - own_ink))

    def _fitted(self, material: Material, donor: Rect, box: Rect) -> Array:
        width = round(box.width * (donor.height + 4) / box.height)
        cut = donor.grown(2)
        if not 0.7 < cut.width / width < 1.4:
            cut = cut._replace(right=cut.left + width)
        method = pick(self._rng, [cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_AREA])
        size = box.width, box.height
        return cv2.resize(material.picture[cut.window], size, interpolation=method)

    def _retyped(self, box: Rect) -> Array:
        rng = self._rng
        _, ink = self._page.tones(box)
        weight = self._page.ink[box.window].mean()
        tried = [self._typed(pick(rng, self._fonts), box) for _ in range(pick(rng, [1, 3, 5]))]
        coverage = min(tried, key=lambda typed: abs(typed.mean() - weight))
        if rng.random() < 0.4:
            coverage = blurred(coverage, rng.uniform(0.3, 0.5 + box.height / 50))
        if rng.random() < 0.15:
            ink = ink * rng.uniform(0, 1)
        patch = self._background(box)
        patch = patch + coverage[..., None] * (ink - patch)
        if rng.random() < 0.15:
            patch += rng.normal(0, rng.uniform(0.5, 4), (*coverage.shape, 1))
        return np.asarray(patch)

    def _typed(self, font: Path, box: Rect) -> Array:
        rng = self._rng
        height = max(round(box.height * rng.uniform(0.6, 0.9)), 4)
        alphabet = typefaces.DIGITS * 4 + ".," if rng.random() < 0.6 else typefaces.LATIN.letters
        letters = [_letter(font, pick(rng, alphabet))]
        while sum(letter.shape[1] for letter in letters) < box.width / height * 0.6 * _TYPING_EM_PX:
            letters.append(_letter(font, pick(rng, alphabet)))
        line = np.hstack(letters)
        _, top, _, tall = cv2.boundingRect(line)
        tall = max(tall, _TYPING_EM_PX // 2)
        width = min(round(line.shape[1] * height / tall), box.width - 1)
        small = cv2.resize(line[top : top + tall], (width, height), interpolation=cv2.INTER_AREA)
        coverage = np.zeros((box.height, box.width), np.float32)
        left, top = (box.width - width) // 2, (box.height - height) // 2
        coverage[Rect.sized(left, top, width, height).window] = small / 255
        return coverage

    def _background(self, box: Rect) -> Array:
        patch = self._inpainted(box) if self._rng.random() < 0.3 else self._erased(box)
        return patch.astype(np.float32)

    def _erased(self, box: Rect) -> Array:
        """Covered with blank paper from nearby, or with the paper's colour."""
        paper, _ = self._page.tones(box)
        for _ in range(20 if self._rng.random() < 0.45 else 0):
            source = box.shifted(*self._rng.integers(-150, 150, 2).tolist())
            patch = self._page.picture[source.window]
            is_blank = source.within(Rect.of(self.edited)) == source and np.ptp(patch) < 60
            if is_blank and abs(patch.mean() - paper.mean()) < 6:
                return patch
        colour = np.rint(paper + self._rng.normal(0, pick(self._rng, [0, 0, 1.5])))
        return np.broadcast_to(colour, (box.height, box.width, 3))

    def _inpainted(self, box: Rect) -> Array:
        around = box.grown(5).within(Rect.of(self.edited))
        inner = box.shifted(-around.left, -around.top).window
        strokes = cv2.dilate(self._page.ink[around.window], square(pick(self._rng, [5, 7])))
        hole = np.zeros_like(strokes)
        hole[inner] = strokes[inner] if self._rng.random() < 0.6 else 1
        method = pick(self._rng, [cv2.INPAINT_TELEA, cv2.INPAINT_NS])
        return cv2.inpaint(self._page.picture[around.window], hole, 2, method)[inner]

    def _feathered(self, patch: Array, box: Rect) -> Array:
        inside = np.pad(np.ones((box.height - 2, box.width - 2), np.float32), 1)
        opacity = blurred(inside, self._rng.uniform(0.5, 1.2))[..., None]
        return np.asarray(patch * opacity + self._canvas[box.window] * (1 - opacity))


@lru_cache(maxsize=20_000)
def _letter(path: Path, letter: str) -> Array:
    font = typefaces.load(path, _TYPING_EM_PX)
    canvas = Image.new("L", (max(round(font.getlength(letter)), 1), round(1.4 * _TYPING_EM_PX)))
    ImageDraw.Draw(canvas).text((0, _TYPING_EM_PX), letter, 255, font, "ls")
    return np.asarray(canvas)
