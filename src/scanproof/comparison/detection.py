"""The cascade from an overlay to evidence: screen, block encoder, pair network."""

import cv2
import numpy as np

from scanproof.comparison import blocks, screen
from scanproof.comparison.alphabet import consult_the_alphabet
from scanproof.comparison.evidence import gather_evidence
from scanproof.comparison.observation import Observation
from scanproof.comparison.overlay import MAP_PX, Overlay
from scanproof.comparison.realignment import look_again_realigned
from scanproof.layout.ink import square
from scanproof.networks.pair_format import BLOCK_PX, STRIDE_PX
from scanproof.pixels import Array, Mask, Rect

# The encoder overlooks about one edit in a hundred if it may clear any block, and about one in a
# thousand if it may clear only those with less than this residual.
_WEAK_RESIDUAL = 2.0


def observe(pair: Overlay) -> Observation:
    step = STRIDE_PX // MAP_PX
    on_sheet = cv2.erode(pair.sheet.view(np.uint8), square(3))[step // 2 :: step, step // 2 :: step]
    residuals = np.where(on_sheet, screen.residuals(pair.original, pair.scan), 0)
    evidence = gather_evidence(pair.original, pair.scan, _uncleared(pair, residuals))
    look_again_realigned(pair.original, pair.scan, evidence, is_flat=pair.is_flat)
    consult_the_alphabet(pair.original, pair.scan, evidence)
    return Observation(pair, evidence)


def _uncleared(pair: Overlay, residuals: Array) -> Mask:
    """The suspect cells, less those in blocks that the encoder finds alike."""
    suspect = residuals > screen.SUSPECT
    side = BLOCK_PX // STRIDE_PX
    rows, columns = np.floor_divide(residuals.shape, side)
    worst = residuals[: rows * side, : columns * side].reshape(rows, side, columns, side)
    worst = worst.max(axis=(1, 3))
    weak = np.argwhere((worst > screen.SUSPECT) & (worst < _WEAK_RESIDUAL)).tolist()
    cells = [Rect.sized(column * side, row * side, side, side) for row, column in weak]
    if cells:
        scores = blocks.similarities(pair.original, pair.scan, [c.scaled(STRIDE_PX) for c in cells])
        for block, score in zip(cells, scores, strict=True):
            suspect[block.window] &= score < blocks.PAPER_THRESHOLD
    return suspect
