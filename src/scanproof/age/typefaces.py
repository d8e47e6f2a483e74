"""How far a page's letters are from being in the typeface of the other pages.

A printer fattens, thins or blurs every letter alike. What no such change explains is the design.
"""

from collections.abc import Sequence

import numpy as np

from scanproof.pixels import Array

_FEWEST_OWN, _FEWEST_ELSEWHERE = 2, 3  # of a letter


def misfits(looks: Sequence[Array], numbers: Sequence[Array]) -> list[float]:
    """For each page, 1 less the cosine of its typical letter with the best fit from the others'.

    `looks` is [letter, y, x] with all pages the same way up, and `numbers` is -1 where unknown.
    """
    kinds = np.arange(max(own.max(initial=0) for own in numbers) + 1)[:, None]

    def summed(page: int) -> tuple[Array, Array]:
        members = (numbers[page] == kinds).astype(np.float32)
        return members.sum(1), np.tensordot(members, looks[page].astype(np.float32), 1)

    all_counts, all_sums = summed(0)
    for counts, sums in map(summed, range(1, len(looks))):
        all_counts, all_sums = all_counts + counts, all_sums + sums
    found = []
    for counts, sums in map(summed, range(len(looks))):
        elsewhere = all_counts - counts
        shared = (counts >= _FEWEST_OWN) & (elsewhere >= _FEWEST_ELSEWHERE)
        weights = np.sqrt(np.minimum(counts, elsewhere)[shared])
        theirs = (all_sums - sums)[shared]
        found.append(_misfit(_unit(sums[shared]), _unit(theirs), weights) if shared.any() else 1)
    return found


def _misfit(own: Array, theirs: Array, weights: Array) -> float:
    places = np.arange(own.shape[1]) - (own.shape[1] - 1) / 2
    blur = np.diff(np.pad(np.eye(len(places)), ((1, 1), (0, 0))), 2, axis=0)
    stretch = places[:, None] * np.gradient(np.eye(len(places)), axis=0)
    changes = np.stack(
        [theirs, theirs**2, blur @ theirs, theirs @ blur.T, stretch @ theirs, theirs @ stretch.T],
        -1,
    )
    weighted = (changes * weights[:, None, None, None]).reshape(own.size, -1)
    amounts = np.linalg.lstsq(weighted, (own * weights[:, None, None]).ravel())[0]
    left = 1 - (own * _unit(changes @ amounts)).sum((1, 2))
    return float(np.quantile(left, 0.5, weights=weights, method="inverted_cdf"))


def _unit(looks: Array) -> Array:
    return np.asarray(looks / (np.linalg.norm(looks, axis=(1, 2), keepdims=True) + 1e-9))
