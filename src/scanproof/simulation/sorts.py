"""Single pieces of type, and the ones that a forger would put in their place."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from scanproof.pixels import Array, Grey, Rect
from scanproof.simulation import typefaces
from scanproof.simulation.fields import pick
from scanproof.simulation.typefaces import Script

_LOOK_ALIKES = (
    *("38", "68", "08", "56", "89", "17", "14", "09", "35", "27", "06", ".,", ":;", "ceo", "nuh"),
    *("hb", "il", "lt", "tf", "ft", "rt", "ao", "ae", "as", "vy", "pq", "bd", "gq", "mn", "EF"),
    *("OQCGD", "PRB", "IJT", "UV", "MN", "eéè", "aä", "oö", "uü", "+-", "1l", "S5", "B8", "ce"),
    *("٢٣", "٢٣", "٧٨", "२३", "๔๕", "١٩", "٠.", "۲۳", "ий", "шщ", "её", "лп", "ьъ", "нп", "зэ"),
)


@dataclass(frozen=True)
class Sort:
    """One piece of type: its ink, where that lies from the pen's position, and its advance."""

    coverage: Array
    left: int
    top: int
    advance: float
    in_print: Sort | None = None  # if the printer has another font


@dataclass(frozen=True)
class Style:
    script: Script
    family: str
    font: Path
    em_px: int
    greys: tuple[int, int]  # in the original and in print
    tracking_px: float
    stand_in: Path | None = None  # the printer's font
    is_overprinted: bool = False  # made bold by setting each letter twice

    def sort(self, text: str, font: Path | None = None) -> Sort:
        sort = _cast(text, font or self.font, self.em_px, self.script.joined)
        if self.stand_in:
            return replace(sort, in_print=_fitted(text, self.stand_in, self.em_px, sort.advance))
        if self.is_overprinted:
            twice = cv2.dilate(np.pad(sort.coverage, ((0, 0), (0, 1))), np.ones((1, 2), np.uint8))
            return replace(sort, coverage=twice)
        return sort


def impress(page: Grey, sort: Sort | None, x: float, y: float, grey: int) -> Rect | None:
    """Returns the box that it took on the page."""
    if sort is None:
        return None
    box = Rect.sized(round(x) + sort.left, round(y) + sort.top, *sort.coverage.shape[::-1])
    seen = box.within(Rect.of(page))
    if not seen.area:
        return None
    coverage = sort.coverage[seen.shifted(-box.left, -box.top).window]
    page[seen.window] = page[seen.window] * (1 - coverage) + grey * coverage + 0.5
    return seen


def replacement(rng: Generator, style: Style, text: str) -> Sort:
    """Mostly one that is hard to tell from it."""
    script, chance = style.script, rng.random()
    if len(text) > 1:  # a word of joined letters
        at = int(rng.integers(len(text)))
        options = [text[:at] + pick(rng, script.letters) + text[at + 1 :] for _ in range(4)]
        return _most_alike(style, text, options)
    groups = [
        group for group in _LOOK_ALIKES if text in group and (text.isalnum() or "٠" not in group)
    ]
    if groups and chance < (0.6 if text.isalpha() else 0.75):
        return style.sort(pick(rng, pick(rng, groups).replace(text, "")))
    if chance > 0.8 and text.isalnum() and not (style.stand_in or style.is_overprinted):
        own = typefaces.traits(style.font)
        if others := [f for f in typefaces.styles(style.family) if typefaces.traits(f) != own]:
            return style.sort(text, pick(rng, others))
    alphabet = script.digits if text.isdigit() else script.letters
    return _most_alike(style, text, [pick(rng, alphabet) for _ in range(pick(rng, [2, 4, 10]))])


def without_a_dot(rng: Generator, sort: Sort) -> Sort | None:
    """Less one of its small parts: the dot of an i or a question mark, an accent. None if whole."""
    count, parts, stats, _ = cv2.connectedComponentsWithStats((sort.coverage > 0.1).view(np.uint8))
    areas = stats[1:, cv2.CC_STAT_AREA]
    small = np.flatnonzero((areas >= 9) & (areas <= np.sort(areas)[-2:].min(initial=9999)))
    if count < 3 or not len(small) or sort.in_print:
        return None
    gone = cv2.dilate((parts == 1 + pick(rng, small.tolist())).view(np.uint8), np.ones((3, 3)))
    return replace(sort, coverage=sort.coverage * (gone == 0))


def dot(rng: Generator, style: Style) -> Sort:
    if not style.script.joined and rng.random() < 0.6:
        return style.sort(pick(rng, "..,"))
    radius = max(3, round(style.em_px * rng.uniform(0.05, 0.085)))
    disc = np.zeros((2 * radius + 3,) * 2, np.uint8)
    cv2.circle(disc, (radius + 1, radius + 1), radius, 255, cv2.FILLED, cv2.LINE_AA)
    return Sort(disc.astype(np.float32) / 255, int(rng.integers(0, 4)), -2 * radius - 1, 0)


@lru_cache(maxsize=32)
def _font(path: Path, em_px: int, shaped: bool) -> ImageFont.FreeTypeFont:
    return typefaces.load(path, em_px, shaped=shaped)


@lru_cache(maxsize=4096)
def _cast(text: str, path: Path, em_px: int, shaped: bool) -> Sort:
    # Drawn at twice the size, because hinting would snap strokes to pixels as no printer does.
    font = _font(path, 2 * em_px, shaped)
    left, top, right, bottom = (int(edge) // 2 for edge in font.getbbox(text, anchor="ls"))
    canvas = Image.new("L", (2 * (right - left + 3), 2 * (bottom - top + 3)))
    ImageDraw.Draw(canvas).text((2 - 2 * left, 2 - 2 * top), text, 255, font, "ls")
    coverage = np.asarray(canvas.reduce(2), np.float32) / 255
    return Sort(coverage, left - 1, top - 1, font.getlength(text) / 2)


def _fitted(text: str, path: Path, em_px: int, advance: float) -> Sort:
    """Renderers squeeze a stand-in's letter into the width that the PDF gives, and widen none."""
    sort = _cast(text, path, em_px, False)
    share = min(advance / max(sort.advance, 1), 1 if len(text) == 1 else 2)
    size = max(round(sort.coverage.shape[1] * share), 1), len(sort.coverage)
    return Sort(cv2.resize(sort.coverage, size), round(sort.left * share), sort.top, advance)


def _most_alike(style: Style, text: str, options: list[str]) -> Sort:
    sort = style.sort(text)

    def distance(other: Sort) -> float:
        size = np.subtract(other.coverage.shape, sort.coverage.shape)
        shape = cv2.resize(other.coverage, sort.coverage.shape[::-1]) - sort.coverage
        return float(abs(shape).mean() + abs(size).sum() / style.em_px)

    others = [option for option in options if option != text]
    spare = next(letter for letter in style.script.letters if letter != text)
    return min(map(style.sort, others or [spare]), key=distance)
