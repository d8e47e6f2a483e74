"""Letters, invoices and till receipts of random words, in the few fonts that one document has."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from scanproof.pixels import Array, Grey, Rect
from scanproof.simulation import graphics, typefaces
from scanproof.simulation.fields import pick

_HEIGHT_PX, _WIDTH_PX = 1500, 1200
_TILL_FAMILIES = (
    *("Hack-*", "PTM*", "NotoSansMono-*", "NimbusMonoPS-*.otf", "RobotoCondensed-*"),
    *("NimbusSansNarrow-*.otf", "Play-*"),
)
_USUAL_FAMILIES = (
    *("NimbusSans-*.otf", "NimbusRoman-*.otf", "Carlito-*", "C059-*.otf", "P052-*.otf"),
    *("URWGothic-*.otf", "URWBookman-*.otf", "OpenSans-*"),
)
_MEASURED_ON = ("Liberation", "DejaVu", "lmroman")  # the benchmarks' pages are set in these


@dataclass(frozen=True)
class Stationery:
    page: Grey  # at SHEET_DPI
    inks: Array  # the share of red, green and blue that print absorbs at each pixel
    fonts: list[Path]  # of its body


@dataclass(frozen=True)
class _Type:
    font: Path
    em_px: float
    grey: int = 0


def random_stationery(rng: Generator) -> Stationery:
    setter, top = _Setter(rng), int(rng.integers(-20, 60))
    while top < _HEIGHT_PX - 20:
        top = setter.block(top) + pick(rng, [0, 0, 0, 10, 30, 60, 160])
    page, inks = np.asarray(setter.image), setter.inks
    if setter.is_a_receipt:  # tills have tall, narrow letters
        page = cv2.resize(page, None, fx=rng.uniform(0.7, 1), fy=1, interpolation=cv2.INTER_AREA)
        inks = inks[:, : page.shape[1]]
    return Stationery(page, inks, [setter.body.font] * (setter.script is typefaces.LATIN))


def random_ink(rng: Generator) -> Array:
    absorbed = rng.uniform(0, 1, 3) ** 2
    return np.asarray(absorbed / absorbed.max() * rng.uniform(0.6, 1), np.float32)


class _Setter:
    def __init__(self, rng: Generator) -> None:
        self.rng, self.is_a_receipt = rng, rng.random() < 0.35
        self.script = typefaces.LATIN if self.is_a_receipt else pick(rng, typefaces.SCRIPTS)
        self.image = Image.new("L", (_WIDTH_PX, _HEIGHT_PX), 255)
        self.draw = ImageDraw.Draw(self.image)
        self.inks = np.ones((_HEIGHT_PX, _WIDTH_PX, 3), np.float32)
        self.family = self._family(_TILL_FAMILIES if self.is_a_receipt else _USUAL_FAMILIES)
        em_px = float(np.clip(rng.lognormal(np.log(42), 0.22), 26, 80))
        self.body = _Type(typefaces.random_style(rng, self.family), em_px)
        self.leading = rng.uniform(1.1, 1.7)
        self.capitals = rng.random() < (0.5 if self.is_a_receipt else 0.05)
        self.left, self.right = rng.uniform(-40, 200), _WIDTH_PX - rng.uniform(-40, 150)

    def block(self, top: int) -> int:
        rng, style = self.rng, self.body
        if rng.random() < 0.3:  # a heading, a footer or a letterhead
            family = self.family if rng.random() < 0.6 else self._family(_USUAL_FAMILIES)
            em_px = style.em_px * pick(rng, [0.65, 0.8, 1, 1, 1.3, 2])
            grey = pick(rng, [0, 0, 0, 70, 130])
            style = _Type(pick(rng, typefaces.styles(family)), em_px, grey)
        lines = int(rng.integers(1, 10 if style is self.body else 4))
        box = Rect(int(self.left), top, int(self.right), top + int(lines * self._pitch(style)))
        if rng.random() < (0.03 if self.is_a_receipt else 0.2):
            self.inks[box.window] = random_ink(rng)
        if rng.random() < 0.08:
            shade = int(pick(rng, [rng.uniform(170, 245)] * 3 + [rng.uniform(0, 110)]))
            self.draw.rectangle(box, shade)
            style = style if shade > 150 else replace(style, grey=255)
        pick(rng, [self._prose] * 5 + [self._table] * 6 + [self._figure])(box, style)
        if rng.random() < 0.25:
            self._rule(box, style)
            return box.bottom + int(style.em_px / 2)
        return box.bottom

    def _family(self, likeliest: tuple[str, ...]) -> str:
        families = [f for f in self.script.families if not f.startswith((*_MEASURED_ON, "Free"))]
        is_likeliest = self.script is typefaces.LATIN and self.rng.random() < 0.65
        return pick(self.rng, likeliest if is_likeliest else families)

    def _pitch(self, style: _Type) -> float:
        return style.em_px * self.leading

    def _baselines(self, box: Rect, style: _Type) -> Array:
        pitch = self._pitch(style)
        return np.arange(box.top + pitch / 2 + style.em_px / 3, box.bottom, pitch)

    def _prose(self, box: Rect, style: _Type) -> None:
        is_ragged, is_centred = self.rng.random(2) < (0.5, 0.25)
        for y in self._baselines(box, style):
            width = box.width * (self.rng.uniform(0.2, 1) if is_ragged else 1)
            x = box.left + is_centred * (box.width - width) / 2
            self._words(x, x + width, y, style)

    def _table(self, box: Rect, style: _Type) -> None:
        rng = self.rng
        count = int(rng.integers(2, max(int(box.width / style.em_px / 5), 3)))
        widths = rng.uniform(1, 2.5, count)
        edges = box.left + np.append(0, widths.cumsum()) / widths.sum() * box.width
        ruled = rng.random(2) < (0.05 if self.is_a_receipt else 0.5)
        line, grey = pick(rng, [1, 2, 2, 3, 4]), pick(rng, [0, 0, 0, 120])
        for column in range(count):
            left, right = edges[column] + style.em_px / 4, edges[column + 1] - style.em_px / 4
            has_amounts, own = rng.random() < (0.7 if column else 0.15), style
            if rng.random() < 0.06:  # a form that another machine filled in
                own = replace(style, font=typefaces.random_style(rng, self._family(_TILL_FAMILIES)))
            for y in self._baselines(box, style):
                if has_amounts and rng.random() < 0.9:
                    self._set(self._amount(), right, y, own, "rs")
                elif not has_amounts:
                    self._words(left, left + (right - left) * rng.uniform(0.3, 1), y, own)
        for x in edges if ruled[0] else ():
            self.draw.line([(x, box.top), (x, box.bottom)], grey, line)
        for y in np.arange(box.top, box.bottom + 2, self._pitch(style)) if ruled[1] else ():
            self.draw.line([(box.left, y), (box.right, y)], grey, line)

    def _figure(self, box: Rect, style: _Type) -> None:
        """A logo, a code or a picture, with text beside it."""
        width, height = int(self.rng.uniform(120, 500)), max(min(box.height, 300), 30)
        figure = Image.fromarray(graphics.figure(self.rng, height, width))
        self.image.paste(figure, (box.right - width, box.top))
        if self.rng.random() < 0.5:
            self.inks[box._replace(left=box.right - width).window] = random_ink(self.rng)
        self._prose(box._replace(right=box.right - width - 30), style)

    def _rule(self, box: Rect, style: _Type) -> None:
        if self.script is typefaces.LATIN and self.rng.random() < 0.6:
            signs = pick(self.rng, "--=*._") * int(box.width / style.em_px * 1.8)
            self._set(signs, box.left, box.bottom + style.em_px / 2, style)
        else:
            ends = [(box.left, box.bottom + 4), (box.right, box.bottom + 4)]
            self.draw.line(ends, style.grey, pick(self.rng, [1, 2, 3, 6]))

    def _words(self, x: float, right: float, y: float, style: _Type) -> None:
        rng = self.rng
        while x < right - 2 * style.em_px:
            room = int((right - x) / style.em_px * (1.6 if self.script.spaced else 1))
            word, own = typefaces.random_word(rng, self.script)[:room], style
            if rng.random() < 0.03:
                own = replace(style, font=pick(rng, typefaces.styles(self.family)))
            end = x + self._set(word.upper() if self.capitals else word, x, y, own)
            if rng.random() < 0.015:
                self.draw.line([(x, y + 5), (end, y + 5)], style.grey, 2)
            x = end + style.em_px * (0.5 if self.is_a_receipt else 0.3) * self.script.spaced

    def _amount(self) -> str:
        if self.script.joined:
            return typefaces.random_word(self.rng, self.script)
        shape = pick(self.rng, ["{:.2f}", "{:.2f}", "{:,.2f}", "{:.0f}", "${:.2f}", "{:.2f} A"])
        return shape.format(self.rng.lognormal(3, 2))

    def _set(self, text: str, x: float, y: float, style: _Type, anchor: str = "ls") -> float:
        font = typefaces.load(style.font, style.em_px, shaped=self.script.joined)
        self.draw.text((x, y), text, style.grey, font, anchor)
        return font.getlength(text)
