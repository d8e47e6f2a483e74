"""Votes for the archived pages that share arrangements with a scan, confirmed by geometry."""

from dataclasses import dataclass
from sqlite3 import Connection

import cv2
import numpy as np

from scanproof.archive import posting_lists, postings, tables
from scanproof.archive.indexing import points_of
from scanproof.archive.posting_lists import keys_of, pages_of
from scanproof.pixels import Array, Mask, Points
from scanproof.retrieval.arrangements import Arrangements

DECISIVE = 7.0  # a confirmed score that pages which only share a header or a table do not reach
_FIRST_KEYS = 160
_COMMON = 12  # pages; a key with this many is read no further
_KEYS_FOR_TWINS, _MOST_TWINS = 64, 50_000
_TWIN_SHARE = 0.2
_CONFIRMED_PAGES = 8
_FEWEST_VOTES = 4  # any three fit some view
_TOLERANCE = 0.05  # of the page: its places are 0.03 apart, and paper bends


@dataclass(frozen=True)
class _Votes:
    postings: Array
    seen_at: Points
    sharers: Array  # for each vote, how many pages its key went to


def scores(connection: Connection, found: Arrangements) -> dict[int, float]:
    """Of the confirmed pages, by their id and the best first.

    The surest keys settle most scans. Failing that, all are asked, each also with a sign turned.
    """
    votes = _votes(connection, found.keys[:_FIRST_KEYS], found.centres[:_FIRST_KEYS])
    confirmed = _confirmed(votes)
    if not confirmed or _score(votes, confirmed[0][1]) < DECISIVE:
        keys = np.concatenate([found.keys, found.keys ^ found.doubts])
        votes = _votes(connection, keys, np.tile(found.centres, (2, 1)))
        confirmed = _confirmed(votes)
    return {page: _score(votes, agreeing) for page, agreeing in confirmed}


def twins(connection: Connection, page: int) -> list[int]:
    """The pages that share many of an archived page's own keys: its drafts, or its template's."""
    keys = np.array(postings.unpacked(tables.keys(connection, page))[:_KEYS_FOR_TWINS], np.int64)
    keys = keys[keys >= 0]
    found = posting_lists.read(connection, keys, _MOST_TWINS)
    pages, shared = np.unique(pages_of(found), return_counts=True)
    return [int(twin) for twin in pages[shared >= max(_TWIN_SHARE * len(keys), _FEWEST_VOTES)]]


def _votes(connection: Connection, keys: Array, centres: Points) -> _Votes:
    keys, first = np.unique(keys, return_index=True)
    found = posting_lists.read(connection, keys, _COMMON)
    asked = np.searchsorted(keys, keys_of(found))
    return _Votes(found, centres[first[asked]], np.bincount(asked)[asked])


def _score(votes: _Votes, chosen: Array) -> float:
    """At most 1 for each place, since one word in large type gives many keys on any page."""
    places = len(np.unique(posting_lists.places_of(votes.postings[chosen])))
    return min(float((votes.sharers[chosen] ** -0.5).sum()), places)


def _confirmed(votes: _Votes) -> list[tuple[int, Array]]:
    """Pages with the votes that agree on one view of them, the best first."""
    pages, owners, counts = np.unique(
        pages_of(votes.postings), return_inverse=True, return_counts=True
    )
    weights = np.bincount(owners, votes.sharers**-0.5) * (counts >= _FEWEST_VOTES)
    confirmed: list[tuple[int, Array]] = []
    best = 0.0
    for owner in np.argsort(-weights, kind="stable")[: 3 * _CONFIRMED_PAGES]:
        if weights[owner] <= 0.3 * best or len(confirmed) == _CONFIRMED_PAGES:
            break
        own = np.flatnonzero(owners == owner)
        agreeing = own[_in_one_view(points_of(votes.postings[own]), votes.seen_at[own])]
        if len(agreeing) >= _FEWEST_VOTES:
            confirmed.append((int(pages[owner]), agreeing))
            best = max(best, _score(votes, agreeing))
    return sorted(confirmed, key=lambda entry: -_score(votes, entry[1]))


def _in_one_view(stored: Points, seen: Points) -> Mask:
    view, agreeing = cv2.estimateAffine2D(seen, stored, None, cv2.RANSAC, _TOLERANCE, 150, 0.99, 0)
    if view is not None:
        most, least = np.linalg.svd(view[:, :2], compute_uv=False)
        # Both are in fractions of their page, so a turned or half page is stretched here.
        if np.linalg.det(view[:, :2]) > 0 and least > 0.2 and most < min(4 * least, 4):
            return np.asarray(agreeing.ravel() > 0)
    # Votes from one spot, as on a page with one paragraph, are too close to fix a view.
    near = [
        np.linalg.norm(p - np.median(p, axis=0), axis=1) < 2 * _TOLERANCE for p in (stored, seen)
    ]
    return np.asarray(near[0] & near[1])
