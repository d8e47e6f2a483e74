"""The numbers and headings under which a contract's text stands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from scanproof.boxes import Fractions, around
from scanproof.documents.words import joined

if TYPE_CHECKING:
    from scanproof.documents.pdf_content import Character

_LONGEST_HEADING = 50  # characters
_HEADER = 0.075  # of the page
_NUMBER = r"\d{1,3}(?:\.\d{1,2})*"
# A line that merely begins with a figure, as in "30 days", goes on in lower case.
_HEADING = re.compile(
    rf"(?:(?:§|Article|Artikel|Artículo|Section|Clause|ARTICLE|SECTION) ?(?:{_NUMBER}|[IVX]+)\.?"
    rf"|{_NUMBER}(?:\.\d{{1,2}}\.?|[.)]))(?= (?P<next>\w)|$)"
    r"|第[\d一二三四五六七八九十百]+条"
)


class Clauses:
    """Of one page, whose characters are in reading order."""

    def __init__(self, characters: Sequence[Character]) -> None:
        lines = [(around(own.box for own in line), _text_of(line)) for line in _lines(characters)]
        self._lines = list(zip((box for box, _ in lines), clauses_of(lines), strict=True))

    def at(self, box: Fractions | None) -> str | None:
        """That of the line that is nearest to `box`, or else of the page's last."""
        lines = (
            sorted(self._lines, key=lambda line: -_distance(line[0], box)) if box else self._lines
        )
        return lines[-1][1] if lines else None


def clauses_of(lines: Sequence[tuple[Fractions, str]]) -> list[str | None]:
    """For each line, the last number up to it. Until there is one, the last heading."""
    clauses, number, heading = [], None, None
    for at, (box, text) in enumerate(lines):
        number = _clause_number(text) or number
        opens_a_paragraph = any(len(own) > _LONGEST_HEADING for _, own in lines[at + 1 : at + 2])
        if opens_a_paragraph and box[1] > _HEADER and _is_a_heading(text):
            heading = text
        clauses.append(number or heading)
    return clauses


def _text_of(line: list[Character]) -> str:
    words = groupby(line, lambda character: character.word)
    return joined("".join(c.text for c in word) for _, word in words)


def _is_a_heading(line: str) -> bool:
    words = line.split()
    is_short = 0 < len(line) <= _LONGEST_HEADING and all(word.isalpha() for word in words)
    return is_short and line[0].isupper() and all(w[0].isupper() for w in words if len(w) > 3)


def _clause_number(line: str) -> str | None:
    found = _HEADING.match(line)
    if (
        not found
        or (found["next"] or "").islower()
        or (found[0][0].isdigit() and not found["next"])
    ):
        return None
    return found[0].rstrip(".)")


def _lines(characters: Sequence[Character]) -> Iterator[list[Character]]:
    line: list[Character] = []
    for character in characters:
        if line and not (character.box[1] < _bottom_of(line) and character.box[3] > line[0].box[1]):
            yield line
            line = []
        line.append(character)
    if line:
        yield line


def _bottom_of(line: list[Character]) -> float:
    """With room for a comma or an underscore."""
    _, top, _, bottom = line[0].box
    return bottom + 0.3 * (bottom - top)


def _distance(a: Fractions, b: Fractions) -> float:
    return max(a[0] - b[2], b[0] - a[2], 0) + 4 * abs(a[1] + a[3] - b[1] - b[3]) / 2
