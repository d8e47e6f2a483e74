"""What printing and handling do to a page."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.pixels import Array, Grey
from scanproof.simulation.fields import blurred, coordinates, pick, smooth_noise


@dataclass(frozen=True)
class Printer:
    spread_px: float = 0.3  # how far toner runs past an edge; negative starves thin strokes
    dot_gain: float = 1.0  # the exponent on ink; below 1, greys print darker
    screen_period_px: float = 4.0
    screen_strength: float = 0.7  # 0 is a screen too fine to resolve
    density: float = 0.92
    roughness: float = 0.08

    @classmethod
    def random(cls, rng: Generator) -> Printer:
        return cls(
            spread_px=float(rng.triangular(-0.35, 0.15, 1.0)),
            dot_gain=float(np.exp(rng.normal(-0.12, 0.25))),
            screen_period_px=rng.uniform(2.6, 5.5),
            screen_strength=pick(rng, [0, 0.3, 0.6, 1]),
            density=rng.uniform(0.72, 0.99),
            roughness=rng.uniform(0.0, 0.2),
        )

    def print(self, page: Grey, rng: Generator) -> Array:
        """The printed sheet's reflectance."""
        ink = (1 - page.astype(np.float32) / 255) ** self.dot_gain
        ink = self._screened(ink, rng)
        cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
        reach = cv2.dilate(ink, cross) if self.spread_px > 0 else cv2.erode(ink, cross)
        ink = ink + abs(self.spread_px) * (reach - ink)
        edge = blurred(ink, 0.7)
        grain = smooth_noise(rng, ink.shape, 1.8)
        ink = ink + self.roughness * grain * edge * (2.3 - 2 * edge)
        return np.asarray(1 - np.clip(ink, 0, 1) * self.density, np.float32)

    def _screened(self, ink: Array, rng: Generator) -> Array:
        if not self.screen_strength:
            return ink
        x, y = coordinates(ink.shape)
        angle = pick(rng, [np.pi / 4, np.pi / 4, 0.0, 0.26])
        u, v = (float(2 * np.pi / self.screen_period_px * f(angle)) for f in (np.cos, np.sin))
        screen = 0.5 + 0.25 * (np.cos(u * x + v * y) + np.cos(u * y - v * x))
        # The soft edge of a black letter is not a grey, so the screen follows the darkest nearby.
        level = cv2.dilate(ink, np.ones((3, 3), np.uint8))
        dots = ink / (level + 1e-3) * np.clip((level - screen) * 4 + 0.5, 0, 1)
        return np.where(level < 0.8, ink + self.screen_strength * (dots - ink), ink)


def add_dust(sheet: Array, rng: Generator, specks: int) -> Array:
    """Dark specks and fibres, and a few flakes of lost toner."""
    dust = np.zeros(sheet.shape[:2], np.uint8)
    for _ in range(specks):
        start = rng.uniform((0, 0), dust.shape[::-1])
        end = start + rng.normal(0, pick(rng, [0.5, 0.5, 1, 2, 3.5]), 2)
        ends = np.array([start, end], np.int32)
        width = pick(rng, [1, 1, 1, 1, 2, 2, 3])
        darkness = int(rng.integers(90, 256))
        if rng.random() < 0.2:
            outline = start + rng.normal(0, rng.uniform(1, 2.6), (7, 2))
            cv2.fillConvexPoly(dust, cv2.convexHull(outline.astype(np.int32)), darkness)
        else:
            cv2.polylines(dust, [ends], False, darkness, width)
    cover = blurred(dust.astype(np.float32) / 255, 0.5)
    flakes = cv2.morphologyEx(cover[::-1, ::-1], cv2.MORPH_TOPHAT, np.ones((4, 4), np.uint8))
    return np.asarray(np.maximum(sheet * (1 - cover), flakes * 0.8))
