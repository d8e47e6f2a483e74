"""What two fingerprints share: runs of words, and landmarks that agree on one view."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.duplicates.outcomes import MOSTLY, SAME_TEXT, Fingerprint, PageMatch
from scanproof.duplicates.trigrams import spans, terms_of
from scanproof.pixels import Array, Mask
from scanproof.verdicts import Relation

_FEWEST_LANDMARKS = 6
_TOLERANCE = 1.5  # letters
_CELL, _SPREAD = 8, 0.25  # in letters; the landmarks of a letterhead are many, and in few cells
_FEWEST_WORDS = 20
_MOST_REPEATS = 3  # of a trigram on a page; tables and leaders repeat theirs more
_REACH, _SLIP = 14, 2  # words: how far a run is followed, and how many may be lost or gained in it
_SUPPORT = 3  # other trigrams in the run, not counting those that overlap it
_GAP = 13  # words; misread initials leave gaps of this length in a passage that is the same


@dataclass(frozen=True)
class View:
    landmarks: int
    homographies: list[Array]  # from the first page to the second, the likeliest first


def view_between(first: Fingerprint, second: Fingerprint) -> View | None:
    _, own, other = np.intersect1d(first.keys, second.keys, assume_unique=True, return_indices=True)
    if len(own) < _FEWEST_LANDMARKS:
        return None
    source, target, reach = first.places[own], second.places[other], _TOLERANCE * second.letter_px
    affine, agreeing = cv2.estimateAffine2D(source, target, None, cv2.RANSAC, reach, 500)
    if affine is None or agreeing.sum() < _FEWEST_LANDMARKS:
        return None
    most, least = (
        np.linalg.svd(affine[:, :2], compute_uv=False) * first.letter_px / second.letter_px
    )
    if np.linalg.det(affine[:, :2]) <= 0 or least < 0.5 or most > 2:
        return None
    options = [np.vstack([affine, [0, 0, 1]])]
    if agreeing.sum() < 0.9 * len(own):
        free, inside = cv2.findHomography(source, target, cv2.USAC_DEFAULT, reach, maxIters=500)
        if free is not None and inside.sum() > 1.1 * agreeing.sum() + 2:
            options, agreeing = [free, *options], inside
    kept = agreeing.ravel() > 0
    spread = max(_spread(first, own[kept]), _spread(second, other[kept]))
    is_a_letterhead = (first.is_prose or second.is_prose) and spread < _SPREAD
    return None if is_a_letterhead else View(int(kept.sum()), options)


def _spread(page: Fingerprint, shared: Array) -> float:
    """How many parts of the page have shared landmarks, of as many as could."""
    cells = (page.places // (_CELL * page.letter_px)) @ (1, 1000)
    possible = min(len(np.unique(cells)), max(len(shared), 12))
    return len(np.unique(cells[shared])) / possible


def text_match(first: Fingerprint, second: Fingerprint) -> PageMatch | None:
    """None unless they share a passage."""
    own, other = _shared_words(first.words, second.words)
    if min(own.sum(), other.sum()) < _FEWEST_WORDS:
        return None
    shares = float(own.mean()), float(other.mean())
    relation = None
    # Most of the words on a short form are its template's.
    if max(shares) >= (SAME_TEXT if first.is_prose or second.is_prose else MOSTLY):
        relation = Relation.VERSION if min(shares) >= 0.9 * SAME_TEXT else Relation.PARTIAL
    return PageMatch(relation, False, shares, (own, other), min(shares))


def _shared_words(first: bytes, second: bytes) -> tuple[Mask, Mask]:
    """For each word of either page, whether it lies in a passage that the other has too."""
    (own, at), (other, there) = _telling_terms(first), _telling_terms(second)
    order = np.argsort(other, kind="stable")
    starts, ends = (np.searchsorted(other[order], own, side) for side in ("left", "right"))
    a, b = np.repeat(at, ends - starts), there[order[spans(starts, ends - starts)]]
    apart, slip = np.abs(a[:, None] - a), np.abs((a - b)[:, None] - (a - b))
    in_run = ((apart >= 3) & (apart <= _REACH) & (slip <= _SLIP)).sum(1) >= _SUPPORT
    return _covered(a[in_run], len(first)), _covered(b[in_run], len(second))


def _telling_terms(words: bytes) -> tuple[Array, Array]:
    terms = terms_of(words)
    _, kinds, counts = np.unique(terms, return_inverse=True, return_counts=True)
    kept = np.flatnonzero(counts[kinds] <= _MOST_REPEATS)
    return terms[kept], kept.astype(np.int16)


def _covered(starts: Array, count: int) -> Mask:
    covered, starts = np.zeros(count, bool), np.unique(starts)
    for start, gap in zip(
        starts.tolist(), np.diff(starts, append=count + _GAP).tolist(), strict=True
    ):
        covered[start : start + (gap if gap <= _GAP else 3)] = True
    return covered
