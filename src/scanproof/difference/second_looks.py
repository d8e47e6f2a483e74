"""Further views of a region that the quick network is unsure of, by one too slow for a page."""

import cv2
import numpy as np

from scanproof.difference.evidence import answer_for
from scanproof.layout.ink import dark_ink
from scanproof.networks.pair_format import CELL_PX, STRIDE_PX, Evidence
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey, Rect
from scanproof.registration.overlay import Overlay

# Enlarging brings out a comma's tail, but also a photo's blur and the quirks of another font.
_CLOSER, _FARTHER = 1.4, 0.85
_PLAINLY_THE_SAME = -5.0  # a logit
_CONTEXT_PX = 36, 28
_FITTED_MARGIN_PX = 28, 10  # a few letters to each side, and no other line
_MOST_STRAIN = 0.25
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)


def peaks(pair: Overlay, box: Rect) -> list[float]:
    """The large network's evidence of a difference, at two sizes or from both sides.

    Beside a fold the warp can be a few pixels off, so in a photo the word is first fitted again.
    One affine fit over a word is far too stiff to turn one letter into another.
    """
    to_scan = np.eye(3) if pair.is_flat else _refitted(pair, box)
    has_fine_detail = pair.is_flat and not pair.stand_in[box.window].any()
    if (first := _peak(pair, box, 1, to_scan)) < _PLAINLY_THE_SAME:
        return [first, first]
    if pair.is_between_captures:
        return [first, _peak(pair, box, 1, to_scan, is_reversed=True)]
    return [first, _peak(pair, box, _CLOSER if has_fine_detail else _FARTHER, to_scan)]


def _peak(
    pair: Overlay, box: Rect, zoom: float, to_scan: Array, *, is_reversed: bool = False
) -> float:
    view = box.grown(*_CONTEXT_PX)
    size = np.ceil(np.multiply((view.width, view.height), zoom / STRIDE_PX)).astype(int) * STRIDE_PX
    corner = np.round(np.subtract(box.centre, size / zoom / 2))
    pose = np.vstack([np.column_stack([np.eye(2) / zoom, corner]), [0, 0, 1]])

    def seen(image: Grey, pose: Array, method: int = cv2.INTER_CUBIC) -> Grey:
        flags = method | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, pose[:2], size.tolist(), None, flags, cv2.BORDER_REPLICATE)

    stand_in = seen(pair.stand_in.view(np.uint8), pose, cv2.INTER_NEAREST)
    views = seen(pair.original, pose), seen(pair.scan, to_scan @ pose)
    first, second = views[::-1] if is_reversed else views
    answer = answer_for(first, second, stand_in, Network.LARGE_PAIR)
    x, y = (size // (2 * CELL_PX)).tolist()
    reach = [int(zoom * side / (2 * CELL_PX)) + 2 for side in (box.width, box.height)]
    # Print that one capture lacks may be pen on the other.
    channels = [Evidence.DIFFERS, Evidence.PEN] if is_reversed else [Evidence.DIFFERS]
    return float(answer[channels, *Rect(x, y, x, y).grown(*reach).window].max())


def _refitted(pair: Overlay, box: Rect) -> Array:
    word = box.grown(*_FITTED_MARGIN_PX).within(Rect.of(pair.scan))
    view = word.grown(16).within(Rect.of(pair.scan))
    clean, seen = (
        cv2.GaussianBlur(dark_ink(image[view.window], 15).astype(np.float32), (0, 0), 0.9)
        for image in (pair.original, pair.scan)
    )
    inner = word.shifted(-view.left, -view.top)
    near = inner.grown(6).within(Rect.of(seen))
    template = clean[inner.window]
    x, y = cv2.minMaxLoc(cv2.matchTemplate(seen[near.window], template, cv2.TM_CCOEFF_NORMED))[3]
    start = np.array([[1, 0, near.left + x], [0, 1, near.top + y]], np.float32)
    try:
        fit, pose = cv2.findTransformECC(template, seen, start, cv2.MOTION_AFFINE, _STOP)
    except cv2.error:  # how it says that the fit did not converge
        return np.eye(3)
    if fit < 0.7 or abs(pose[:, :2] - np.eye(2)).max() > _MOST_STRAIN:
        return np.eye(3)
    shift = pose[:, 2] + view[:2] - pose[:, :2] @ word[:2]
    return np.vstack([np.column_stack([pose[:, :2], shift]), [0, 0, 1]])
