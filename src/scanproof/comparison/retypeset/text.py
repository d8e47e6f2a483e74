"""A document's text as plain data, so that the parent need not import image libraries."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from scanproof.boxes import Fractions, around, clipped
from scanproof.comparison.outcomes import SigningPlace
from scanproof.documents.words import joined
from scanproof.verdicts import Kind

CLAUSE_NUMBER = re.compile(r"\(?(\d{1,3}(\.\d{1,2})*|[a-z])[.)]|\d{1,3}(\.\d{1,2})+")


class Letter(NamedTuple):
    text: str  # one character, as typed
    shown: str  # as it stands, for quoting; empty for the later letters of a ligature
    box: Fractions
    begins_a_word: bool
    is_sure: bool = True
    tone: int = 0  # its darkest grey, if it is from a text layer
    x: int = 0  # where it was read, in pixels of its line's strip


class Pixels(NamedTuple):
    """A small grey picture at the working size: a logo, a drawn box, or a line that was read."""

    rows: bytes
    width: int


@dataclass(frozen=True, eq=False)
class TextLine:
    """Or the part of one that lies in one cell of a table."""

    page: int  # from 0
    box: Fractions
    letters: tuple[Letter, ...]
    strip: Pixels | None = None  # on a scan, to be read again
    is_foreign: bool = False  # to the quick reader
    is_bilevel: bool = False

    @cached_property
    def text(self) -> str:
        return "".join(letter.text for letter in self.letters)

    @property
    def spaced(self) -> str:
        return spaced(self.letters)


class NotText(NamedTuple):
    """Ink that says something besides the letters, or against them."""

    kind: Kind
    box: Fractions


class PageText(NamedTuple):
    lines: list[TextLine]
    not_text: list[NotText]
    drawings: list[tuple[Pixels, Fractions]]
    to_scan: list[list[float]] | None = None  # a homography, if it was levelled and read
    places: tuple[SigningPlace, ...] = ()  # of the original

    def as_scanned(self, box: Fractions) -> Fractions:
        if not self.to_scan:
            return box
        corners = ((x, y) for x in box[::2] for y in box[1::2])
        mapped = ([a * x + b * y + c for a, b, c in self.to_scan] for x, y in corners)
        return clipped(around((x / w, y / w, x / w, y / w) for x, y, w in mapped))


class Question(NamedTuple):
    line: TextLine
    span: range  # of its letters
    expected: str


class Answer(NamedTuple):
    fits: dict[str, list[float]]  # each reader's log-likelihood of a few texts
    spaced: str  # as the second reader has it


def spaced(letters: Iterable[Letter]) -> str:
    return joined("".join(" " * own.begins_a_word + own.shown for own in letters).split())


def page_numbers(lines: Sequence[TextLine]) -> dict[int, set[int]]:
    """What each page may print as its number and as the count, with or without empty pages."""
    pages = sorted({line.page for line in lines})
    return {page: {page + 1, rank, pages[-1] + 1, len(pages)} for rank, page in enumerate(pages, 1)}


def without_numbers(text: str, numbers: set[int]) -> str:
    return re.sub(rf"(?<!\d)(?<!\d[.,])({'|'.join(map(str, numbers))})(?![.,]?\d)", "#", text)
