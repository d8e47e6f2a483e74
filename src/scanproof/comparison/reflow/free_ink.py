"""The scan's ink that no word accounts for yet, and looking for a picture in it."""

from typing import NamedTuple

import cv2
import numpy as np

from scanproof.comparison.reflow.flow import STILL, Flow, Shift, Word, softened
from scanproof.layout.glyphs import components
from scanproof.layout.ink import dark_ink, halved
from scanproof.pixels import Grey, Rect

TIE = 0.04  # correlations this close are equally good


class Match(NamedTuple):
    score: float  # correlation
    shift: Shift


NO_MATCH = Match(0.0, STILL)


class FreeInk:
    def __init__(self, scan: Grey, letter_px: int) -> None:
        self._image = softened(scan)
        self._letter = letter_px
        self._claimed = np.zeros(scan.shape, bool)
        self._regions: list[tuple[Rect, Grey]] | None = None

    def claim(self, word: Word, shift: Shift) -> None:
        word.shift = shift
        place = self._image[word.place.grown(1).window]
        place[:] = place.max(initial=0)
        self._claimed[word.place.window] = True
        self._regions = None

    def is_unclaimed(self, place: Rect) -> bool:
        return bool(self._claimed[place.window].sum() < 0.2 * place.area)

    def has_ink(self, place: Rect) -> bool:
        seen = self._image[place.window]
        return bool(seen.size and np.ptp(seen) > 30)

    def right_end(self, area: Rect) -> int | None:
        """Where the free ink in `area` ends."""
        seen = self._image[area.window]
        if not seen.size:
            return None
        columns = np.flatnonzero(np.ptp(seen, axis=0) > 50)
        return max(area.left, 0) + int(columns[-1]) if len(columns) else None

    def is_used_up(self) -> bool:
        return not self._free_regions()

    def stands_alone(self, place: Rect) -> bool:
        """Nothing goes on right beside it, as it would if it were part of a longer word."""
        core = place.grown(0, -(place.height // 5))
        inside = self._image[core.window].astype(int)
        sides = (
            core._replace(left=core.left - 4, right=core.left - 2),
            core._replace(left=core.right + 2, right=core.right + 4),
        )
        paper = np.median(self._image[core.grown(4, place.height // 3).window][[0, -1]])
        beside = max(abs(self._image[side.window] - paper).max(initial=0) for side in sides)
        return bool(beside < 0.5 * abs(inside - paper).max(initial=0))

    def best_in(self, flow: Flow, box: Rect, area: Rect) -> Match:
        box, area = box.within(Rect.of(flow.image)), area.within(Rect.of(self._image))
        if area.width < box.width or area.height < box.height or not box.area:
            return NO_MATCH
        picture, seen = flow.soft[box.window], self._image[area.window]
        _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(seen, picture, cv2.TM_CCOEFF_NORMED))
        # Correlation ignores contrast, so it would take the ghost of a word for the word.
        if np.ptp(seen[y : y + box.height, x : x + box.width]) < 0.2 * np.ptp(picture) + 4:
            return NO_MATCH
        return Match(score, (area.left + x - box.left, area.top + y - box.top))

    def best_anywhere(self, flow: Flow, box: Rect, expected: Shift) -> Match:
        """Of equally good places, the one nearest to `expected`."""
        box = box.within(Rect.of(flow.image))
        picture = halved(flow.soft[box.window])
        is_tall = box.height > 4 * self._letter  # a paragraph may span several regions
        regions = [(Rect.of(self._image), halved(self._image))] if is_tall else self._free_regions()
        rough: list[Match] = []
        for region, seen in regions:
            if len(seen) < len(picture) or seen.shape[1] < picture.shape[1]:
                continue
            surface = cv2.matchTemplate(seen, picture, cv2.TM_CCOEFF_NORMED)
            for _ in range(4):
                _, score, _, (x, y) = cv2.minMaxLoc(surface)
                shift = region.left + 2 * x - box.left, region.top + 2 * y - box.top
                rough.append(Match(score, shift))
                surface[Rect(x, y, x, y).grown(4).window] = 0
        likeliest = [match for match in sorted(rough)[-6:] if match.score > 0.5]
        exact = [self.best_in(flow, box, box.shifted(*m.shift).grown(4)) for m in likeliest]
        tied = [match for match in exact if match.score > max(exact).score - TIE / 2]
        return min(
            tied,
            key=lambda m: abs(m.shift[0] - expected[0]) + 4 * abs(m.shift[1] - expected[1]),
            default=NO_MATCH,
        )

    def _free_regions(self) -> list[tuple[Rect, Grey]]:
        if self._regions is None:
            half = halved(self._image)
            reach = np.ones((self._letter // 2 | 1, self._letter | 1), np.uint8)
            ink = (dark_ink(half, 11) > 45).view(np.uint8)
            boxes = [b for b in components(cv2.dilate(ink, reach)) if ink[b.window].sum() > 20]
            boxes = [box.grown(4).within(Rect.of(half)) for box in boxes]
            self._regions = [(box.scaled(2), half[box.window]) for box in boxes]
        return self._regions
