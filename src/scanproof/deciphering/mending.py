"""Joining the halves of letters whose hairlines the scanner dropped all over a page."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scanproof.layout.letters import Glyph, Word, joined

# In x-heights.
_WIDEST, _WIDEST_LOW = 1.4, 2.0  # an h, and an m
_BOUND = 0.85  # of a symbol's uses; a real letter also starts words and follows wide ones


class Mending(NamedTuple):
    widest_gap: float
    paired: float  # the share of either symbol's uses in which the two stand together


GENTLE, FORCEFUL = Mending(0.2, 0.25), Mending(0.32, 0.13)


def mended(words: Sequence[Word], numbered: list[list[int]], how: Mending) -> list[Word] | None:
    """None if no letters are broken often enough to tell."""
    labels = np.concatenate(numbered)
    pairs: Counter[tuple[int, int]] = Counter()
    for word, own in zip(words, numbered, strict=True):
        pairs.update(
            pair for n, pair in enumerate(pairwise(own)) if _may_join(word[n], word[n + 1], how)
        )
    uses, bound = np.bincount(labels), np.zeros(labels.max() + 1)
    for (_, second), count in pairs.items():
        bound[second] += count
    is_fragment = (bound >= _BOUND * uses) & (uses >= 4)
    halves = {
        (a, b)
        for (a, b), count in pairs.items()
        if is_fragment[b] or (count >= 4 and count >= how.paired * max(uses[a], uses[b]))
    }
    whole = []
    for word, own in zip(words, numbered, strict=True):
        glyphs = word[:1]
        for glyph, pair in zip(word[1:], pairwise(own), strict=True):
            if pair in halves and _may_join(glyphs[-1], glyph, how):
                glyphs[-1] = joined([glyphs[-1], glyph])
            else:
                glyphs.append(glyph)
        whole.append(glyphs)
    return whole if len(labels) - sum(map(len, whole)) > 0.005 * len(labels) else None


def _may_join(first: Glyph, second: Glyph, how: Mending) -> bool:
    widest = _WIDEST_LOW if max(first.top, second.top) < 1.2 else _WIDEST
    is_one_letter_wide = second.right - first.left < widest
    is_narrow = second.right - second.left < 0.8
    is_close = second.left - first.right < how.widest_gap
    return is_close and is_narrow and is_one_letter_wide and not (first.has_mark or second.has_mark)
