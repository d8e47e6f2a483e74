"""The four steps of Li et al. (2025), for paragraphs that a scan may have joined or split.

A paragraph of like area and shape on both pages says how one page lies on the other. Paragraphs
that then overlap are taken together, and the positions of what they span are compared. The score
counts the paragraphs that agree, where the paper asks that all do.
"""

import math

import numpy as np

from scanproof.compiling import compiled
from scanproof.pixels import Array

_SEEDS = 5  # the largest paragraphs of the scan
_AREA_TOLERANCE, _LOG_ASPECT_TOLERANCE = 0.2, 0.223
_POSITION_TOLERANCE = 0.005  # of the page: about a millimetre


@compiled()
def scores(seen: Array, known: Array, ends: Array) -> Array:
    """From 0 to 1 for each known page. Page n has the boxes from `ends[n]` to `ends[n + 1]`."""
    best = np.zeros(len(ends) - 1)
    for page in range(len(best)):
        boxes = known[ends[page] : ends[page + 1]]
        for seed in seen[:_SEEDS]:
            for box in boxes:
                if _is_like(seed, box):
                    best[page] = max(best[page], _agreement(seen, boxes, seed, box))
    return best


@compiled()
def _is_like(a: Array, b: Array) -> bool:
    across, down = (a[2] - a[0]) / (b[2] - b[0]), (a[3] - a[1]) / (b[3] - b[1])
    is_as_large = abs(across * down - 1) <= _AREA_TOLERANCE
    return bool(is_as_large and abs(np.log(across / down)) < _LOG_ASPECT_TOLERANCE)


@compiled()
def _agreement(seen: Array, known: Array, seed: Array, partner: Array) -> float:
    scale = (partner[2:] - partner[:2]).sum() / (seed[2:] - seed[:2]).sum()
    laid = np.concatenate((seen, known))
    for edge in range(4):
        axis = edge % 2
        shift = partner[axis] + partner[axis + 2] - scale * (seed[axis] + seed[axis + 2])
        laid[: len(seen), edge] = scale * seen[:, edge] + shift / 2
    groups = _overlapping(laid, len(seen))
    spans = np.full((len(laid), 2, 4), np.nan)  # [group, page, edge]
    for n, box in enumerate(laid):
        span = spans[groups[n], int(n >= len(seen))]
        for axis in range(2):
            span[axis] = np.fmin(span[axis], box[axis])
            span[axis + 2] = np.fmax(span[axis + 2], box[axis + 2])
    agreeing = 0.0
    for span in spans:
        if not np.isnan(span[0, 0] + span[1, 0]):
            apart = (span[0] - span[1]) / _POSITION_TOLERANCE
            agreeing += np.exp(-(apart * apart).sum() / 4)
    return agreeing / math.sqrt(len(seen) * len(known))


@compiled()
def _overlapping(boxes: Array, first: int) -> Array:
    """A group for each box. The `first` ones are of one page, and the rest of the other."""
    groups = np.arange(len(boxes))
    for a in range(first):
        for b in range(first, len(boxes)):
            if _lies_in(boxes[a], boxes[b]) or _lies_in(boxes[b], boxes[a]):
                old, new = groups[b], groups[a]
                for n in range(len(boxes)):
                    groups[n] = new if groups[n] == old else groups[n]
    return groups


@compiled()
def _lies_in(part: Array, whole: Array) -> bool:
    x, y = (part[0] + part[2]) / 2, (part[1] + part[3]) / 2
    return bool(whole[0] < x < whole[2] and whole[1] < y < whole[3])
