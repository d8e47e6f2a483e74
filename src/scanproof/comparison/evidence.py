"""The pair network's opinion on the parts of a page that earlier steps could not clear."""

from collections.abc import Iterator

import cv2
import numpy as np

from scanproof.comparison.closer_looks import look_again
from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.networks import runner
from scanproof.networks.pair_format import CELL_PX, STRIDE_PX, Evidence, pair_channels
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey, Mask, Rect

_CELLS_A_STRIDE = STRIDE_PX // CELL_PX
_CONTEXT_STRIDES = 2  # a letter on each side
_LARGEST_PIECE_STRIDES = 2500  # keeps the network's working memory near 100 MB


def gather_evidence(original: Grey, scan: Grey, suspect: Mask) -> Array:
    """[Evidence, row, column] for cells of CELL_PX. `suspect` has one entry for each STRIDE_PX."""
    evidence = np.zeros((len(Evidence), *np.multiply(suspect.shape, _CELLS_A_STRIDE)), np.float32)
    for core in _pieces(suspect, Rect.of(suspect)):
        piece = core.grown(_CONTEXT_STRIDES).within(Rect.of(suspect))
        window = piece.scaled(STRIDE_PX).window
        answer = runner.run(Network.PAIR, pair_channels(original[window], scan[window])[None])[0]
        kept = core.grown(1).within(piece)
        cells = evidence[:, *kept.scaled(_CELLS_A_STRIDE).window]
        inner = kept.shifted(-piece.left, -piece.top).scaled(_CELLS_A_STRIDE)
        np.maximum(cells, answer[:, *inner.window], out=cells)
    look_again(original, scan, evidence[Evidence.DIFFERS])
    return evidence


def _pieces(suspect: Mask, within: Rect) -> Iterator[Rect]:
    """Boxes that cover the suspect cells and little else."""
    grown = cv2.dilate(suspect[within.window].astype(np.uint8), square(2 * _CONTEXT_STRIDES - 1))
    covered = np.zeros(grown.shape, bool)
    for cluster in sorted(components(grown), key=lambda box: -box.area):
        if covered[cluster.window].all():
            continue
        covered[cluster.window] = True
        cluster = cluster.shifted(within.left, within.top)
        box = Rect.sized(*cv2.boundingRect(suspect[cluster.window].astype(np.uint8)))
        box = box.shifted(cluster.left, cluster.top)
        filled = grown[box.shifted(-within.left, -within.top).window].mean()
        if box.area <= 40 or (filled > 0.7 and box.area <= _LARGEST_PIECE_STRIDES):
            yield box
            continue
        x, y = map(int, box.centre)
        if box.width > box.height:
            halves = box._replace(right=x), box._replace(left=x)
        else:
            halves = box._replace(bottom=y), box._replace(top=y)
        for half in halves:
            yield from _pieces(suspect, half)
