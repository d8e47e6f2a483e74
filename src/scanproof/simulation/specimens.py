"""Scraps of page in two versions that differ by known edits, for training."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.pixels import Array, Grey, Rect
from scanproof.simulation import graphics, typefaces
from scanproof.simulation.fields import pick
from scanproof.simulation.sorts import Sort, Style, dot, impress, replacement, without_a_dot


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
    combs: list[Rect] = field(default_factory=list)  # boxes for one hand-printed letter each
    stand_ins: list[Rect] = field(default_factory=list)  # where the font is not embedded
    strikes: list[Rect] = field(default_factory=list)  # through words, in print only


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
    if rng.random() < 0.05:
        setter.watermark()
    return specimen


def _is_a_number(word: str) -> bool:
    return any(letter.isdigit() for letter in word)


class _Setter:
    """Sets both versions of a specimen side by side."""

    def __init__(self, specimen: Specimen, rng: Generator) -> None:
        self.specimen, self.rng = specimen, rng
        self.pages = (specimen.original, specimen.printed)
        self.side_px = len(specimen.original)
        self.edit_rate = pick(rng, [0.005, 0.02, 0.04, 0.07])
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
        self.only_in_print = bool(rng.random() < 0.7) if rng.random() < 0.05 else None
        if style.stand_in or rng.random() < 0.06:  # the printer may have the very same font
            self.specimen.stand_ins.append(Rect(left, top, right, bottom))
        ruled, ticked, gappy, combed = rng.random(4) < (0.22, 0.16, 0.35, 0.04)
        for line in range(1, lines + 1):
            x, y = left + rng.uniform(4, 40), top + line * leading - style.em_px // 8
            while x < min(right - 3 * style.em_px, self.side_px):
                if ticked and rng.random() < 0.5:
                    x = self._tick_box(style, x, y)
                if combed and line % 2 == 0:
                    x = self._comb(style, x, y)
                    continue
                is_retyped = self.only_in_print is None and rng.random() < 1.5 * self.edit_rate
                x = self._retyped_word(style, x, y) if is_retyped else self._word(style, x, y)
                x += style.em_px * (rng.uniform(1, 7) if gappy and rng.random() < 0.4 else 0)
            if ruled:
                self.rule(y + int(style.em_px * rng.uniform(0.1, 0.4)))
        return bottom

    def rule(self, position: int, *, upright: bool = False) -> None:
        seed = self.rng.integers(2**32)
        offsets = (0, pick(self.rng, [-2, -1, 0, 0, 0, 1, 2]))
        if self.rng.random() < 0.08:  # renderers and printers disagree on whether a hairline shows
            page = self.pages[self.rng.integers(2)]
            line = (page.T if upright else page)[position : position + pick(self.rng, [1, 1, 2])]
            np.minimum(line, self.rng.integers(40, 160, dtype=np.uint8), out=line)
            return
        for page, offset in zip(self.pages, offsets, strict=True):
            rng = np.random.default_rng(seed)
            heavier = pick(self.rng, [0, 0, 0, 1])  # renderers round a rule's width differently
            graphics.draw_rule(rng, page.T if upright else page, max(position + offset, 0), heavier)

    def watermark(self) -> None:
        rng = self.rng
        font = typefaces.random_style(rng, pick(rng, typefaces.LATIN.families))
        style = Style(typefaces.LATIN, "", font, int(rng.uniform(120, 420)), (0, 0), 0)
        layer = np.full_like(self.pages[0], 255)
        word = style.sort(typefaces.random_word(rng, typefaces.LATIN)[:4].upper())
        impress(
            layer, word, rng.uniform(-100, 200), rng.uniform(300, 450), int(rng.integers(165, 240))
        )
        turn = cv2.getRotationMatrix2D(Rect.of(layer).centre, pick(rng, [0, 30, 45]), 1)
        layer = cv2.warpAffine(layer, turn, layer.shape[::-1], borderValue=(255,))
        for page in self.pages:
            np.minimum(page, layer, out=page)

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

    def _random_style(self, paper: int) -> Style:
        rng = self.rng
        script = pick(rng, typefaces.SCRIPTS)
        family = pick(rng, script.families)
        em_px = int(np.clip(np.exp(rng.normal(np.log(39), 0.27)), 22, 90))
        em_px = em_px * 2 if rng.random() < 0.03 else em_px
        if paper < 150:
            grey = pick(rng, [255, 255, 255, min(paper + 70, 255), 0 if paper > 35 else 255])
        else:
            grey = pick(rng, [0, 0, 0, 0, 0, 40, *rng.uniform(40, paper - np.array([55, 22]))])
            grey = int(grey)
        greys = grey, grey
        if 60 < paper < 200 and rng.random() < 0.12:
            # One colour on another of the same lightness: all but hidden until it is printed.
            faint, printed = rng.choice([-1, 1], 2) * rng.integers((6, 25), (25, 55))
            greys = paper + faint, paper + printed
        tracking_px = em_px * pick(rng, [0, 0, 0, -0.025, 0.05])
        font = typefaces.random_style(rng, family)
        stands_in = script is typefaces.LATIN and rng.random() < 0.17
        stand_in = typefaces.stand_in(rng, family, font) if stands_in else None
        is_overprinted = bool(rng.random() < 0.03)
        return Style(script, family, font, em_px, greys, tracking_px, stand_in, is_overprinted)

    def _tick_box(self, style: Style, x: float, y: int) -> float:
        side_px = int(style.em_px * self.rng.uniform(0.7, 1.45))
        coverage = graphics.tick_box(self.rng, side_px)
        sort = Sort(coverage, 0, 4 - side_px, coverage.shape[1] + self.rng.uniform(1, 18))
        kept = None if self.rng.random() < self.edit_rate / 2 else sort
        if box := self._set(sort, kept, x, y, style.greys):
            self.specimen.tick_boxes.append(box)
            if kept and self.rng.random() < 0.25:  # a bubble with its letter in it
                small = replace(style, em_px=max(int(0.62 * side_px), 12), stand_in=None)
                letter = small.sort(
                    pick(self.rng, style.script.digits + style.script.letters[-30:])
                )
                at = box.centre[0] - letter.advance / 2, y + 4 - int(0.28 * side_px)
                self._set(letter, letter, *at, style.greys)
        return x + sort.advance

    def _comb(self, style: Style, x: float, y: int) -> float:
        box = Rect.sized(x, y - style.em_px, 1.1 * style.em_px, 1.3 * style.em_px)
        for page, grey in zip(self.pages, style.greys, strict=True):
            cv2.rectangle(page, box[:2], box[2:], (int(grey),), 1 + style.em_px % 2)
        self.specimen.combs.append(box)
        return box.right + 8 * (style.em_px % 3 == 0)

    def _retyped_word(self, style: Style, x: float, y: int) -> float:
        """A character is typed in or deleted, so that the rest of the word moves."""
        rng, script = self.rng, style.script
        word = max((typefaces.random_word(rng, script) for _ in "ab"), key=_is_a_number)
        is_number = _is_a_number(word)
        narrow = ".," + script.digits[:2] if script.joined else ".,.,--'1il"
        alphabet = script.digits if is_number else script.letters
        letter = pick(
            rng, narrow if rng.random() < 0.6 and (is_number or not script.joined) else alphabet
        )
        at = int(rng.integers(len(word) + 1))
        if not script.joined and rng.random() < 0.35:
            at, letter = 0, pick(rng, "---–1<(")
        plain, longer = style.sort(word), style.sort(word[:at] + letter + word[at:])
        gain = longer.advance - plain.advance
        # The word is laid on by its longer end, and the other end is then out of place.
        by_its_tail = at < len(word) / 2 if rng.random() < 0.85 else bool(rng.random() < 0.5)
        sorts, starts = [plain, longer], [x + gain * by_its_tail, x]
        if is_deleted := rng.random() < 0.5:
            sorts, starts = sorts[::-1], starts[::-1]
        before = impress(self.pages[0], sorts[0], starts[0], y, style.greys[0])
        after = impress(self.pages[1], sorts[1].in_print or sorts[1], starts[1], y, style.greys[1])
        if before and after:
            box = moved = Rect.around([before, after])
            if not script.joined:
                edge = int(x + (style.sort(word[:at]).advance if at else 0) + gain * by_its_tail)
                moved = box._replace(right=edge) if by_its_tail else box._replace(left=edge)
            moved = moved.within(box)
            is_alone = not script.joined and at == (0 if by_its_tail else len(word))
            if moved.area:
                lost, gained = is_deleted or not is_alone, not (is_deleted and is_alone)
                self.specimen.edits.append(Edit(moved if lost else None, moved if gained else None))
            self.specimen.words.append((box, style.em_px))
        return x + longer.advance + style.em_px * 0.3 * script.spaced

    def _line_through(self, style: Style, word: Rect, y: int) -> None:
        """A strike or an underline, as a word processor draws it."""
        rng = self.rng
        is_strike = rng.random() < 0.6
        top = y + round(
            style.em_px * (-rng.uniform(0.2, 0.36) if is_strike else rng.uniform(0.06, 0.2))
        )
        line = word._replace(top=top, bottom=top + pick(rng, [1, 1, 2, 2, 3]))
        sides = pick(
            rng, [(1,), (1,), (1,), (0,), (0, 1)] if is_strike else [(0, 1), (0, 1), (0,), (1,)]
        )
        for side in sides:
            slip = pick(rng, [-1, 0, 0, 1]) * side
            self.pages[side][line.shifted(0, slip).window] = style.greys[side]
        if is_strike and sides == (1,):
            self.specimen.strikes.append(line)
        elif is_strike and sides == (0,):
            self.specimen.edits.append(Edit(line.grown(0, 2), None))

    def _word(self, style: Style, x: float, y: int) -> float:
        rng = self.rng
        word = typefaces.random_word(rng, style.script)
        # Whole words are replaced and dropped too, so that dense differences are known.
        rewritten = pick(rng, ["", "other"]) if rng.random() < self.edit_rate / 5 else None
        swapped = bool(rng.random() < 0.5)
        if self.only_in_print is not None:
            rewritten, swapped = "", self.only_in_print
        slip = rng.normal(0, self.jitter_px, 2)
        boxes = []
        is_number = _is_a_number(word)
        for text in [word] if style.script.joined and not is_number else word:
            sort = style.sort(text)
            other: Sort | None = sort
            if rewritten is not None:
                other = replacement(rng, style, text) if rewritten else None
            elif rng.random() < self.edit_rate * (
                3 if is_number or text in ".," or text[1:] else 1
            ):
                other = replacement(rng, style, text) if rng.random() < 0.82 else None
            elif rng.random() < self.edit_rate * (8 if text in "?!:;" else 1.5):
                other = without_a_dot(rng, sort) or sort
            boxes.append(self._set(sort, other, x, y, style.greys, slip, swapped))
            x += sort.advance + style.tracking_px
        if rng.random() < self.edit_rate * 1.5:
            self._set(dot(rng, style), None, x, y, style.greys, slip, swapped)
        if seen := [box for box in boxes if box]:
            self.specimen.words.append((Rect.around(seen), style.em_px))
            if rewritten is None and rng.random() < 0.01 + self.edit_rate:
                self._line_through(style, Rect.around(seen), y)
        return x + style.em_px * (rng.uniform(0.25, 0.5) if style.script.spaced else 0)

    def _set(
        self,
        first: Sort,
        second: Sort | None,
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
        before = impress(self.pages[0], old, old_x, y, greys[0])
        after = impress(self.pages[1], new and (new.in_print or new), new_x, y + slip[1], greys[1])
        if old is not new and (before or after):
            self.specimen.edits.append(Edit(before, after))
        return before
