"""A page's words in rows and cells, whether they come from a text layer or were read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

from scanproof.boxes import Fractions, around

CELL_BREAK = "\t"
_CELL_GAP, _CELL_GAP_LETTERS = 0.9, 1.7  # of a line's height; a typewriter's space has one letter


class Word(NamedTuple):
    text: str
    box: Fractions
    is_sure: bool = True
    line: int | None = None  # on a scan, while only the quick reader has seen that line


@dataclass(frozen=True, eq=False)
class Row:
    page: int
    number: int  # in the document
    words: Sequence[Word]
    gaps: Sequence[str]  # after each word

    @cached_property
    def text(self) -> str:
        return "".join(word.text + gap for word, gap in zip(self.words, self.gaps, strict=True))

    def words_at(self, start: int, end: int) -> list[Word]:
        """Those that hold any of these characters of `text`."""
        return [word for word, at in self._placed if at < end and start < at + len(word.text)]

    def box_at(self, start: int, end: int) -> Fractions:
        boxes = []
        for (text, (left, top, right, bottom), *_), at in self._placed:
            first, last = max(start - at, 0), min(end - at, len(text))
            step = (right - left) / len(text)
            boxes += [(left + first * step, top, left + last * step, bottom)] * (first < last)
        return around(boxes)

    @cached_property
    def _placed(self) -> list[tuple[Word, int]]:
        starts = accumulate((len(word.text) + 1 for word in self.words), initial=0)
        return list(zip(self.words, starts, strict=False))


def rows_of(words: Iterable[Word], page: int, aspect: float, first: int) -> list[Row]:
    """`aspect` is the page's width over its height, and `first` numbers the first row."""
    level: list[list[Word]] = []
    for word in sorted(words, key=_middle):
        last = max(level[-1], key=_height) if level else None
        if last and _middle(word) - _middle(last) < 0.55 * max(_height(last), _height(word)):
            level[-1].append(word)
        else:
            level.append([word])
    rows = []
    for number, own in enumerate(level, first):
        own.sort(key=lambda word: word.box[0])
        usual = median(_width(word) / len(word.text) for word in own)
        least = max(_CELL_GAP * max(map(_height, own)) / aspect, _CELL_GAP_LETTERS * usual)
        gaps = [CELL_BREAK if b.box[0] - a.box[2] > least else " " for a, b in pairwise(own)]
        rows.append(Row(page, number, own, [*gaps, CELL_BREAK]))
    return rows


def shared_width(a: Fractions, b: Fractions) -> float:
    """As a share of the narrower, and below 0 if they are apart."""
    return (min(a[2], b[2]) - max(a[0], b[0])) / max(min(a[2] - a[0], b[2] - b[0]), 1e-6)


def _middle(word: Word) -> float:
    return (word.box[1] + word.box[3]) / 2


def _width(word: Word) -> float:
    return word.box[2] - word.box[0]


def _height(word: Word) -> float:
    return word.box[3] - word.box[1]
