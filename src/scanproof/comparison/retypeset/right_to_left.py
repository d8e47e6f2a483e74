"""Putting a text layer in Arabic or Hebrew into reading order, by where its characters stand.

The file's own order depends on the font and on the program that wrote it.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from scanproof.boxes import around
from scanproof.documents.pdf_content import Character

_STRETCH = "\u0640"  # the stroke that justifies a line of Arabic
_KINDS = {"R": "r", "AL": "r", "L": "l", "EN": "n", "AN": "n", "CS": "s", "ES": "s"}
_FROM_THE_LEFT = re.compile(r"l([^r]*l)?[ns]*n|l[^r]*l|n(s?n)+")
# Some programs store a bracket as it looks, and some as it reads.
_BRACKETS = str.maketrans(")]}»", "([{«")


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and _kind(text) == "r"


def in_reading_order(characters: list[Character]) -> list[Character]:
    if not any(is_right_to_left(character.text) for character in characters):
        return characters
    rows = _rows([character for character in characters if character.text != _STRETCH])
    return [character for row in rows for character in _ordered(row)]


def _rows(characters: Sequence[Character]) -> Iterator[list[Character]]:
    row: list[Character] = []
    for character in characters:
        if row:
            _, top, _, bottom = around(own.box for own in row[-12:])
            if not top - 0.002 < character.box[3] or not character.box[1] < bottom + 0.002:
                yield row
                row = []
        row.append(character)
    yield row


def _ordered(row: list[Character]) -> list[Character]:
    kinds = [_kind(character.text) for character in row]
    if kinds.count("r") <= kinds.count("l"):
        return row
    # PDFium reverses the letters of a ligature, which share one box.
    glyphs = [list(own)[::-1] for _, own in groupby(row, lambda character: character.box)]
    glyphs.sort(key=lambda own: own[0].box[0] + own[0].box[2])
    for run in _FROM_THE_LEFT.finditer("".join(_kind(own[0].text) for own in glyphs)):
        glyphs[run.start() : run.end()] = glyphs[run.start() : run.end()][::-1]
    ordered = (character for own in reversed(glyphs) for character in own)
    return [own._replace(text=own.text.translate(_BRACKETS)) for own in ordered]


def _kind(letter: str) -> str:
    return _KINDS.get(unicodedata.bidirectional(letter), ".")
