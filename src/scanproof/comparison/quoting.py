"""A PDF page's own words at a place."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from scanproof.comparison.wording import shortened
from scanproof.documents.pdf_content import Character
from scanproof.documents.words import is_unspaced, joined
from scanproof.pixels import Rect
from scanproof.verdicts import Kind, Verdict

_BESIDE_PX = 14  # about a letter


class PlacedWord(NamedTuple):
    text: str
    box: Rect


class Quoter:
    """`frame` is where the page lies among the boxes that are asked about."""

    def __init__(self, characters: list[Character], frame: Rect) -> None:
        shares = np.array([character.box for character in characters]).reshape(-1, 4)
        edges = shares * ((frame.width, frame.height) * 2) + frame[:2] * 2
        self._edges = np.hstack([np.floor(edges[:, :2]), np.ceil(edges[:, 2:])]).astype(int)
        self.characters = list(zip(map(Rect._make, self._edges.tolist()), characters, strict=True))

    @property
    def beginnings(self) -> list[Rect]:
        """The leftmost letter of each word, in scripts that have spaces."""
        boxes: dict[int, Rect] = {}
        for box, character in self.characters:
            if not is_unspaced(character.text):
                boxes[character.word] = min(box, boxes.get(character.word, box))
        return list(boxes.values())

    def quote(self, box: Rect, kind: Kind) -> str | None:
        """The words at a box; for an addition, the word that it touches."""
        if kind.verdict is Verdict.MARKED:
            return None
        found = self._at(box.grown(-2, 0) if kind is Kind.ADDED and box.width > 6 else box, 0.3)
        if not found and kind is Kind.ADDED:
            beside = self._touching(box.grown(_BESIDE_PX, 0))
            gaps = [max(rect.left - box.right, box.left - rect.right) for rect, _ in beside]
            found = [beside[gaps.index(min(gaps))][1]] if beside else []
        return shortened(self._words_of(found)) or None

    def words(self, placed: Iterable[tuple[Rect, Character]]) -> Iterator[PlacedWord]:
        """From where its characters were found. One that now runs over two lines is two."""
        whole: dict[int, str] = defaultdict(str)
        for _, character in self.characters:
            whole[character.word] += character.text
        for number, own in groupby(placed, lambda found: found[1].word):
            parts: list[PlacedWord] = []
            for box, character in own:
                if parts and parts[-1].box.grown(3 * _BESIDE_PX + box.width, _BESIDE_PX).overlaps(
                    box
                ):
                    text, last = parts.pop()
                    parts.append(PlacedWord(text + character.text, Rect.around([last, box])))
                else:
                    parts.append(PlacedWord(character.text, box))
            yield from parts if len(parts) > 1 else [parts[0]._replace(text=whole[number])]

    def text_in(self, box: Rect) -> str:
        return self._words_of(self._at(box, 0))

    def _words_of(self, found: list[Character]) -> str:
        words = {character.word: "" for character in found}
        for _, character in self.characters:
            if character.word in words:
                words[character.word] += character.text
        return joined(words.values())

    def _at(self, box: Rect, least_share: float) -> list[Character]:
        return [
            character
            for rect, character in self._touching(box)
            if rect.within(box).area > least_share * min(rect.area, box.area)
        ]

    def _touching(self, box: Rect) -> list[tuple[Rect, Character]]:
        is_there = (self._edges[:, :2] < box[2:]) & (self._edges[:, 2:] > box[:2])
        return [self.characters[index] for index in np.flatnonzero(is_there.all(axis=1))]
