"""The paper's change detection: encode 64×64 blocks, and compare them by their cosine.

Li et al. 2025, sections 3.2.2 and 3.2.3.
"""

import cv2
import numpy as np

from scanproof.networks import runner
from scanproof.networks.pair_format import BLOCK_PX
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey, Rect

PAPER_THRESHOLD = 0.9
_SHIFTS_PX = (-16, -8, 0, 8, 16)
_BATCH = 100


def similarities(original: Grey, scan: Grey, blocks: list[Rect]) -> Array:
    return np.asarray((_encoded(original, blocks) * _encoded(scan, blocks)).sum(axis=1))


def second_look(original: Grey, scan: Grey, block: Rect) -> float:
    """The best similarity among 25 shifted windows, which forgives a block that is misplaced."""
    windows = [block.shifted(x, y) for x in _SHIFTS_PX for y in _SHIFTS_PX]
    return float((_encoded(scan, windows) @ _encoded(original, [block])[0]).max())


def blocks_over(area: Rect) -> list[Rect]:
    return [
        Rect.sized(x, y, BLOCK_PX, BLOCK_PX)
        for y in range(area.top, area.bottom, BLOCK_PX)
        for x in range(area.left, area.right, BLOCK_PX)
    ]


def _encoded(image: Grey, blocks: list[Rect]) -> Array:
    size, half_pixel = (BLOCK_PX, BLOCK_PX), 0.5
    crops = [
        cv2.getRectSubPix(image, size, np.subtract(b.centre, half_pixel).tolist())[None]
        for b in blocks
    ]
    batches = (np.stack(crops[start : start + _BATCH]) for start in range(0, len(crops), _BATCH))
    return np.concatenate([runner.run(Network.ENCODER, batch) for batch in batches])
