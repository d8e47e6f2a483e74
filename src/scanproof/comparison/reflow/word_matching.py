"""Lining up two sequences of words by their pictures, as a text diff does by their letters."""

from collections.abc import Sequence

import cv2
import numpy as np

from scanproof.pixels import Array, Grey, Rect

Run = list[tuple[int, int]]  # indices of words that follow each other in both sequences
_THUMBNAIL = 24, 8
_ALIKE = 0.55  # correlation of thumbnails
_LONGEST_CREDIT = 12  # words; a longer run is no surer


def likeness(first: Grey, own: Sequence[Rect], second: Grey, other: Sequence[Rect]) -> Array:
    """For each pair of words, their correlation; 0 if they differ in size or are not alike."""
    scores = _thumbnails(first, own) @ _thumbnails(second, other).T
    sizes, other_sizes = (np.array([(b.width, b.height) for b in boxes]) for boxes in (own, other))
    for axis, share in enumerate((0.04, 0.1)):
        lengths = sizes[:, None, axis]
        scores *= abs(lengths - other_sizes[:, axis]) <= 3 + share * lengths
    return np.asarray(scores * (scores > _ALIKE))


def common_runs(scores: Array) -> list[Run]:
    """The heaviest matching that keeps both orders. Words count for more in a long run."""
    weights = scores * np.minimum(_run_lengths(scores > 0), _LONGEST_CREDIT)
    best = np.zeros(np.add(weights.shape, 1), np.float32)
    for row, own in enumerate(weights):
        best[row + 1, 1:] = np.maximum.accumulate(np.maximum(best[row, 1:], best[row, :-1] + own))
    runs: list[Run] = []
    row, column = weights.shape
    while row and column:
        if best[row, column] == best[row - 1, column]:
            row -= 1
        elif best[row, column] == best[row, column - 1]:
            column -= 1
        else:
            row, column = row - 1, column - 1
            if not runs or runs[-1][0] != (row + 1, column + 1):
                runs.append([])
            runs[-1].insert(0, (row, column))
    return sorted(runs, key=len, reverse=True)


def _run_lengths(matches: Array) -> Array:
    before, after = (np.zeros(np.add(matches.shape, 2), np.int16) for _ in "ab")
    for row, own in enumerate(matches, 1):
        before[row, 1:-1] = (before[row - 1, :-2] + 1) * own
    for row, own in reversed(list(enumerate(matches, 1))):
        after[row, 1:-1] = (after[row + 1, 2:] + 1) * own
    return np.asarray((before + after - 1)[1:-1, 1:-1].clip(0))


def _thumbnails(image: Grey, boxes: Sequence[Rect]) -> Array:
    small = [cv2.resize(image[b.window], _THUMBNAIL, interpolation=cv2.INTER_AREA) for b in boxes]
    pictures = np.array(small, np.float32)
    vectors = (pictures - pictures.mean(axis=(1, 2), keepdims=True)).reshape(len(boxes), -1)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-3))
