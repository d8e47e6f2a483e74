"""Pages to text, with one key for them all."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scanproof.deciphering import clustering, shapes, solving
from scanproof.deciphering.clustering import Cipher
from scanproof.deciphering.language import Language
from scanproof.deciphering.legibility import WELL_READ
from scanproof.deciphering.markov import Key
from scanproof.deciphering.mending import FORCEFUL, GENTLE, Mending
from scanproof.deciphering.spelling import Speller
from scanproof.layout import letters, orientation
from scanproof.layout.pieces import Pieces
from scanproof.pixels import Array

_FEWEST_GLYPHS = 20
_FEWEST_WORDS = 30  # different ones; any key makes a few
_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl")
_PAIRS_TRIED = 70
_LIGATURE, _TOUCHING = -4.0, -6.0  # log priors
_LANGUAGE_SYMBOLS = 3000  # about a page; more tell the language no better
_RARE = 6  # uses


@dataclass(frozen=True)
class _Solution:
    cipher: Cipher
    key: Key
    prior: Array
    language: Language


@dataclass(frozen=True)
class Reading:
    symbols: list[list[list[list[int]]]]  # [page, line, word]
    solution: _Solution | None  # None if there was too little print

    @property
    def language(self) -> Language | None:
        return self.solution.language if self.solution else None

    def known_words(self, page: int | None = None) -> float:
        flags = [f for own in self._known for f in own] if page is None else self._known[page]
        return sum(flags) / max(len(flags), _FEWEST_WORDS)

    def is_pinned_down(self, page: int) -> bool:
        """Most of its glyphs recur. Of those that do not, as in noise, a key can make any words."""
        uses = Counter(n for own in self.symbols for line in own for word in line for n in word)
        recur = [uses[n] > 2 for line in self.symbols[page] for word in line for n in word]
        return 2 * sum(recur) > len(recur)

    @cached_property
    def pages(self) -> list[str]:
        """The texts. They take the longest, so only the reading that is kept is asked."""
        if not (found := self.solution):
            return [""] * len(self.symbols)
        symbols, language = found.cipher.symbols, found.language
        others = _other_readings(found.cipher, symbols, language)
        reading = solving.by_words(symbols, found.key, found.prior, language, others)
        spelt = Speller(reading[1:], found.prior[1:], found.cipher.clusters, language).spelt
        return [
            "\n".join(" ".join(filter(None, (spelt(tuple(w)) for w in line))) for line in page)
            for page in self.symbols
        ]

    @cached_property
    def _known(self) -> list[list[bool]]:
        """For each page, which of its longer words the Markov model alone got into the word list.

        The list's own say is left out, since it can make words of anything.
        """
        if not (found := self.solution):
            return [[] for _ in self.symbols]
        letters = [found.language.alphabet[n] for n in found.key.chances[1:].argmax(1)]
        pages = (
            {"".join(letters[n] for n in word) for line in page for word in line}
            for page in self.symbols
        )
        return [[word in found.language for word in page if len(word) >= 4] for page in pages]


def deciphered(
    pages: Sequence[Pieces], languages: Sequence[Language], *, may_force: bool = True
) -> Reading:
    """In the likeliest of `languages`. With `may_force`, pages that read badly are mended more."""
    laid_out = [letters.lines_of_words(orientation.upright(page).pieces) for page in pages]
    words = [word for page in laid_out for line in page for word in line]
    if sum(map(len, words)) < _FEWEST_GLYPHS:
        return Reading([[] for _ in pages], None)

    def read(options: Sequence[Language], how: Mending) -> Reading:
        solution = _solved(clustering.repaired(words, rough, how), options)
        following = iter(solution.cipher.words)
        return Reading(
            [[[next(following) for _ in line] for line in p] for p in laid_out], solution
        )

    rough = clustering.clustered(words)
    best = read(languages, GENTLE)
    if may_force and best.language and best.known_words() < WELL_READ:
        best = max(best, read([best.language], FORCEFUL), key=Reading.known_words)
    return best


def _solved(cipher: Cipher, languages: Sequence[Language]) -> _Solution:
    def tried(symbols: Array, prior: Array, language: Language) -> _Solution:
        return _Solution(
            cipher, solving.by_shape_and_model(symbols, prior, language), prior, language
        )

    symbols = cipher.symbols
    sample = symbols[max(len(symbols) - _LANGUAGE_SYMBOLS, 0) // 2 :][:_LANGUAGE_SYMBOLS]
    sample = sample if len(languages) > 1 else symbols
    options = zip(shapes.priors(cipher.clusters, languages), languages, strict=True)
    best = max((tried(sample, *own) for own in options), key=lambda own: own.key.log_likelihood)
    return best if len(sample) == len(symbols) else tried(symbols, best.prior, best.language)


def _other_readings(cipher: Cipher, symbols: Array, language: Language) -> solving.Readings:
    """A wide symbol may be a ligature or two letters that touch, and a rare one just dirt."""
    pairs = language.frequencies[1:, None] * language.bigrams[0, 1:, 1:]
    likeliest = np.dstack(
        np.unravel_index(np.argsort(-pairs, axis=None)[:_PAIRS_TRIED], pairs.shape)
    )
    touching = [language.alphabet[a + 1] + language.alphabet[b + 1] for a, b in likeliest[0]]
    ligatures = [text for text in _LIGATURES if set(text) <= set(language.alphabet)]
    uses, readings = np.bincount(symbols, minlength=len(cipher.clusters) + 1), {}
    for symbol, (glyph, *_) in enumerate(cipher.clusters, 1):
        width = glyph.right - glyph.left
        options: dict[str, float] = {}
        if width > 1 and glyph.top > 1.3:
            options |= dict.fromkeys(ligatures, _LIGATURE)
        if width > 1.35 and uses[symbol] <= 2 * _RARE:
            options |= dict.fromkeys(touching, 2 * math.log(min(width / 2.2, 1)) + _TOUCHING)
        if uses[symbol] <= _RARE:
            options[""] = -5 - 5 * width
        readings[symbol] = options
    return readings
