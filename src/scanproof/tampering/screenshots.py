"""Telling a page that was never on paper, also after it was resized and compressed.

A program sets each line exactly level on a ground of one tone. A printer and a scanner do not:
even on a straightened scan, like letters of one line stand a fraction of a pixel higher or lower.
"""

import numpy as np

from scanproof.documents.jpeg import BLOCK_PX
from scanproof.pixels import Array, Grey

_REACH_PX = 5  # of the patch around a corner
_SAME_LINE_PX = 3
_APART_PX = 60  # the nearer, the less a skew shows
_FEWEST_PAIRS, _MOST_PAIRS = 12, 2000
_LIKEST_SHARE = 0.4  # the others may be different letters
_LEVEL_PX = 0.045  # the most level real scans have about 0.05, and most screenshots half of that
_LEAST_FLAT = 0.2  # of the blocks; dense small print leaves few empty


def is_set_level(luminance: Grey, soft: Grey, pairs: Array) -> bool:
    """`pairs` holds like corners as [pair, 2, (x, y)], and `soft` is the blurred picture."""
    return _flat_share(luminance) > _LEAST_FLAT and _wobble_px(soft, pairs) < _LEVEL_PX


def _flat_share(luminance: Grey) -> float:
    rows, columns = (side // BLOCK_PX for side in luminance.shape)
    whole = luminance[: rows * BLOCK_PX, : columns * BLOCK_PX]
    blocks = whole.reshape(rows, BLOCK_PX, columns, BLOCK_PX)[::3, :, ::3]
    return float(np.mean(np.ptp(blocks, axis=(1, 3)) <= 1))


def _wobble_px(soft: Grey, pairs: Array) -> float:
    """The median difference in height between like corners on one line."""
    across, down = np.abs(pairs[:, 1] - pairs[:, 0]).T
    pairs = pairs[(down <= _SAME_LINE_PX) & (across >= _APART_PX)]
    if len(pairs) < _FEWEST_PAIRS:
        return np.inf
    pairs = pairs[:: len(pairs) // _MOST_PAIRS + 1]
    steps = np.arange(-_REACH_PX, _REACH_PX + 1)
    xs, ys = (pairs[..., axis, None, None] for axis in (0, 1))
    first, second = soft[ys + steps[:, None], xs + steps].astype(np.float32).swapaxes(0, 1)
    # One step of Lucas and Kanade's method gives the shift that is left, below a pixel.
    slopes = np.stack(np.gradient((first + second) / 2, axis=(1, 2)), -1).reshape(len(pairs), -1, 2)
    change = (first - second).reshape(len(pairs), -1, 1)
    shifts = np.linalg.pinv(slopes) @ change
    misfit = (slopes @ shifts - change).std(axis=(1, 2)) / (first.std(axis=(1, 2)) + 1)
    rises = np.abs(pairs[:, 1, 1] - pairs[:, 0, 1] + shifts[:, 0, 0])
    count = max(round(_LIKEST_SHARE * len(pairs)), _FEWEST_PAIRS)
    return float(np.median(rises[np.argsort(misfit)[:count]]))
