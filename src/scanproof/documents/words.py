"""Splitting text into words and joining them, in scripts with and without spaces."""

import unicodedata
from collections.abc import Iterable

_TYPED = str.maketrans("“”„‘’‚–—−", "\"\"\"'''---")
_ALIKE_IN_PRINT = str.maketrans("I|CKOPSUVWXZ{}", "llckopsuvwxz[]")


def is_unspaced(letter: str) -> bool:
    return not letter.isascii() and unicodedata.east_asian_width(letter) in "WF"


def joined(words: Iterable[str]) -> str:
    text = ""
    for word in filter(None, words):
        is_tight = not text or (is_unspaced(text[-1]) and is_unspaced(word[0]))
        text += word if is_tight else f" {word}"
    return text


def as_typed(text: str) -> str:
    """Without what a reader of print mixes up: spaces, ligatures, dashes and quotes."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_TYPED).split())


def look_alike(a: str, b: str) -> bool:
    """They differ only in letters that some fonts print the same, or in their size alone."""
    return a.translate(_ALIKE_IN_PRINT) == b.translate(_ALIKE_IN_PRINT)
