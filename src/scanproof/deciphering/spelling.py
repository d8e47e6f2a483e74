"""Mending single words, where a glyph fell into the wrong cluster or broke in two."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from scanproof.deciphering.language import Language
from scanproof.layout.letters import Glyph
from scanproof.pixels import Array

_COMMON = -11.0  # the log chance of a word that is taken as it stands
_SWAP, _JOIN = -5.0, -5.0  # log priors
_LOOKS_POSSIBLE = 0.02
_WIDEST_LETTER = 1.9  # x-heights


class Speller:
    def __init__(
        self,
        reading: Sequence[str],
        prior: Array,
        clusters: Sequence[Sequence[Glyph]],
        language: Language,
    ) -> None:
        self._reading, self._language = reading, language
        self._widths = [own[0].right - own[0].left for own in clusters]
        self._possible = [
            {language.alphabet[n]: math.log(row[n]) for n in np.flatnonzero(row > _LOOKS_POSSIBLE)}
            for row in prior
        ]
        self.spelt = cache(self._spelt)

    def _spelt(self, symbols: tuple[int, ...]) -> str:
        parts = [self._reading[symbol] for symbol in symbols]
        best, word = self._language.log_chance("".join(parts)), "".join(parts)
        for cost, changed in self._changes(symbols, parts) if best < _COMMON else ():
            if (
                changed in self._language
                and (own := self._language.log_chance(changed) + cost) > best
            ):
                best, word = own, changed
        return word

    def _changes(self, symbols: tuple[int, ...], parts: list[str]) -> Iterator[tuple[float, str]]:
        for symbol in set(symbols):
            # One misreading tends to strike every such letter of a word.
            places = [n for n, other in enumerate(symbols) if other == symbol]
            for chosen in [places, *([place] for place in places if len(places) > 1)]:
                for letter, log_prior in self._possible[symbol].items():
                    swapped = (letter if n in chosen else part for n, part in enumerate(parts))
                    yield _SWAP + log_prior, "".join(swapped)
        for n in range(len(symbols) - 1):
            widths = self._widths[symbols[n]], self._widths[symbols[n + 1]]
            if sum(widths) < _WIDEST_LETTER and min(widths) < 0.85:
                before, after = "".join(parts[:n]), "".join(parts[n + 2 :])
                yield from ((_JOIN, before + letter + after) for letter in self._language.alphabet)
