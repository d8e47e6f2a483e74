"""Where words start and end, by the gaps alone. It holds when letters are broken to pieces."""

from collections.abc import Sequence

import numpy as np

from scanproof.layout.baselines import Line
from scanproof.pixels import Array

# In x-heights.
_SPECK, _RULE, _WIDEST_SPACE = 0.15, 12, 2
_TWO_WORDS = 13  # so the widest gap in this much of a line is a usual space
_NARROWEST_SPACE = 0.72  # of a usual one


def word_spans(boxes: Array, lines: Sequence[Line]) -> list[Array]:
    """For each line, [word, (left, right)] in pixels."""
    edges = []
    for line in lines:
        own = boxes[line.pieces]
        sizes = (own[:, 2:] - own[:, :2]) / line.x_height_px
        own = own[(sizes.max(1) > _SPECK) & (sizes[:, 0] < _RULE)]
        edges.append((own[:, 0], np.maximum.accumulate(own[:, 2])))
    if not edges:
        return []
    x_height = np.percentile([line.x_height_px for line in lines], 70)
    gaps = np.concatenate([[0], *(lefts[1:] - rights[:-1] for lefts, rights in edges)])
    gaps = np.sort(gaps[gaps < _WIDEST_SPACE * x_height])[::-1]
    length = sum(np.minimum(np.diff(rights) / x_height, 3).sum() for _, rights in edges)
    space = max(_NARROWEST_SPACE * gaps[min(int(length / _TWO_WORDS), len(gaps) - 1)], 1)
    spans = []
    for lefts, rights in edges:
        cuts = lefts[1:] - rights[:-1] > space
        starts, ends = np.append(True, cuts)[: len(lefts)], np.append(cuts, True)[: len(lefts)]
        spans.append(np.column_stack([lefts[starts], rights[ends]]))
    return spans
