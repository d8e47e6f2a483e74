"""The pair network's opinion on the parts of a page that earlier steps could not clear."""

from collections.abc import Iterator

import cv2
import numpy as np

from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.networks import runner
from scanproof.networks.pair_format import CELL_PX, STRIDE_PX, Evidence, pair_channels
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey, Mask, Rect

_CELLS_A_STRIDE = STRIDE_PX // CELL_PX
_CONTEXT_STRIDES = 2  # a letter on each side
_LARGEST_PIECE_STRIDES = 2500  # keeps the network's working memory near 100 MB
_DOUBTFUL = 0.12  # from here on a spot gets further looks
_LOOK_PX = 96
_MOST_LOOKS = 150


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
    _look_again(original, scan, evidence[Evidence.DIFFERS])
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


def _look_again(original: Grey, scan: Grey, differs: Array) -> None:
    """Average in mirrored and shifted views of each small spot: edits stay, and accidents fade."""
    spots = components(cv2.dilate((differs > _DOUBTFUL).view(np.uint8), square(3)))
    spots = [s for s in spots if max(s.width, s.height) <= 12 and differs[s.window].max() < 0.995]
    side = _LOOK_PX // CELL_PX
    for spot in sorted(spots, key=lambda s: differs[s.window].max())[-_MOST_LOOKS:]:
        views = [differs[spot.window]]
        for shift, step in ((0, -1), (1, 1), (2, -1)):
            x, y = (int(edge) - side // 2 + shift for edge in spot.centre)
            x, y = np.clip((x, y), 0, np.subtract(differs.shape[::-1], side)).tolist()
            window = Rect.sized(x, y, side, side).scaled(CELL_PX).window
            pair = pair_channels(original[window], scan[window])[None, ..., ::step]
            answer = runner.run(Network.PAIR, np.ascontiguousarray(pair))[0, Evidence.DIFFERS]
            views.append(answer[:, ::step][spot.shifted(-x, -y).window])
        differs[spot.window] = np.mean(views, axis=0)
