"""The archived pages that share a passage with a text, however either is laid out."""

from sqlite3 import Connection

import numpy as np

from scanproof.archive import database, posting_lists, postings, tables
from scanproof.archive.indexing import phrase_postings
from scanproof.pixels import Array
from scanproof.retrieval import phrases

_COMMON = 24  # pages; a key with this many is read no further
_ALIGNED_PAGES = 8
_BAND = 16  # words; by fewer, a passage drifts between two readings of it
_FEWEST_VOTES = 2
_RIVAL = 0.15  # of the most votes; a text may run on for a few lines on the next page
_FEWEST_WORDS = 20


def shares(connection: Connection, tokens: bytes) -> dict[int, float]:
    """By page, how much of the text it has too."""
    asked = phrases.every(tokens)
    voted = _voted(_postings(connection, ~asked.keys), asked)
    if not voted:
        return {}
    from scanproof.retrieval.passages import shared_words  # Numba is slow to load

    shared = {page: shared_words(tokens, tables.words(connection, page))[0] for page in voted}
    return {
        page: float(words.mean()) for page, words in shared.items() if words.sum() >= _FEWEST_WORDS
    }


def _postings(connection: Connection, keys: Array) -> Array:
    if database.stored_format(connection) == database.FORMAT:
        return posting_lists.read(connection, keys, _COMMON)
    # On read-only media format 2 stays as it is, and has its words but no phrases.
    found, wanted = [], set(keys.tolist())
    for page, words in tables.all_words(connection):
        own = postings.on_page(phrase_postings(words), page)
        found += [posting for posting in own if posting >> postings.KEY_SHIFT in wanted]
    return np.array(found, np.int64)


def _voted(found: Array, asked: phrases.Phrases) -> list[int]:
    """Votes count together if their phrases lie as far apart in both texts."""
    phrase = np.searchsorted(asked.keys, ~posting_lists.keys_of(found))
    weights = np.bincount(phrase)[phrase] ** -0.5
    shifts = posting_lists.places_of(found) - asked.starts[phrase] + 2**15
    cells = posting_lists.pages_of(found) << 16 | shifts
    order = np.argsort(cells)
    cells, totals = cells[order], np.append(0, weights[order].cumsum())
    firsts, ends = np.arange(len(cells)), np.searchsorted(cells, cells + _BAND)
    votes = (totals[ends] - totals[firsts]) * (ends - firsts >= _FEWEST_VOTES)
    best = np.flatnonzero(votes > _RIVAL * votes.max(initial=0))
    best = best[np.argsort(-votes[best], kind="stable")]
    return list(dict.fromkeys((cells[best] >> 16).tolist()))[:_ALIGNED_PAGES]
