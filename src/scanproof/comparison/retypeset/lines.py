"""A page's text layer as lines of letters."""

import re
from collections.abc import Sequence

from scanproof.boxes import Fractions, around
from scanproof.comparison.retypeset.text import Letter, TextLine
from scanproof.documents.pdf_content import Character
from scanproof.documents.words import as_typed

LONG_LINE = 0.35  # of the page's width; such a line was most likely ended by the margin
_CELL_GAP = 0.025  # of the page's width; a wider gap parts two cells
_LEADER = re.compile(r"_+|\.{4,}")  # their length follows the room that is left


def typed_lines(
    characters: Sequence[Character], page: int, tones: Sequence[int] = ()
) -> list[TextLine]:
    rows: list[list[Letter]] = []
    for index, (text, box, word, _) in enumerate(characters):
        last = around(letter.box for letter in rows[-1][-3:]) if rows else None
        if not last or not _follows(last, box):
            rows.append([])
        begins = not index or characters[index - 1].word != word
        rows[-1] += letters_of(text, box, begins, tone=tones[index] if tones else 0)
        rows = rows if rows[-1] else rows[:-1]
    return [line for row in rows if (line := line_of(row, page))]


def letters_of(
    text: str, box: Fractions, begins: bool, is_sure: bool = True, tone: int = 0, x: int = 0
) -> list[Letter]:
    return [
        Letter(own, "" if at else text, box, begins and not at, is_sure, tone, x)
        for at, own in enumerate(as_typed(text))
    ]


def _follows(last: Fractions, box: Fractions) -> bool:
    """In either direction of writing."""
    reach = (last[3] - last[1] + box[3] - box[1]) / 4
    is_level = box[1] < last[3] + reach and box[3] > last[1] - reach
    return is_level and max(box[0] - last[2], last[0] - box[2]) < _CELL_GAP


def line_of(row: list[Letter], page: int) -> TextLine | None:
    leaders = _LEADER.finditer("".join(letter.text for letter in row))
    left_out = {at for leader in leaders for at in range(*leader.span())}
    kept = tuple(letter for at, letter in enumerate(row) if at not in left_out)
    return TextLine(page, around(letter.box for letter in kept), kept) if kept else None
