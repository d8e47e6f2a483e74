"""More of the ways in which people use an image editor, for training only."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

from scanproof.layout.ink import square
from scanproof.pixels import Array, Rect
from scanproof.simulation import typefaces
from scanproof.simulation.fields import blurred, pick
from scanproof.simulation.forgeries import Forger, Forgery


class Retoucher(Forger):
    """The benchmarks keep to `Forger`, so that their figures stay comparable."""

    def _place(self, kind: Forgery) -> Rect:
        box, chance = super()._place(kind), self._rng.random()
        if chance < 0.12:  # a loose selection
            return box.grown(*self._rng.integers(0, box.height // 2 + 1, 2).tolist())
        if chance < 0.2 and kind in (Forgery.COPY_MOVE, Forgery.SPLICE):  # added beside a word
            return box.shifted(pick(self._rng, [-1, 1]) * box.width, 0)
        return box

    def _spliced(self, box: Rect) -> Array | None:
        chance, donor = self._rng.random(), self._other.like(box, self._rng)
        if chance < 0.15:  # as it is, at its own size
            top = round(donor.centre[1] - box.height / 2)
            source = Rect.sized(donor.left - 2, top, box.width, box.height)
            is_whole = source.within(Rect.of(self._other.ink)) == source
            return self._other.picture[source.window] if is_whole else None
        if chance < 0.25:  # with the white of the pasted piece left out
            return np.minimum(self._background(box), self._fitted(self._other, donor, box))
        return super()._spliced(box)

    def _typed(self, font: Path, box: Rect) -> Array:
        """Editors draw text at its final size, where hinting puts the stems on whole pixels."""
        rng = self._rng
        if rng.random() < 0.5:
            return super()._typed(font, box)
        face = typefaces.load(font, max(round(box.height * rng.uniform(0.65, 1.15)), 6))
        text = ""
        while face.getlength(text) < box.width:
            text += (
                typefaces.random_word(rng, typefaces.LATIN)
                if rng.random() < 0.3
                else pick(rng, typefaces.DIGITS)
            )
        while len(text) > 1 and face.getlength(text) > box.width:
            text = text[:-1]
        canvas = Image.new("L", (box.width, box.height))
        baseline = (box.height + 0.7 * face.size) / 2 + rng.normal(0, 0.7)
        ImageDraw.Draw(canvas).text((rng.uniform(0, 2), baseline), text, 255, face, "ls")
        return np.asarray(canvas, np.float32) / 255

    def _erased(self, box: Rect) -> Array:
        """Now and then with a soft brush along the strokes, or a healing tool that keeps grain."""
        rng, patch = self._rng, super()._erased(box)
        if (chance := rng.random()) < 0.12:
            strokes = cv2.dilate(self._page.ink[box.window], square(pick(rng, [5, 7, 9])))
            opacity = blurred(strokes.astype(np.float32), rng.uniform(0.3, 1.2))[..., None]
            return np.asarray(patch * opacity + self._page.picture[box.window] * (1 - opacity))
        if chance < 0.22:
            grain = patch - blurred(patch.astype(np.float32), 3)
            return np.asarray(blurred(self._inpainted(box).astype(np.float32), 3) + grain)
        return patch
