"""A second look at differences after fitting their words once more.

Beside a fold, or where a feeder jerked, the warp can be a few pixels off. One affine fit over a
whole word takes that out, and is far too stiff to turn one letter into another.
"""

import cv2
import numpy as np

from scanproof.comparison.differences import cell_groups
from scanproof.networks import runner
from scanproof.networks.pair_format import CELL_PX, STRIDE_PX, Evidence, channels, pair_channels
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey, Rect

_FITTED_MARGIN_PX = 28, 10  # a few letters to each side, and no other line
_CONTEXT_PX = 32
_LARGEST_SPOT_CELLS = 60, 14
_MOST_SPOTS = 40
_LEAST_GAIN, _GOOD_FIT = 0.04, 0.7  # in correlation
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 1e-3)


def look_again_realigned(original: Grey, scan: Grey, evidence: Array, *, is_flat: bool) -> None:
    suspect = evidence[Evidence.DIFFERS] > 0.3
    if not is_flat:  # print that is well out of place looks like pen
        suspect |= evidence[Evidence.PEN] > 0.3
    spots = [box.grown(1) for box, _ in cell_groups(suspect, 2, 0)]
    widest, tallest = _LARGEST_SPOT_CELLS
    for spot in [s for s in spots if s.width <= widest and s.height <= tallest][:_MOST_SPOTS]:
        fitted = spot.scaled(CELL_PX).grown(*_FITTED_MARGIN_PX)
        around = fitted.grown(_CONTEXT_PX)
        view = Rect(*(edge // STRIDE_PX * STRIDE_PX for edge in around))
        if view.within(Rect.of(scan)) != view:
            continue
        clean, seen = original[view.window], scan[view.window]
        better = _realigned(
            clean, seen, fitted.shifted(-view.left, -view.top), 0.1 if is_flat else 0.3
        )
        if better is not None:
            answer = runner.run(Network.PAIR, pair_channels(clean, better)[None])[0]
            inner = spot.shifted(-view.left // CELL_PX, -view.top // CELL_PX)
            evidence[:, *spot.window] = answer[:, *inner.window]


def _realigned(original: Grey, scan: Grey, word: Rect, most_strain: float) -> Grey | None:
    clean, seen = (cv2.GaussianBlur(channels(image)[1], (0, 0), 0.9) for image in (original, scan))
    template = clean[word.window]
    before = cv2.matchTemplate(seen[word.window], template, cv2.TM_CCOEFF_NORMED).item()
    near = word.grown(8)
    _, _, _, (x, y) = cv2.minMaxLoc(
        cv2.matchTemplate(seen[near.window], template, cv2.TM_CCOEFF_NORMED)
    )
    start = np.array([[1, 0, near.left + x], [0, 1, near.top + y]], np.float32)
    try:
        after, pose = cv2.findTransformECC(template, seen, start, cv2.MOTION_AFFINE, _STOP)
    except cv2.error:  # how it says that the fit did not converge
        return None
    if (
        after < max(before + _LEAST_GAIN, _GOOD_FIT)
        or abs(pose[:, :2] - np.eye(2)).max() > most_strain
    ):
        return None
    pose[:, 2] = pose[:, 2] - pose[:, :2] @ (word.left, word.top)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(scan, pose, scan.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
