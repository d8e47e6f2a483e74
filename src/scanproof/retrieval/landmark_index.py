"""An inverted index of the landmarks of the pages in one run."""

from collections.abc import Sequence

import numpy as np

from scanproof.pixels import Array
from scanproof.retrieval.text_index import highest

_PAGE_BITS = 32
_MOST_SHARERS = 24  # of a key that more pages have, each page reads only its neighbours


class LandmarkIndex:
    def __init__(self, pages: Sequence[Array]) -> None:
        postings = [keys.astype(np.int64) << _PAGE_BITS | n for n, keys in enumerate(pages)]
        self._postings = np.sort(np.concatenate([np.zeros(0, np.int64), *postings]))
        self._pages = pages

    def likest(self, page: int, count: int, left_out: range) -> list[tuple[int, float]]:
        """Pages by their number, each with how many keys it shares, the most first."""
        keys = self._pages[page].astype(np.int64) << _PAGE_BITS
        own = np.searchsorted(self._postings, keys | page)
        starts, ends = (np.searchsorted(self._postings, keys + (n << _PAGE_BITS)) for n in (0, 1))
        starts = np.maximum(starts, np.minimum(own - _MOST_SHARERS // 2, ends - _MOST_SHARERS))
        places = starts[:, None] + np.arange(_MOST_SHARERS)
        read = self._postings[places[places < ends[:, None]]]
        return highest(np.bincount(read % 2**_PAGE_BITS), count, left_out)
