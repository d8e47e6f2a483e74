"""A page's lines to write on and its empty cells, and the phrases that stand around them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import cv2
import numpy as np

from scanproof.comparison.quoting import Quoter
from scanproof.documents.pdf_content import Character
from scanproof.documents.words import joined
from scanproof.layout.glyphs import components
from scanproof.layout.ink import dark_ink
from scanproof.pixels import Grey, Rect

ROOM_PX = 75  # above a line, for a signature
_LEADER = re.compile(r"_+|[.…]{4,}")
_SHORTEST_PX, _THICKEST_PX, _LOWEST_ROOM_PX = 50, 8, 22
_PHRASE_GAP_PX = 36
_FAINTEST = 20  # of 255


class Phrase(NamedTuple):
    text: str
    box: Rect


class Blank(NamedTuple):
    box: Rect  # the room above its line
    is_a_cell: bool = False
    opens_a_row: bool = False  # another such line follows closely, as in a table


def phrases_of(characters: Sequence[Character], frame: Rect) -> list[Phrase]:
    """Words that stand close together on one line, without lines to write on."""
    placed = Quoter(list(characters), frame).characters
    leaders = _LEADER.finditer("".join(character.text for character in characters))
    left_out = {at for leader in leaders for at in range(*leader.span())}
    runs: list[list[tuple[Rect, Character]]] = []
    for at, (box, character) in enumerate(placed):
        if at not in left_out:
            last = Rect.around(own for own, _ in runs[-1][-3:]) if runs else None
            if not (last and last.grown(_PHRASE_GAP_PX, 3).overlaps(box)) or at - 1 in left_out:
                runs.append([])
            runs[-1].append((box, character))
    return [Phrase(_text_of(run), Rect.around(box for box, _ in run)) for run in runs]


def blanks_on(page: Grey, phrases: Sequence[Phrase]) -> Iterator[Blank]:
    ink = (dark_ink(page, 15) > _FAINTEST).view(np.uint8)
    for phrase in phrases:
        ink[phrase.box.grown(1).window] = 0
    upright = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((_LOWEST_ROOM_PX, 1), np.uint8))
    level = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, 9), np.uint8))  # dotted lines too
    level = cv2.morphologyEx(level, cv2.MORPH_OPEN, np.ones((1, _SHORTEST_PX), np.uint8))
    rules = [rule for rule in components(level) if rule.height <= _THICKEST_PX]
    for rule in rules:
        sides = components(upright[rule.top - 8 : rule.top - 7, rule.left : rule.right])
        cuts = [rule.left, *(rule.left + side.right for side in sides), rule.right]
        for left, right in (span for span in pairwise(cuts) if span[1] - span[0] >= _SHORTEST_PX):
            room = Rect(left, rule.top - ROOM_PX, right, rule.top)
            inner = room.grown(-6, 0)
            above = (box for box in (*rules, *(own.box for own in phrases)) if box.overlaps(inner))
            room = room._replace(top=max((box.bottom for box in above), default=room.top))
            if room.height >= _LOWEST_ROOM_PX:
                under = Rect(left, rule.bottom + 8, left + 20, rule.bottom + ROOM_PX)
                yield Blank(room, bool(sides), any(map(under.overlaps, rules)))


def _text_of(run: list[tuple[Rect, Character]]) -> str:
    words = groupby((character for _, character in run), lambda character: character.word)
    return joined("".join(character.text for character in word) for _, word in words)
