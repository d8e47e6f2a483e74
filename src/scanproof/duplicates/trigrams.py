"""Conditional trigrams (Lee and Hull, 2001), and the inverted index that scores pages by them."""

from collections.abc import Sequence

import numpy as np

from scanproof.pixels import Array

_LETTER_BITS = 5
_TERMS = 2 ** (3 * _LETTER_BITS)
_POSTINGS_READ = 40_000  # for one page, from its rarest trigram on, however many pages there are


def terms_of(letters: bytes) -> Array:
    """A number for each three letters in a row. Given a page's initials, these are conditional."""
    codes = np.frombuffer(letters, np.uint8).astype(np.int32)
    codes = np.where(codes >= ord("a"), codes % 2**_LETTER_BITS, 0)
    return np.asarray((codes[:-2] << _LETTER_BITS | codes[1:-1]) << _LETTER_BITS | codes[2:])


class TrigramIndex:
    """Similarity is the dot product of trigram frequencies, weighted by rarity, at length 1."""

    def __init__(self, pages: Sequence[bytes]) -> None:
        counted = [np.unique(terms_of(page), return_counts=True) for page in [*pages, b""]]
        terms = np.concatenate([own for own, _ in counted])
        self._sizes = np.bincount(terms, minlength=_TERMS)
        self._starts = self._sizes.cumsum() - self._sizes
        self._rarity = np.log(1 + (len(pages) + 1) / (self._sizes + 1)).astype(np.float32)
        order = np.argsort(terms.astype(np.uint16), kind="stable")
        owners = np.repeat(np.arange(len(counted), dtype=np.int32), [len(t) for t, _ in counted])
        self._pages = owners[order]
        self._weights = np.concatenate([self._weighted(*own) for own in counted])[order]

    def likest(
        self, page: bytes, count: int, left_out: range = range(0)
    ) -> list[tuple[int, float]]:
        """Pages by their number, each with its similarity, the highest first."""
        terms, counts = np.unique(terms_of(page), return_counts=True)
        weights, order = (
            self._weighted(terms, counts),
            np.argsort(self._sizes[terms], kind="stable"),
        )
        order = order[self._sizes[terms[order]].cumsum() <= _POSTINGS_READ]
        sizes = self._sizes[terms[order]]
        read = spans(self._starts[terms[order]], sizes)
        scores = np.bincount(
            self._pages[read], self._weights[read] * np.repeat(weights[order], sizes)
        )
        return highest(scores, count, left_out)

    def _weighted(self, terms: Array, counts: Array) -> Array:
        weights = np.sqrt(counts, dtype=np.float32) * self._rarity[terms]
        return np.asarray(weights / (np.linalg.norm(weights) + 1e-9))


def spans(starts: Array, sizes: Array) -> Array:
    """All the positions in those ranges."""
    return np.asarray(np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes))


def highest(scores: Array, count: int, left_out: range) -> list[tuple[int, float]]:
    scores[left_out.start : left_out.stop] = 0
    best = np.argpartition(-scores, count)[:count] if len(scores) > count else range(len(scores))
    return sorted(((int(n), float(scores[n])) for n in best if scores[n]), key=lambda s: -s[1])
