"""The words of a page: from its text layer, or from a scan by two readers."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

import numpy as np

from scanproof.boxes import Fractions, around, overlap
from scanproof.comparison.retypeset.scans import ScannedPage
from scanproof.documents.pdf_content import fields_of
from scanproof.pixels import Array, Grey, Rect
from scanproof.recognition.quick_reader import read_quickly
from scanproof.recognition.reader import Reading, ReadLetter, read
from scanproof.recognition.words import CERTAIN, strip_of
from scanproof.tampering.figures.rows import Word
from scanproof.tampering.lettering import Lettering
from scanproof.tampering.pdf_sheet import PdfSheet

_MOST_LINES, _MOST_READ_TWICE = 1200, 150
_DENSE_GLYPHS = 1200
_MOST_SAMPLED, _LEAD = 30, 4  # the second in heights, to the left of a place
_WORTH_READING = re.compile(r"\d[.,] ?\d\d\b|[$€£] ?\d|IBAN|\b[A-Z]{2}\d\d\b|\b3[01][./-]\d")
_LIKELY = 0.45  # is enough where both readers agree; a comma that may be a point has no more
_SPACE = 1.55  # pitches
_FIGURE = re.compile(r"\d.*\d")


@dataclass(frozen=True)
class Print:
    words: list[Word]
    aspect: float
    to_page: Array  # a homography, from the fractions that `words` are in
    is_read: bool = False  # from a picture


def typed(sheet: PdfSheet, hidden: Sequence[Fractions]) -> Print:
    """Where text was painted over at a `hidden` place, only what lies on top is taken."""
    width, height = sheet.page.get_size()
    letters = sheet.letters
    for place in hidden:
        there = [own for own in letters if overlap(own.box, place)]
        under = {
            id(a)
            for a in there
            for b in there
            if a.owner.order < b.owner.order and overlap(a.box, b.box)
        }
        letters = [own for own in letters if id(own) not in under]
    begins = [
        own.follows_space or not -2 * tall < (own.box[0] - last.box[2]) * width / height < tall
        for last, own in zip([*letters[:1], *letters], letters, strict=False)
        for tall in [max(own.box[3] - own.box[1], last.box[3] - last.box[1], 4 / height)]
    ]
    groups = groupby(zip(accumulate(begins), letters, strict=True), key=lambda own: own[0])
    runs = ([letter for _, letter in run] for _, run in groups)
    words = [Word("".join(own.text for own in run), around(own.box for own in run)) for run in runs]
    usual = float(np.median([word.box[3] - word.box[1] for word in words] or [0]))
    words = [word for word in words if word.box[3] - word.box[1] < 4 * usual]  # not those on end
    for field in fields_of(sheet.page):
        left, top, right, bottom = field.box
        if field.value.strip() and not field.is_tick_box and bottom - top < 4 * usual:
            inset = max(bottom - top - usual, 0) / 2
            words.append(
                Word(" ".join(field.value.split()), (left, top + inset, right, bottom - inset))
            )
    return Print(words, width / height, np.eye(3))


def has_figures(lettering: Lettering) -> bool:
    """A dense page is slow to read, so a few places that are shaped like a figure come first.

    There, like glyphs of one height stand on both sides of a small gap, as at a decimal point.
    """
    if len(lettering.boxes) < _DENSE_GLYPHS:
        return True
    lefts, tops, rights, bottoms = lettering.boxes.T
    heights, places = bottoms - tops, []
    for word in (own for own in lettering.spans if own.start and own.stop - own.start > 1):
        own, tall = heights[word.start - 1 : word.start + 2], heights[word.start]
        if (
            np.ptp(own) < 0.15 * tall
            and 0 < lefts[word.start] - rights[word.start - 1] < 1.3 * tall
        ):
            box = lettering.box_of(word)
            places.append(box._replace(left=box.left - round(_LEAD * tall)))
    places.sort(key=lambda box: -box.height)  # figures are taller than most letters
    sample = places[: _MOST_SAMPLED // 2] + places[:: 2 * len(places) // _MOST_SAMPLED + 1]
    strips = (strip_of(lettering.picture, box)[1] for box in dict.fromkeys(sample))
    return any(_WORTH_READING.search(read_quickly(own).reading.spaced_text) for own in strips)


class Scan:
    def __init__(self, picture: Grey) -> None:
        self._page, self._lines = ScannedPage(picture), list[Rect]()
        for box in self._page.line_boxes[:_MOST_LINES]:
            # A till sets its figures so wide that a 1 can be taken for a cell of its own.
            last = self._lines[-1] if self._lines else None
            is_next = last and last.grown(box.height, -last.height // 3).overlaps(box)
            self._lines.append(Rect.around([self._lines.pop(), box]) if is_next else box)

    def read(self) -> Print:
        image, lines = self._page.image, self._lines
        words = [
            word
            for number, line in enumerate(lines)
            for word in self._words(number, read_quickly(strip_of(image, line)[1]).reading, CERTAIN)
        ]
        doubtful = sorted({w.line or 0 for w in words if not w.is_sure and _FIGURE.search(w.text)})
        first = Print(words, image.shape[1] / len(image), np.array(self._page.to_scan), True)
        return self.read_again(first, doubtful[:_MOST_READ_TWICE])

    def read_again(self, first: Print, lines: Collection[int]) -> Print:
        """A word is then sure if both readers agree, or if only the second is certain."""
        words = [word for word in first.words if word.line not in lines]
        for number in lines:
            before = [word for word in first.words if word.line == number]
            seen = _signs("".join(word.text for word in before))
            reading = read(strip_of(self._page.image, self._lines[number])[1])
            for own, strict in zip(
                *(self._words(number, reading, bar) for bar in (_LIKELY, CERTAIN)), strict=True
            ):
                rivals = [w for w in before if w.is_sure and overlap(w.box, own.box)]
                is_sure = own.is_sure if _signs(own.text) in seen else strict.is_sure and not rivals
                words.append(own._replace(is_sure=is_sure, line=None))
        return replace(first, words=words)

    def _words(self, number: int, reading: Reading, bar: float) -> Iterator[Word]:
        line = self._lines[number]
        strip, reach = strip_of(self._page.image, line)[0], line.height / 3
        numbered = zip(accumulate(_beginnings(reading.letters)), reading.letters, strict=True)
        for _, run in groupby(numbered, key=lambda own: own[0]):
            letters = [letter for _, letter in run]
            left, right = (
                strip.left + own.place * strip.width for own in (letters[0], letters[-1])
            )
            box = line._replace(
                left=int(max(left - reach, line.left)), right=int(min(right + reach, line.right))
            )
            text = "".join(own.text for own in letters)
            yield Word(
                text, self._page.fractions(box), all(own.chance > bar for own in letters), number
            )


def _beginnings(letters: Sequence[ReadLetter]) -> Iterator[bool]:
    """The readers see spaces beside a till's narrow 1 or its comma. Its even pitch shows none."""
    pitch = np.median(np.diff([own.place for own in letters])) if len(letters) > 1 else 0
    for last, own in zip([*letters[:1], *letters], letters, strict=False):
        is_in_a_figure = set(last.text + own.text) <= set("0123456789.,")
        yield own.begins_a_word and not (is_in_a_figure and own.place - last.place < _SPACE * pitch)


def _signs(text: str) -> str:
    return re.sub(r"[^\d()-]", "", text)
