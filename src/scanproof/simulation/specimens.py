"""Scraps of page in two versions that differ by known edits, for training."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from scanproof.pixels import Array, Grey, Rect
from scanproof.simulation import graphics, typefaces
from scanproof.simulation.fields import pick
from scanproof.simulation.typefaces import DIGITS, Script

_LOOK_ALIKES = (
    *("38", "68", "08", "56", "89", "17", "14", "09", "35", "27", "06", ".,", ":;", "ceo", "nuh"),
    *("hb", "il", "lt", "tf", "ft", "rt", "ao", "ae", "as", "vy", "pq", "bd", "gq", "mn", "EF"),
    *("OQCGD", "PRB", "IJT", "UV", "MN", "eéè", "aä", "oö", "uü", "+-", "1l", "S5", "B8"),
)


@dataclass(frozen=True)
class Edit:
    """Where a character or a shape stood before and after; None if there was none."""

    before: Rect | None
    after: Rect | None

    @property
    def box(self) -> Rect:
        return Rect.around(box for box in (self.before, self.after) if box)


@dataclass
class Specimen:
    original: Grey
    printed: Grey  # with the edits, and with letters where a printer driver would put them
    edits: list[Edit] = field(default_factory=list)
    words: list[tuple[Rect, float]] = field(default_factory=list)  # each with its em in pixels
    tick_boxes: list[Rect] = field(default_factory=list)


@dataclass(frozen=True)
class _Sort:
    """One piece of type: its ink, where that lies from the pen's position, and its advance."""

    coverage: Array
    left: int
    top: int
    advance: float


@dataclass(frozen=True)
class _Style:
    script: Script
    family: str
    font: Path
    em_px: int
    greys: tuple[int, int]  # in the original and in print
    tracking_px: float

    def sort(self, text: str, font: Path | None = None) -> _Sort:
        return _cast(text, font or self.font, self.em_px, self.script.joined)


def random_specimen(rng: Generator, side_px: int) -> Specimen:
    blank = np.full((side_px, side_px), 255, np.uint8)
    specimen = Specimen(blank, blank.copy())
    setter = _Setter(specimen, rng)
    top = int(rng.integers(-20, 20))
    while top < side_px - 20:
        top = setter.figure(top) if rng.random() < 0.12 else setter.passage(top)
        top += pick(rng, [0, 0, 10, 30, 90])
    for _ in range(pick(rng, [0, 0, 0, 1, 2])):
        setter.rule(int(rng.integers(side_px)), upright=True)
    if rng.random() < 0.07:
        setter.cover()
    return specimen


@lru_cache(maxsize=32)
def _font(path: Path, em_px: int, shaped: bool) -> ImageFont.FreeTypeFont:
    return typefaces.load(path, em_px, shaped=shaped)


