"""Further views of spots that the network is unsure of: edits stay in all, and accidents fade."""

from typing import NamedTuple

import cv2
import numpy as np

from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.networks import runner
from scanproof.networks.pair_format import CELL_PX, Evidence, pair_channels
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey, Rect

_DOUBTFUL, _SURE = 0.06, 0.995
_LARGEST_SPOT_CELLS = 12
_MOST_SPOTS = 150
_SIDE_PX = 96


class _View(NamedTuple):
    zoom: float
    mirrored: bool = False
    retoned: bool = False  # the original is given the scan's weight and greys


_VIEWS = (_View(0.85), _View(1.4, mirrored=True), _View(1.0, mirrored=True, retoned=True))


def look_again(original: Grey, scan: Grey, differs: Array) -> None:
    """Replace each small, doubtful spot of `differs` by its mean over the views."""
    spots = [
        spot
        for spot in components(cv2.dilate((differs > _DOUBTFUL).view(np.uint8), square(3)))
        if max(spot.width, spot.height) <= _LARGEST_SPOT_CELLS
        and differs[spot.window].max() < _SURE
    ]
    for spot in sorted(spots, key=lambda spot: differs[spot.window].max())[-_MOST_SPOTS:]:
        first = differs[spot.window]
        peaks = [first.max(), *(_peak(original, scan, spot, view) for view in _VIEWS)]
        first *= np.mean(peaks) / peaks[0]


def _peak(original: Grey, scan: Grey, spot: Rect, view: _View) -> float:
    step = np.array([-1 if view.mirrored else 1, 1]) / view.zoom
    corner = np.multiply(spot.centre, CELL_PX) - step * _SIDE_PX / 2
    pose = np.column_stack([np.diag(step), corner])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    clean, seen = (
        cv2.warpAffine(image, pose, (_SIDE_PX, _SIDE_PX), None, flags, cv2.BORDER_REPLICATE)
        for image in (original, scan)
    )
    clean = _retoned(clean, seen) if view.retoned else clean
    answer = runner.run(Network.PAIR, pair_channels(clean, seen)[None])[0, Evidence.DIFFERS]
    middle = len(answer) // 2
    reach = (round(side * view.zoom / 2) for side in (spot.width, spot.height))
    return float(answer[Rect(middle, middle, middle, middle).grown(*reach).window].max())


def _retoned(original: Grey, scan: Grey) -> Grey:
    soft, shares = cv2.GaussianBlur(original, (0, 0), 0.7), np.linspace(0, 100, 41)
    own = np.percentile(soft, shares) + shares * 1e-4  # np.interp needs them to rise
    return np.asarray(np.interp(soft, own, np.percentile(scan, shares)), np.uint8)
