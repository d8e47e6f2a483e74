"""A scanned page as lines of letters, with the pen and the strikes that are on them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import compress, pairwise

import cv2
import numpy as np

from scanproof.boxes import Fractions
from scanproof.comparison.retypeset.lines import LONG_LINE, letters_of, line_of
from scanproof.comparison.retypeset.pictures import packed
from scanproof.comparison.retypeset.text import Letter, NotText, TextLine
from scanproof.documents.words import is_unspaced
from scanproof.layout.borders import paint_out_bands
from scanproof.layout.flattening import flattened
from scanproof.layout.glyphs import components, sums_in
from scanproof.layout.ink import is_bilevel, square
from scanproof.layout.levelling import skew_of, turned
from scanproof.layout.segmentation import Layout, Line, in_rows, rules_in, segment, straight_runs
from scanproof.layout.sizing import sheet_sized
from scanproof.networks.line_format import ALPHABET, Unread
from scanproof.pixels import Array, Grey, Mask, Rect
from scanproof.recognition.quick_reader import read_quickly
from scanproof.recognition.reader import read
from scanproof.recognition.words import CERTAIN, strip_of
from scanproof.verdicts import Kind

LOWEST_LINE_PX = 8
_DASH = 0.4  # of a letter's height; a lone piece that is shorter is dust
_TALL, _TALLEST_LETTER = 1.8, 3.2  # of a letter's height
_FAINTEST, _PALE, _PALE_RULE = 14, 0.7, 8  # grey levels; of the paper; letter heights
_DUST_PIXELS = 12
_SOLID = 0.7  # of a box; no print covers so much
_SEEN, _SURE = 0.5, 0.95  # probabilities of unread ink
_FEWEST_SLICES = 2
_SAMPLED_LINES = 8


class ScannedPage:
    """Fractions are of the page as it lies flat and upright."""

    def __init__(self, picture: Grey) -> None:
        self._is_bilevel = is_bilevel(picture)
        flat = flattened(sized := sheet_sized(picture))
        self._flat = sheet_sized(flat.picture)
        scale = len(flat.picture) / len(self._flat)
        shares = np.diag([1 / sized.shape[1], 1 / len(sized), 1])
        self._from_flat = shares @ flat.to_page @ np.diag([scale, scale, 1])
        self._turn(skew := skew_of(self._flat))
        if self._is_upside_down():
            self._turn(skew + 180)

    @cached_property
    def layout(self) -> Layout:
        return segment(self.image)

    @cached_property
    def free_ink(self) -> Mask:
        """Without rules, which may be ragged or broken, and the short sides of their cells."""
        ink, letter_px = self.layout.ink.copy(), self.layout.letter_px
        for area in (box.grown(4) for box in self.layout.graphics):
            wider: Mask = cv2.dilate(self.layout.ink[area.window], square(2))
            rules: Mask = cv2.dilate(rules_in(wider, letter_px), square(3))
            for side in components(straight_runs(wider & ~rules, round(_TALL * letter_px) | 1)):
                rules[side.grown(1).window] |= side.width < side.height / 4
            ink[area.window] &= 1 - rules
        # Of a pale rule, only crumbs are dark enough to count as ink.
        darkest = cv2.erode(self.image, np.ones((5, 1), np.uint8))
        paper = np.percentile(self.image[::16, ::16], 70)
        pale = ((darkest < paper - _FAINTEST) & (darkest > _PALE * paper)).view(np.uint8)
        run = np.ones((1, _PALE_RULE * round(letter_px) | 1), np.uint8)
        return np.asarray(ink > cv2.morphologyEx(pale, cv2.MORPH_OPEN, run)).view(np.uint8)

    @cached_property
    def lines(self) -> list[Line]:
        free = sums_in(self.free_ink, np.array(self.layout.glyphs))
        glyphs = list(compress(self.layout.glyphs, free >= 3))
        # A signature would otherwise take in the label under it, as if that were its dots.
        tall = _TALLEST_LETTER * self.layout.letter_px
        kinds = ([own for own in glyphs if (own.height > tall) is side] for side in (False, True))
        layouts = (replace(self.layout, glyphs=own, graphics=[]) for own in kinds if own)
        return [line for layout in layouts for line in layout.lines]

    @cached_property
    def line_boxes(self) -> list[Rect]:
        """From the top, and from the left within a row. A lone dash is given a line's height."""
        letter_px = round(self.layout.letter_px)
        boxes: list[Rect] = []
        for box in sorted((line.box for line in self.lines), key=lambda box: -box.area):
            if not self._may_be_text(box):
                continue
            # A piece that came loose from its line would be read twice.
            if hosts := [own for own in boxes if _share_a_line(own, box)]:
                boxes = [*(own for own in boxes if own not in hosts), Rect.around([*hosts, box])]
            else:
                boxes.append(box.grown(0, letter_px // 2) if box.height < letter_px / 2 else box)
        return [line.box for line in in_rows([Line(box, (), frozenset()) for box in boxes])]

    @property
    def long_lines(self) -> list[Rect]:
        """A few of them, from all over the page."""
        boxes = [box for box in self.line_boxes if box.width > LONG_LINE * self.image.shape[1]]
        return boxes[:: len(boxes) // _SAMPLED_LINES + 1]

    def read(self, box: Rect, page: int) -> tuple[TextLine | None, list[NotText]]:
        strip, pixels = strip_of(self.image, box)
        reading, unread = read_quickly(pixels)
        is_foreign = any(_runs(unread[:, Unread.OTHER_SCRIPT]))
        by_hand = unread[:, Unread.PEN] > _SEEN
        seen = (read(pixels) if is_foreign else reading).letters
        seen = [own for own in seen if not (is_foreign and by_hand[int(own.place * len(by_hand))])]
        letters: list[Letter] = []
        for own in seen:
            x = min(max(int(own.place * strip.width), 0), strip.width - 1)
            reach = box.height // 4 + 1
            place = self.fractions(
                Rect(strip.left + x - reach, box.top, strip.left + x + reach, box.bottom)
            )
            around_it = own.text + "".join(last.shown for last in letters[-1:])
            begins = own.begins_a_word or any(map(is_unspaced, around_it))
            letters += letters_of(own.text, place, begins, own.chance > CERTAIN, x=x)
        if line := line_of(letters, page):
            line = replace(
                line, strip=packed(pixels), is_foreign=is_foreign, is_bilevel=self._is_bilevel
            )
        return line, list(self._marks(box, strip, unread, letters))

    def paint_out(self, boxes: list[Rect]) -> None:
        for box in boxes:
            self.image[box.grown(3).window] = np.percentile(self.image[::16, ::16], 70)
            self._forget()

    def fractions(self, box: Rect) -> Fractions:
        return self._frame.fractions(box)

    def _may_be_text(self, box: Rect) -> bool:
        """It is no dust, no band, and no piece of a ragged rule."""
        ink, letter_px = self.layout.ink, round(self.layout.letter_px)
        if box.height < LOWEST_LINE_PX:
            is_alone = ink[box.grown(letter_px, 2).window].sum() == ink[box.window].sum()
            return is_alone and _DASH * letter_px < box.width < 3 * letter_px
        is_a_band = box.width > 3 * box.height and ink[box.window].mean() > _SOLID
        return not is_a_band and self.free_ink[box.window].sum() > _DUST_PIXELS

    def _marks(
        self, line: Rect, strip: Rect, unread: Array, letters: list[Letter]
    ) -> Iterator[NotText]:
        step = strip.width / len(unread)
        for ink in Unread:
            for run in _runs(unread[:, ink]):
                left, right = (round(strip.left + step * end) for end in (run.start, run.stop))
                reach = range(left - line.height // 2, right + line.height // 2)
                near = "".join(own.text for own in letters if strip.left + own.x in reach)
                box = self.fractions(line._replace(left=left, right=right))
                if kind := _kind_of(ink, near, unread[run, ink]):
                    yield NotText(kind, box)

    def _turn(self, degrees: float) -> None:
        self.image, back = turned(self._flat, degrees)
        paint_out_bands(self.image)
        height, width = self._flat.shape[:: 1 if abs(degrees % 180 - 90) > 45 else -1]
        x, y = Rect.of(self.image).centre
        self._frame = frame = Rect.sized(x - width / 2, y - height / 2, width, height)
        from_frame = np.array([[width, 0, frame.left], [0, height, frame.top], [0, 0, 1]])
        self.to_scan: list[list[float]] = (self._from_flat @ back @ from_frame).tolist()
        self._forget()

    def _forget(self) -> None:
        for cached in ("layout", "free_ink", "lines", "line_boxes"):
            vars(self).pop(cached, None)

    def _is_upside_down(self) -> bool:
        strips = [strip_of(self.image, box)[1][:, :400] for box in self.long_lines[:3]]

        def legibility(way: int) -> float:
            readings = (read_quickly(strip[::way, ::way]).reading for strip in strips)
            return sum(own.chance**8 for reading in readings for own in reading.letters)

        return legibility(-1) > 1.3 * legibility(1) + 10


def _kind_of(ink: Unread, near: str, probabilities: Array) -> Kind | None:
    """`near` are the letters that were read at that place."""
    is_sure, is_on_print = probabilities.max() > _SURE, any(map(str.isalnum, near))
    if ink is Unread.OTHER_SCRIPT:
        is_read = not set(near) <= set(ALPHABET)
        return Kind.UNCHECKED if is_sure and not is_read else None
    if ink is Unread.STRUCK:
        return Kind.OVERWRITTEN if is_sure and is_on_print else Kind.UNCHECKED
    # Without the original's pixels, a signature that touches a word may be an edit.
    return Kind.MARK if is_sure and not is_on_print else Kind.UNCHECKED


def _share_a_line(a: Rect, b: Rect) -> bool:
    return a.overlaps(b) and a.within(b).height > 0.6 * min(a.height, b.height)


def _runs(probabilities: Array) -> Iterator[slice]:
    edges = np.flatnonzero(np.diff(probabilities > _SEEN, prepend=False, append=False)).tolist()
    for start, stop in list(pairwise(edges))[::2]:
        if stop - start >= _FEWEST_SLICES:
            yield slice(start, stop)
