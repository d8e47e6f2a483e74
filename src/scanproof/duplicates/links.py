"""What two fingerprints share: runs of words, and landmarks that agree on one view."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.duplicates.outcomes import SAME_TEXT, Fingerprint, PageMatch
from scanproof.pixels import Array
from scanproof.verdicts import Relation

_FEWEST_LANDMARKS = 6
_TOLERANCE = 1.5  # letters
_CELL, _SPREAD = 8, 0.25  # in letters; the landmarks of a letterhead are many, and in few cells
_FEWEST_WORDS = 20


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
    if np.linalg.det(affine[:, :2]) <= 0 or least < 0.35 or most > min(2 * least, 2.8):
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
    from scanproof.retrieval.passages import shared_words  # Numba is slow to load

    own, other = shared_words(first.words, second.words)
    if min(own.sum(), other.sum()) < _FEWEST_WORDS:
        return None
    shares = float(own.mean()), float(other.mean())
    relation = None
    # A form's words are its template's, and tokens cannot tell one number from another.
    if max(shares) >= SAME_TEXT and (first.is_prose or second.is_prose):
        relation = Relation.VERSION if min(shares) >= 0.9 * SAME_TEXT else Relation.PARTIAL
    return PageMatch(relation, False, shares, (own, other), min(shares))