@lru_cache(maxsize=4096)
def _cast(text: str, path: Path, em_px: int, shaped: bool) -> _Sort:
    # Drawn at twice the size, because hinting would snap strokes to pixels as no printer does.
    font = _font(path, 2 * em_px, shaped)
    left, top, right, bottom = (int(edge) // 2 for edge in font.getbbox(text, anchor="ls"))
    canvas = Image.new("L", (2 * (right - left + 3), 2 * (bottom - top + 3)))
    ImageDraw.Draw(canvas).text((2 - 2 * left, 2 - 2 * top), text, 255, font, "ls")
    coverage = np.asarray(canvas.reduce(2), np.float32) / 255
    return _Sort(coverage, left - 1, top - 1, font.getlength(text) / 2)


def _impress(page: Grey, sort: _Sort | None, x: float, y: float, grey: int) -> Rect | None:
    if sort is None:
        return None
    box = Rect.sized(round(x) + sort.left, round(y) + sort.top, *sort.coverage.shape[::-1])
    seen = box.within(Rect.of(page))
    if not seen.area:
        return None
    coverage = sort.coverage[seen.shifted(-box.left, -box.top).window]
    page[seen.window] = page[seen.window] * (1 - coverage) + grey * coverage + 0.5
    return seen


class _Setter:
    """Sets both versions of a specimen side by side."""

    def __init__(self, specimen: Specimen, rng: Generator) -> None:
        self.specimen, self.rng = specimen, rng
        self.pages = (specimen.original, specimen.printed)
        self.side_px = len(specimen.original)
        self.edit_rate = pick(rng, [0.01, 0.05, 0.08, 0.12])
        self.jitter_px = pick(rng, [0, 0.25, 0.4, 0.6])
        self.only_in_print: bool | None = None

    def passage(self, top: int) -> int:
        rng = self.rng
        paper = pick(rng, [255] * 10 + [rng.integers(150, 250)] * 3 + [rng.integers(0, 150)] * 2)
        style = self._random_style(int(paper))
        leading = int(style.em_px * rng.uniform(1.1, 1.9))
        lines = int(rng.integers(1, 7))
        bottom = top + lines * leading + style.em_px // 2
        left = int(pick(rng, [-50, -50, rng.uniform(0, self.side_px / 2)]))
        right = int(self.side_px * pick(rng, [2, 2, rng.uniform(0.6, 1)]))
        for page in self.pages:
            page[Rect(left, top, right, bottom).window] = paper
        # Now and then a whole passage is in one version only.
        self.only_in_print = bool(rng.random() < 0.7) if rng.random() < 0.06 else None
        ruled, ticked, gappy = rng.random(3) < (0.22, 0.18, 0.35)
        for line in range(1, lines + 1):
            x, y = left + rng.uniform(4, 40), top + line * leading - style.em_px // 8
            while x < min(right - 3 * style.em_px, self.side_px):
                if ticked and rng.random() < 0.5:
                    x = self._tick_box(style, x, y)
                x = self._word(style, x, y)
                x += style.em_px * (rng.uniform(1, 7) if gappy and rng.random() < 0.4 else 0)
            if ruled:
                self.rule(y + int(style.em_px * rng.uniform(0.1, 0.4)))
        return bottom

    def rule(self, position: int, *, upright: bool = False) -> None:
        seed = self.rng.integers(2**32)
        offsets = (0, pick(self.rng, [-2, -1, 0, 0, 0, 1, 2]))
        if self.rng.random() < 0.08:  # renderers and printers disagree on whether a hairline shows
            page = self.pages[self.rng.integers(2)]
            line = (page.T if upright else page)[position : position + 1]
            np.minimum(line, self.rng.integers(40, 160, dtype=np.uint8), out=line)
            return
        for page, offset in zip(self.pages, offsets, strict=True):
            rng = np.random.default_rng(seed)
            graphics.draw_rule(rng, page.T if upright else page, max(position + offset, 0))

    def cover(self) -> None:
        """A part of one version is blanked out, or hidden under a black box."""
        rng = self.rng
        box = Rect.sized(*rng.uniform(0, 400, 2), *rng.uniform(40, 450, 2))
        box = box.within(Rect.of(self.pages[0]))
        in_print, grey = rng.random() < 0.65, pick(rng, [255, 255, 255, 0])
        self.pages[in_print][box.window] = grey
        self.specimen.words = [word for word in self.specimen.words if not word[0].overlaps(box)]
        self.specimen.edits.append(Edit(None, box) if in_print == (grey == 0) else Edit(box, None))

    def figure(self, top: int) -> int:
        rng = self.rng
        box = Rect.sized(rng.uniform(0, 250), max(top, 0), *rng.uniform((120, 70), (500, 300)))
        box = box.within(Rect.of(self.pages[0]))
        picture = graphics.figure(rng, max(box.height, 20), box.width)[: box.height]
        # Colours do not turn into the same greys on a screen as on paper and in a scanner.
        tones = np.array([0, 50, 100, 150, 205, 255])
        printed = tones + rng.normal(0, pick(rng, [0, 25, 45]), 6) * [0, 0.7, 1, 1.2, 1, 0]
        self.pages[0][box.window] = picture
        self.pages[1][box.window] = np.interp(picture, tones, printed.clip(0, 255))
        if self.edit_rate and rng.random() < 0.6:
            self._alter_figure(box)
        return box.bottom

    def _alter_figure(self, figure: Rect) -> None:
        rng = self.rng
        x, y = rng.uniform(figure[:2], figure[2:])
        spot = Rect.sized(x, y, 0, 0).grown(*map(int, rng.integers(8, 45, 2))).within(figure)
        side = int(rng.integers(2))
        page = self.pages[side]
        dark = page[spot.window].mean() < 128
        if rng.random() < 0.4:
            page[spot.window] = page[spot.window][::-1, ::-1] if dark else 255
            self.specimen.edits.append(Edit(spot, spot))
        else:
            graphics.draw_shape(rng, page, spot, 255 if dark else 0)
            self.specimen.edits.append(Edit(None, spot) if side else Edit(spot, None))

    def _random_style(self, paper: int) -> _Style:
        rng = self.rng
        script = pick(rng, typefaces.SCRIPTS)
        family = pick(rng, script.families)
        em_px = int(np.clip(np.exp(rng.normal(np.log(40), 0.27)), 23, 90))
        em_px = em_px * 2 if rng.random() < 0.03 else em_px
        if paper < 150:
            grey = pick(rng, [255, 255, 255, min(paper + 70, 255), 0 if paper > 35 else 255])
        else:
            grey = pick(rng, [0, 0, 0, 0, 40, int(rng.uniform(40, paper - 55))])
        greys = grey, grey
        if 60 < paper < 200 and rng.random() < 0.12:
            # One colour on another of the same lightness: all but hidden until it is printed.
            faint, printed = rng.choice([-1, 1], 2) * rng.integers((6, 25), (25, 55))
            greys = paper + faint, paper + printed
        tracking_px = em_px * pick(rng, [0, 0, 0, -0.025, 0.05])
        font = typefaces.random_style(rng, family)
        return _Style(script, family, font, em_px, greys, tracking_px)

    def _tick_box(self, style: _Style, x: float, y: int) -> float:
        side_px = int(style.em_px * self.rng.uniform(0.7, 1.45))
        coverage = graphics.tick_box(self.rng, side_px)
        sort = _Sort(coverage, 0, 4 - side_px, coverage.shape[1] + self.rng.uniform(1, 18))
        kept = None if self.rng.random() < self.edit_rate / 2 else sort
        if box := self._set(sort, kept, x, y, style.greys):
            self.specimen.tick_boxes.append(box)
        return x + sort.advance

    def _word(self, style: _Style, x: float, y: int) -> float:
        rng = self.rng
        word = typefaces.random_word(rng, style.script)
        # Whole words are replaced and dropped too, so that dense differences are known.
        rewritten = pick(rng, ["", "other"]) if rng.random() < self.edit_rate / 5 else None
        swapped = bool(rng.random() < 0.5)
        if self.only_in_print is not None:
            rewritten, swapped = "", self.only_in_print
        slip = rng.normal(0, self.jitter_px, 2)
        boxes = []
        for text in [word] if style.script.joined else word:
            sort = style.sort(text)
            other: _Sort | None = sort
            if rewritten is not None:
                other = self._replacement(style, text) if rewritten else None
            elif rng.random() < self.edit_rate * (2.5 if text in ".," or len(text) > 1 else 1):
                other = self._replacement(style, text) if rng.random() < 0.82 else None
            boxes.append(self._set(sort, other, x, y, style.greys, slip, swapped))
            x += sort.advance + style.tracking_px
        if rng.random() < self.edit_rate * 1.5:
            self._set(_dot(rng, style), None, x, y, style.greys, slip, swapped)
        if seen := [box for box in boxes if box]:
            self.specimen.words.append((Rect.around(seen), style.em_px))
        return x + style.em_px * (rng.uniform(0.25, 0.5) if style.script.spaced else 0)

    def _replacement(self, style: _Style, text: str) -> _Sort:
        rng, letters = self.rng, style.script.letters
        if style.script.joined:
            at = int(rng.integers(len(text)))
            options = [text[:at] + pick(rng, letters) + text[at + 1 :] for _ in range(4)]
            return _most_alike(style, text, options)
        chance = rng.random()
        groups = [group for group in _LOOK_ALIKES if text in group]
        if groups and chance < 0.45:
            return style.sort(pick(rng, pick(rng, groups).replace(text, "")))
        if chance > 0.74 and text.isalnum():
            return _restyled(rng, style, text)
        alphabet = DIGITS if text in DIGITS else letters
        return _most_alike(style, text, [pick(rng, alphabet) for _ in range(pick(rng, [2, 4, 10]))])

    def _set(
        self,
        first: _Sort,
        second: _Sort | None,
        x: float,
        y: float,
        greys: tuple[int, int],
        slip: Array | tuple[float, float] = (0, 0),
        swapped: bool | None = None,
    ) -> Rect | None:
        """Put one sort in each version, centred on each other. Returns the original's box."""
        swapped = bool(self.rng.random() < 0.5) if swapped is None else swapped
        old, new = (second, first) if swapped else (first, second)
        old_x, new_x = (x + (first.advance - s.advance) / 2 if s else x for s in (old, new))
        new_x += slip[0] + self.rng.normal(0, self.jitter_px)
        before = _impress(self.pages[0], old, old_x, y, greys[0])
        after = _impress(self.pages[1], new, new_x, y + slip[1], greys[1])
        if old is not new and (before or after):
            self.specimen.edits.append(Edit(before, after))
        return before


def _dot(rng: Generator, style: _Style) -> _Sort:
    if not style.script.joined and rng.random() < 0.5:
        return style.sort(pick(rng, "..,"))
    radius = max(3, round(style.em_px * rng.uniform(0.05, 0.085)))
    disc = np.zeros((2 * radius + 3,) * 2, np.uint8)
    cv2.circle(disc, (radius + 1, radius + 1), radius, 255, cv2.FILLED, cv2.LINE_AA)
    return _Sort(disc.astype(np.float32) / 255, int(rng.integers(0, 4)), -2 * radius - 1, 0)


def _restyled(rng: Generator, style: _Style, text: str) -> _Sort:
    """The same letter in italic or bold, or upright or regular if it was one of those."""

    def traits(font: Path) -> tuple[bool, bool]:
        is_slanted = re.search(r"Italic|Oblique|_R.?I|\d6F", font.stem)
        return bool(is_slanted), bool(re.search(r"Bold|Black|Heavy|Demi|_RB|7\dF", font.stem))

    others = [font for font in typefaces.styles(style.family) if traits(font) != traits(style.font)]
    return style.sort(text, pick(rng, others)) if others else style.sort(text)


def _most_alike(style: _Style, text: str, options: list[str]) -> _Sort:
    sort = style.sort(text)

    def distance(other: _Sort) -> float:
        size = np.subtract(other.coverage.shape, sort.coverage.shape)
        shape = cv2.resize(other.coverage, sort.coverage.shape[::-1]) - sort.coverage
        return float(abs(shape).mean() + abs(size).sum() / style.em_px)

    return min((style.sort(o) for o in options if o != text), key=distance, default=sort)
