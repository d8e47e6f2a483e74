"""The pair network's evidence on the parts of a page that the screen could not clear."""

from collections.abc import Iterator

import cv2
import numpy as np

from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.networks import runner
from scanproof.networks.pair_format import CELL_PX, STRIDE_PX, Evidence, pair_input
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey, Mask, Rect
from scanproof.registration.overlay import Overlay

CLEARED = -20.0  # the evidence where the screen saw nothing
_CELLS_A_STRIDE = STRIDE_PX // CELL_PX
_CONTEXT_STRIDES = 2  # a letter on each side
_LARGEST_PIECE_STRIDES = 1200  # keeps the network's working memory near 100 MB


def gather_evidence(pair: Overlay, suspect: Mask) -> Array:
    """Logits as [Evidence, row, column], for cells of CELL_PX."""
    evidence = np.full((len(Evidence), *pair.sheet.shape), CLEARED, np.float32)
    on_sheet = cv2.dilate(pair.sheet.view(np.uint8), square(_CELLS_A_STRIDE), anchor=(0, 0))
    suspect = suspect & (on_sheet[::_CELLS_A_STRIDE, ::_CELLS_A_STRIDE] > 0)
    for core in _pieces(suspect, Rect.of(suspect)):
        piece = core.grown(_CONTEXT_STRIDES).within(Rect.of(suspect))
        window = piece.scaled(STRIDE_PX).window
        answer = answer_for(pair.original[window], pair.scan[window], pair.stand_in[window])
        near = cv2.dilate(suspect[piece.window].view(np.uint8), square(3))
        kept = core.grown(1).within(piece)
        inner = kept.shifted(-piece.left, -piece.top)
        wanted = near[inner.window].repeat(_CELLS_A_STRIDE, 0).repeat(_CELLS_A_STRIDE, 1) > 0
        cells = evidence[:, *kept.scaled(_CELLS_A_STRIDE).window]
        np.maximum(cells, answer[:, *inner.scaled(_CELLS_A_STRIDE).window], out=cells, where=wanted)
    evidence[:, ~pair.sheet] = CLEARED
    return evidence


def answer_for(
    original: Grey, scan: Grey, stand_in: Mask, network: Network = Network.PAIR
) -> Array:
    logits: Array = runner.run(network, pair_input(original, scan, stand_in)[None])[0]
    return logits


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
