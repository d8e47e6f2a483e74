"""An inverted index of texts: conditional trigrams (Lee and Hull, 2001), and rhythms of words."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from scanproof.pixels import Array
from scanproof.retrieval.tokens import LETTERS, RHYTHM_WORDS, letters_and_steps, rhythms, runs

_TRIGRAMS_LENGTH = 0.6  # unrelated texts share more of them than of rhythms
_TERMS = 2**16
_POSTINGS_READ = 60_000  # for one page, from its rarest term on, however many pages there are


def trigrams(letters: Array) -> Array:
    """Of the letters that are known."""
    return np.asarray(runs(letters, LETTERS, 3)[runs(letters == 0, 1, 3) == 0])


def terms_of(tokens: bytes) -> Array:
    letters, steps = letters_and_steps(tokens)
    return np.concatenate([trigrams(letters), LETTERS**3 + rhythms(steps, RHYTHM_WORDS)])


class TextIndex:
    """Similarity is the dot product of term frequencies, weighted by their rarity."""

    def __init__(
        self, pages: Sequence[bytes], terms_in: Callable[[bytes], Array] = terms_of
    ) -> None:
        self._terms_in = terms_in
        counted = [np.unique(terms_in(page), return_counts=True) for page in [*pages, b""]]
        terms = np.concatenate([own for own, _ in counted])
        self._sizes = np.bincount(terms, minlength=_TERMS)
        self._rarity = np.log(1 + (len(pages) + 1) / (self._sizes + 1)).astype(np.float32)
        owners = np.repeat(np.arange(len(counted), dtype=np.int32), [len(t) for t, _ in counted])
        weights = np.concatenate([self._weighted(*own) for own in counted])
        self._postings = csr_array((weights, (terms, owners)), (_TERMS, len(counted)))

    def likest(
        self, page: bytes, count: int, left_out: range = range(0)
    ) -> list[tuple[int, float]]:
        """Pages by their number, each with its similarity, the highest first."""
        terms, counts = np.unique(self._terms_in(page), return_counts=True)
        weights, order = (
            self._weighted(terms, counts),
            np.argsort(self._sizes[terms], kind="stable"),
        )
        order = order[self._sizes[terms[order]].cumsum() <= _POSTINGS_READ]
        return highest(weights[order] @ self._postings[terms[order]], count, left_out)

    def _weighted(self, terms: Array, counts: Array) -> Array:
        weights = np.sqrt(counts, dtype=np.float32) * self._rarity[terms]
        # Each kind by itself, so that a page that was deciphered still finds one that was not.
        for kind, length in ((terms < LETTERS**3, _TRIGRAMS_LENGTH), (terms >= LETTERS**3, 1)):
            weights[kind] *= length / (np.linalg.norm(weights[kind]) + 1e-9)
        return np.asarray(weights)


def highest(scores: Array, count: int, left_out: range) -> list[tuple[int, float]]:
    scores[left_out.start : left_out.stop] = 0
    best = np.argpartition(-scores, count)[:count] if len(scores) > count else range(len(scores))
    return sorted(((int(n), float(scores[n])) for n in best if scores[n]), key=lambda s: -s[1])
