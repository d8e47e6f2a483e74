"""Hash keys for runs of words, which survive another font, width or page break.

A run is known by its first letters or, for other scripts and poor print, by the rhythm of its
widths. Both are long enough that among a million pages few share one by chance. Stored archives
depend on every number here.
"""

from typing import NamedTuple

import numpy as np

from scanproof.pixels import Array
from scanproof.retrieval.tokens import LETTERS, letters_and_steps, rhythms, runs

_INITIALS, _MOST_UNREAD, _RHYTHM_WORDS = 7, 1, 16  # words
_KEPT = 44  # of each kind; about two in three by letters and one in four by rhythm are found again
_KEY_BITS = 29
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplicative hashing


class Phrases(NamedTuple):
    """Each key once, in rising order."""

    keys: Array
    starts: Array  # the number of its first word


def every(tokens: bytes) -> Phrases:
    return _hashed(_kinds(tokens))


def sampled(tokens: bytes) -> Phrases:
    """From all over the text. A search asks for every phrase, so these few are enough to store."""
    return _hashed([_thinned(own) for own in _kinds(tokens)])


def _kinds(tokens: bytes) -> list[Phrases]:
    """In reading order, and not hashed yet."""
    letters, steps = letters_and_steps(tokens)
    read = np.flatnonzero(runs(letters == 0, 1, _INITIALS) <= _MOST_UNREAD)
    by_widths = rhythms(steps, _RHYTHM_WORDS)
    return [
        Phrases(runs(letters, LETTERS, _INITIALS)[read], read),
        Phrases(LETTERS**_INITIALS + by_widths, np.arange(len(by_widths))),
    ]


def _thinned(found: Phrases) -> Phrases:
    count = min(len(found.keys), _KEPT)
    kept = np.arange(count) * len(found.keys) // max(count, 1)
    return Phrases(found.keys[kept], found.starts[kept])


def _hashed(kinds: list[Phrases]) -> Phrases:
    codes, starts = (np.concatenate(own) for own in zip(*kinds, strict=True))
    hashes = codes.astype(np.uint64) * _MIXER >> np.uint64(64 - _KEY_BITS)
    keys, first = np.unique(hashes.astype(np.int64), return_index=True)
    return Phrases(keys, starts[first])
