"""Small edits to a page that exists only as pixels."""

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.layout.glyphs import components
from scanproof.layout.ink import ink_mask, square
from scanproof.pixels import WORKING_DPI, Grey, Rect
from scanproof.simulation.fields import pick
from scanproof.simulation.specimens import Edit

_SOFT_EDGE_PX = 1


class Retoucher:
    """Swaps, erases and adds characters, using the page's own as material."""

    def __init__(self, page: Grey, dpi: int = WORKING_DPI) -> None:
        self._source = page
        # Strokes closer than about 0.15 mm lie on top of each other once printed.
        self._near = (
            square(3) if dpi < 250 else cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
        )
        self._ink = ink_mask(page)
        inner = Rect.of(page).grown(-16)
        self.glyphs = [
            glyph
            for glyph in components(self._ink, 6)
            if max(glyph.width, glyph.height) < 70
            and glyph.width < 2 * glyph.height
            and glyph.within(inner) == glyph
            and len(components(self._ink[glyph.grown(_SOFT_EDGE_PX).window])) == 1
        ]

    def edit(self, page: Grey, glyph: Rect, kind: str, rng: Generator) -> Edit | None:
        """Change `page` in place: "replace", "remove" or "add" a dot. None if it does not fit."""
        if kind == "add":
            return self._add_dot(page, glyph, rng)
        donor = self._look_alike(glyph, rng) if kind == "replace" else None
        if kind == "replace" and not donor:
            return None
        paper = self._paper(glyph)
        page[glyph.grown(_SOFT_EDGE_PX).window] = paper
        if not donor:
            return Edit(glyph, None)
        left = glyph.left + (glyph.width - donor.width) // 2
        place = Rect.sized(left, glyph.bottom - donor.height, donor.width, donor.height)
        page[place.grown(_SOFT_EDGE_PX).window] = self._source[donor.grown(_SOFT_EDGE_PX).window]
        return Edit(glyph, place)

    def _paper(self, glyph: Rect) -> int:
        window = glyph.grown(3).window
        return int(np.median(self._source[window][self._ink[window] == 0]))

    def _add_dot(self, page: Grey, glyph: Rect, rng: Generator) -> Edit | None:
        radius = max(2, round(glyph.height / rng.uniform(7, 10)))
        x, y = glyph.right + radius + int(rng.integers(1, 4)), glyph.bottom - radius - 1
        dot = Rect(x, y, x + 1, y + 1).grown(radius)
        if glyph.height < 10 or self._ink[dot.grown(1, 4).window].any():
            return None
        letter = self._source[glyph.window].ravel()
        tone = letter[np.abs(letter.astype(int) - self._paper(glyph)).argmax()]
        cv2.circle(page, (x, y), radius, (int(tone),), cv2.FILLED, cv2.LINE_AA)
        return Edit(None, dot)

    def _look_alike(self, glyph: Rect, rng: Generator) -> Rect | None:
        """One of the glyphs of this size and tone that are closest to it, yet clearly another."""
        paper, darkest = self._paper(glyph), int(self._source[glyph.window].min())
        fitting = [
            other
            for other in self.glyphs
            if abs(other.height - glyph.height) <= 1 and -3 <= other.width - glyph.width <= 1
        ]
        rated = [
            (difference, other)
            for other in (fitting[i] for i in rng.permutation(len(fitting))[:40])
            if abs(self._paper(other) - paper) < 8
            and abs(int(self._source[other.window].min()) - darkest) < 40
            and (difference := self._unshared_ink(glyph, other)) > 0.07
        ]
        return pick(rng, sorted(rated)[: pick(rng, [1, 5, 40])])[1] if rated else None

    def _unshared_ink(self, first: Rect, second: Rect) -> float:
        own = self._ink[first.window]
        other = cv2.resize(self._ink[second.window], own.shape[::-1])
        near = self._near
        apart = (own > cv2.dilate(other, near)).sum() + (other > cv2.dilate(own, near)).sum()
        return float(apart / own.sum())
