"""Local binary patterns with 8 points at radius 1 (Ojala et al.), as scikit-image numbers them."""

import numpy as np

from scanproof.compiling import compiled
from scanproof.pixels import Array, Grey

PATTERNS = 256
_DIAGONAL = round(0.5**0.5, 5)


def local_binary_patterns(image: Array) -> Grey:
    """Bit 0 is the right-hand neighbour, and the bits go anticlockwise. Outside the image is 0."""
    return _patterns(np.pad(image, 1))


def histogram(patterns: Grey) -> Array:
    return np.asarray(_counted(patterns) / max(patterns.size, 1), np.float32)


@compiled()
def _patterns(padded: Array) -> Grey:
    height, width = padded.shape[0] - 2, padded.shape[1] - 2
    patterns = np.empty((height, width), np.uint8)
    for y in range(height):
        up, row, down = padded[y], padded[y + 1], padded[y + 2]
        # The weights depend on the position, as they are rounded there in the reference.
        high, low = (y - _DIAGONAL) - (y - 1), (y + _DIAGONAL) - y
        for x in range(width):
            left, right, own = (x - _DIAGONAL) - (x - 1), (x + _DIAGONAL) - x, row[x + 1]
            mid_left = (1 - left) * row[x] + left * own
            mid_right = (1 - right) * own + right * row[x + 2]
            up_left = (1 - left) * up[x] + left * up[x + 1]
            up_right = (1 - right) * up[x + 1] + right * up[x + 2]
            down_left = (1 - left) * down[x] + left * down[x + 1]
            down_right = (1 - right) * down[x + 1] + right * down[x + 2]
            patterns[y, x] = (
                (row[x + 2] >= own)
                + 2 * ((1 - high) * up_right + high * mid_right >= own)
                + 4 * (up[x + 1] >= own)
                + 8 * ((1 - high) * up_left + high * mid_left >= own)
                + 16 * (row[x] >= own)
                + 32 * ((1 - low) * mid_left + low * down_left >= own)
                + 64 * (down[x + 1] >= own)
                + 128 * ((1 - low) * mid_right + low * down_right >= own)
            )
    return patterns


@compiled()
def _counted(patterns: Grey) -> Array:
    counts = np.zeros(PATTERNS, np.int64)
    for y in range(patterns.shape[0]):
        for x in range(patterns.shape[1]):
            counts[patterns[y, x]] += 1
    return counts
