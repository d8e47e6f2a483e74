"""Which letters of a document's pages are the same letter, in the same type and size."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scanproof.age.impressions import Impression
from scanproof.pixels import Array

_SAMPLE, _TURN_SAMPLE, _MOST_MODELS = 1500, 60, 250
# Cosines between looks: of two captures from one printer, and the least from two printers.
_ONE_MODEL, _SAME_LETTER = 0.993, 0.95
_SAME_SIZE = 0.08  # the next size of type is a tenth larger


def turned_alike(pages: Sequence[Impression]) -> list[Impression]:
    """With their letters the same way up as those of the fullest."""
    fullest = max(pages, key=lambda page: len(page.sizes))
    return [replace(page, looks=_turned_like(page.looks, fullest.looks)) for page in pages]


def letter_numbers(pages: Sequence[Impression]) -> list[Array]:
    """For each page, the number of each letter's model, or -1 if it is like none."""
    looks = [_flat(page.looks) for page in pages]
    share = _SAMPLE // len(pages) + 1
    picks = [np.s_[:: len(own) // share + 1] for own in looks]
    models, sizes = _models(
        np.vstack([own[pick] for own, pick in zip(looks, picks, strict=True)], dtype=np.float32),
        np.hstack([page.sizes[pick] for page, pick in zip(pages, picks, strict=True)]),
        np.hstack([np.full(len(looks[n][pick]), n) for n, pick in enumerate(picks)]),
    )
    numbers = []
    for own, page in zip(looks, pages, strict=True):
        likeness = _likeness(own.astype(np.float32), page.sizes, models, sizes)
        numbers.append(np.insert(likeness, 0, _SAME_LETTER, axis=1).argmax(1) - 1)
    return numbers


def repeated_share(page: Impression) -> float:
    """Of its letters, those that it has twice or more. The specks of a picture seldom repeat."""
    looks = _flat(page.looks).astype(np.float32)
    return float(np.mean((_likeness(looks, page.sizes, looks, page.sizes) > _ONE_MODEL).sum(1) > 1))


def _flat(looks: Array) -> Array:
    return looks.reshape(len(looks), math.prod(looks.shape[1:]))


def _turned_like(looks: Array, others: Array) -> Array:
    """By the quarter turn with which they are most like those."""
    sample = looks[:: len(looks) // _TURN_SAMPLE + 1].astype(np.float32)
    known = _flat(others[:: len(others) // (4 * _TURN_SAMPLE) + 1]).astype(np.float32)

    def likeness(turns: int) -> float:
        return float((_flat(np.rot90(sample, turns, (1, 2))) @ known.T).max(1, initial=0).sum())

    return np.rot90(looks, max(range(4), key=likeness), (1, 2))


def _models(looks: Array, sizes: Array, owners: Array) -> tuple[Array, Array]:
    """The mean look and size of each group of like letters, the commonest first.

    A group on one page only gives none, so an odd page's letters must join those of the others.
    """
    alike = _likeness(looks, sizes, looks, sizes) > _ONE_MODEL
    groups: list[Array] = []
    is_free = np.ones(len(looks), bool)
    for n in np.argsort(-alike.sum(1), kind="stable").tolist():
        if is_free[n] and len(groups) < _MOST_MODELS:
            if (owners[alike[n]] != owners[n]).any():
                groups.append(alike[n] & is_free)
            is_free &= ~alike[n]
    members = np.array(groups, np.float32).reshape(len(groups), len(looks))
    means = members @ looks
    return means / np.linalg.norm(means, axis=1, keepdims=True), members @ sizes / members.sum(1)


def _likeness(looks: Array, sizes: Array, others: Array, other_sizes: Array) -> Array:
    return np.asarray(looks @ others.T * (np.abs(sizes[:, None] - other_sizes) < _SAME_SIZE))
