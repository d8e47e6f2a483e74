"""A text as a byte for each word: its first letter, and how its width compares with the last one's.

First letters are Lee and Hull's conditional string. The widths are there for print that is too
broken to read, and they change little with the typeface. Stored archives depend on both.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np

from scanproof.pixels import Array

LETTERS, _STEPS = 27, 7
RHYTHM_WORDS = 9  # enough to tell a page among thousands
_STEP_BITS = 3
_STEP_EDGES = (-0.7, -0.3, -0.1, 0.1, 0.3, 0.7)  # logs of the ratio of two widths
_LETTER_WIDTHS = dict.fromkeys("ijl.,:;'’!|", 0.55) | dict.fromkeys("frt()-/", 0.72)
_LETTER_WIDTHS |= dict.fromkeys("mwMW", 1.6) | dict.fromkeys("ABCDEFGHKLNOPQRSTUVXYZ", 1.35)


def tokens_of(words: Sequence[str], widths: Sequence[float] | Array) -> bytes:
    plain = (unicodedata.normalize("NFD", word.lstrip("([“‘\"'").lower())[:1] for word in words)
    letters = np.array([ord(c) - 96 if "a" <= c <= "z" else 0 for c in plain], np.uint8)
    logs = np.log(widths)
    steps = np.digitize(np.diff(logs, prepend=logs[:1]), _STEP_EDGES).astype(np.uint8)
    return bytes(letters << _STEP_BITS | steps)


def tokens_of_text(text: str) -> bytes:
    words = text.split()
    return tokens_of(words, [sum(_LETTER_WIDTHS.get(c, 1) for c in word) for word in words])


def letters_and_steps(tokens: bytes) -> tuple[Array, Array]:
    """Letters count from 1, and 0 is anything else. The middle step is an equal width."""
    codes = np.frombuffer(tokens, np.uint8).astype(np.int32)
    return codes >> _STEP_BITS, codes % 2**_STEP_BITS


def rhythms(steps: Array, words: int) -> Array:
    """Whether each of a few words in a row is narrower or wider than the last, or about as wide."""
    return runs(np.digitize(steps, (_STEPS // 2 - 1, _STEPS // 2 + 2)), 3, words)


def runs(digits: Array, base: int, length: int) -> Array:
    """Each `length` of them in a row, as one number."""
    powers = base ** np.arange(length, dtype=np.int64)
    return np.convolve(digits, powers, "valid") if len(digits) >= length else powers[:0]
