"""Pages to text, with one key for them all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scanproof.deciphering import clustering, glyphs, orientation, shapes, solving
from scanproof.deciphering.clustering import Cipher
from scanproof.deciphering.language import Language
from scanproof.deciphering.mending import FORCEFUL, GENTLE, Mending
from scanproof.deciphering.pieces import Pieces
from scanproof.deciphering.spelling import Speller
from scanproof.pixels import Array

_FEWEST_GLYPHS = 20
_FEWEST_WORDS = 30  # different ones; any key makes a few
WELL_READ = 0.7  # of the words, being known
_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl")
_PAIRS_TRIED = 70
_LIGATURE, _TOUCHING = -4.0, -6.0  # log priors
_RARE = 6  # uses


@dataclass(frozen=True)
class Reading:
    pages: list[str]
    language: Language | None  # None if there was too little print
    # For each page, which of its longer words the Markov model alone got into the language's list.
    # The word list's own say is left out, since it can make words of anything.
    known: list[list[bool]]

    def known_words(self, page: int | None = None) -> float:
        flags = [flag for own in self.known for flag in own] if page is None else self.known[page]
        return sum(flags) / max(len(flags), _FEWEST_WORDS)


def deciphered(pages: Sequence[Pieces], languages: Sequence[Language]) -> Reading:
    """In the likeliest of `languages`. Pages that read badly are mended more."""
    upright = [orientation.upright(page).pieces for page in pages]
    best = _read(upright, languages, GENTLE)
    if best.language and best.known_words() < WELL_READ:
        other = _read(upright, [best.language], FORCEFUL)
        best = max(best, other, key=lambda reading: reading.known_words())
    return best


def _read(pages: Sequence[Pieces], languages: Sequence[Language], how: Mending) -> Reading:
    laid_out = [glyphs.lines_of_words(pieces) for pieces in pages]
    words = [word for page in laid_out for line in page for word in line]
    if sum(map(len, words)) < _FEWEST_GLYPHS:
        return Reading([""] * len(pages), None, [[] for _ in pages])
    cipher = clustering.enciphered(words, how)
    symbols, tried = cipher.symbols, []
    for prior, language in zip(shapes.priors(cipher.clusters, languages), languages, strict=True):
        tried.append((solving.by_shape_and_model(symbols, prior, language), prior, language))
    key, prior, language = max(tried, key=lambda attempt: attempt[0].log_likelihood)
    reading = solving.by_words(
        symbols, key, prior, language, _other_readings(cipher, symbols, language)
    )
    speller = Speller(reading[1:], prior[1:], cipher.clusters, language)
    letters, following = (
        [language.alphabet[n] for n in key.chances[1:].argmax(1)],
        iter(cipher.words),
    )
    numbered = [[[next(following) for _ in line] for line in page] for page in laid_out]
    texts = [
        "\n".join(" ".join(filter(None, (speller.spelt(tuple(w)) for w in line))) for line in page)
        for page in numbered
    ]
    known = [
        [
            w in language
            for w in {"".join(letters[n] for n in w) for line in page for w in line}
            if len(w) >= 4
        ]
        for page in numbered
    ]
    return Reading(texts, language, known)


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
