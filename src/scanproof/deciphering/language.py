"""A language as its word frequencies, and the letter transitions that follow from them."""

import gzip
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import cache, cached_property
from importlib import resources
from pathlib import Path

import numpy as np

from scanproof import limits
from scanproof.documents.text_files import read_utf8
from scanproof.errors import ScanproofError
from scanproof.pixels import Array

SHIPPED = ("en", "de", "fr", "es")
SPACE, DIGIT = 0, "#"  # digits follow no pattern that could tell them apart
_MOST_LETTERS = 64
_RAREST_LETTER = 1e-4
_FEWEST_WORDS = 500
_UNLISTED = 0.04  # of the words in a text


class Language:
    def __init__(self, name: str, shares: Mapping[str, float]) -> None:
        self.name = name
        codes = np.frombuffer(f" {' '.join(shares)} ".encode("utf-32-le"), "<u4")
        weights = np.fromiter(shares.values(), float, len(shares))
        weights /= weights.sum()
        self.words = dict(zip(shares, weights.tolist(), strict=True))
        # A few common words would otherwise leave no room for the spelling of all the others.
        weights = weights**0.85
        at = np.append(np.repeat(weights, [len(word) + 1 for word in shares]), 0)
        letters, numbers = np.unique(codes, return_inverse=True)
        totals = np.bincount(numbers, at)
        kept = np.sort(np.argsort(-totals)[:_MOST_LETTERS])
        kept = kept[totals[kept] > _RAREST_LETTER * totals.sum()]
        self.alphabet = "".join(map(chr, letters[kept]))
        renumbered = np.full(len(letters), len(kept))
        renumbered[kept] = np.arange(len(kept))
        self._counts = _trigram_counts(renumbered[numbers], at, len(kept))

    @cached_property
    def frequencies(self) -> Array:
        return np.asarray(self._counts.sum((0, 1)) / self._counts.sum())

    @cached_property
    def bigrams(self) -> Array:
        """[first, second, third], with the first making no difference."""
        pairs = self._counts.sum(0)
        following = 0.995 * pairs / pairs.sum(1, keepdims=True) + 0.005 * self.frequencies
        return np.tile(following, (len(pairs), 1, 1))

    @cached_property
    def trigrams(self) -> Array:
        counts = self._counts + 2e-6 * self._counts.sum() * self.bigrams
        return np.asarray(0.98 * counts / counts.sum(2, keepdims=True) + 0.02 * self.bigrams)

    def __contains__(self, word: str) -> bool:
        return word in self.words

    def log_chance(self, word: str) -> float:
        """By the word list, and for other words by their spelling."""
        if not word:
            return 0
        numbers = [SPACE, SPACE, *map(self.alphabet.index, word), SPACE]
        logs = self._log_trigrams
        spelt = sum(
            logs[a][b][c] for a, b, c in zip(numbers, numbers[1:], numbers[2:], strict=False)
        )
        listed = self.words.get(word)
        return (
            math.log(listed + _UNLISTED * math.exp(spelt))
            if listed
            else math.log(_UNLISTED) + spelt
        )

    @cached_property
    def _log_trigrams(self) -> list[list[list[float]]]:
        return np.log(self.trigrams).tolist()  # type: ignore[no-any-return]


def _trigram_counts(numbers: Array, weights: Array, letters: int) -> Array:
    """Words are taken to follow each other at random."""
    side = letters + 1  # the last stands for every letter that is too rare to keep
    cells = (numbers[:-2] * side + numbers[1:-1]) * side + numbers[2:]
    counts = np.bincount(cells, weights[:-2], side**3).reshape(side, side, side)[:-1, :-1, :-1]
    counts[:, SPACE] = 0
    starts, ends = counts[SPACE].sum(1), counts[:, :, SPACE].sum(0)
    counts[:, SPACE] = np.outer(ends, starts) / starts.sum()
    return counts + 1e-12


def words_of(text: str) -> list[str]:
    """In lower case, with every digit as DIGIT. An apostrophe parts two words."""
    plain = re.sub(r"\d", DIGIT, unicodedata.normalize("NFKC", text).lower())
    return re.findall(rf"[^\W_]+|{DIGIT}+", plain)


@cache
def shipped(code: str) -> Language:
    packed = resources.files(f"{__package__}.languages").joinpath(f"{code}.txt.gz").read_bytes()
    fields = gzip.decompress(packed).decode().split()
    shares = np.exp(np.array(fields[1::2], float) / -10)
    return Language(code, dict(zip(fields[::2], shares.tolist(), strict=True)))


def named(name: str) -> Language:
    """A shipped language by its code, or one that is learnt from the text file at that path."""
    if name.lower() in SHIPPED:
        return shipped(name.lower())
    try:
        text = read_utf8(Path(name), limits.MAX_LANGUAGE_CHARACTERS, "Save it as UTF-8.")
    except OSError as error:
        remedy = f"Name one of {', '.join(SHIPPED)}, or a text file in the language."
        raise ScanproofError(f"{name} is neither a language nor a readable file", remedy) from error
    if (counts := Counter(words_of(text))).total() < _FEWEST_WORDS:
        raise ScanproofError(f"{name} has too few words", "Give 50 pages of prose or more.")
    return Language(name, counts)
