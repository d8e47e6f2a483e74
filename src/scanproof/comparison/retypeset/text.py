"""A document's text as plain data, so that the parent need not import image libraries."""

import re
from typing import NamedTuple

from scanproof.boxes import Fractions

CLAUSE_NUMBER = re.compile(r"\(?(\d{1,3}(\.\d{1,2})*|[a-z])[.)]|\d{1,3}(\.\d{1,2})+")


class Letter(NamedTuple):
    text: str  # one character, as typed
    shown: str  # as it stands, for quoting; empty for the later letters of a ligature
    box: Fractions
    begins_a_word: bool
    is_sure: bool = True
    tone: int = 0  # its darkest grey, if it is from a text layer


class TextLine(NamedTuple):
    """Or the part of one that lies in one cell of a table."""

    page: int  # from 0
    box: Fractions
    letters: tuple[Letter, ...]
    strip: tuple[int, ...] = ()  # where it was read, in pixels of the levelled page

    @property
    def text(self) -> str:
        return "".join(letter.text for letter in self.letters)


class PageText(NamedTuple):
    lines: list[TextLine]
    is_read: bool  # from a scan's pixels, as opposed to a text layer
    unexplained: list[Fractions]  # of a text layer: what the pixels show besides it, or against it
