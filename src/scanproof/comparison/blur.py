"""Print that is too soft to vouch for, found by blurring the original until it looks the same.

The network calls print illegible only when it is well past reading, and misses look-alike letters
before that.
"""

import cv2
import numpy as np

from scanproof.comparison.coverage import BLURRED
from scanproof.comparison.differences import Difference
from scanproof.comparison.observation import Observation
from scanproof.comparison.overlay import Overlay
from scanproof.layout.ink import halved
from scanproof.pixels import Rect
from scanproof.verdicts import Kind

# In heights of a capital. Nearer the second, a fifth of look-alike edits went unseen.
_SHARP, _SOFT = 0.085, 0.14
_SHARP_SPOT, _SOFT_SPOTS = 0.12, (0.22, 0.35)  # in letter heights
_EXPLAINED = 0.85  # correlation
_LARGEST_SPOT_PX = 40_000


def soft_lines(seen: Observation) -> list[Difference]:
    if seen.pair.is_flat and _is_sharp_throughout(seen.pair):
        return []
    found = []
    for line in seen.layout.lines:
        heights = [word.height for word in line.words]
        if line.box.width < 2 * line.box.height or not 8 <= max(heights) <= 60:
            continue
        capital_px = max(
            0.8 * max(heights), float(np.median(heights)), seen.layout.letter_px * 0.75
        )
        sharp, soft = (_likeness(seen.pair, line.box, s * capital_px) for s in (_SHARP, _SOFT))
        if soft > max(sharp, _EXPLAINED) and _is_paled(seen.pair, line.box):
            found.append(Difference(Kind.UNCHECKED, line.box.grown(4), 1.0, BLURRED))
    return found if len(found) > 1 else []  # a lens does not blur one line alone


def smeared(seen: Observation, changes: list[Difference]) -> list[Difference]:
    """Differences that a heavy blur of the original accounts for."""
    found = []
    for change in changes:
        if change.kind is Kind.ADDED or change.box.area > _LARGEST_SPOT_PX:
            continue
        sharp, *soft = (
            _likeness(seen.pair, change.box, share * seen.layout.letter_px)
            for share in (_SHARP_SPOT, *_SOFT_SPOTS)
        )
        if max(soft) > max(sharp, _EXPLAINED) and _is_paled(seen.pair, change.box):
            found.append(Difference(Kind.UNCHECKED, change.box.grown(8), 1.0, BLURRED))
    return found


def _is_paled(pair: Overlay, box: Rect) -> bool:
    """Blur makes strokes wider and paler. Heavy toner only makes them wider."""
    window = box.grown(4).window
    return bool(0.1 < np.ptp(pair.scan[window]) / (np.ptp(pair.original[window]) + 1.0) < 0.72)


def _is_sharp_throughout(pair: Overlay) -> bool:
    """Spares an ordinary scan the cost of its layout."""
    original, scan = (cv2.Laplacian(halved(i), cv2.CV_16S) for i in (pair.original, pair.scan))
    return cv2.norm(scan) > 0.5 * cv2.norm(original)


def _likeness(pair: Overlay, box: Rect, blur_px: float) -> float:
    view = box.grown(16).within(Rect.of(pair.scan))
    inner = box.grown(3).shifted(-view.left, -view.top).window
    clean = cv2.GaussianBlur(pair.original[view.window], (0, 0), blur_px)[inner]
    return float(
        cv2.matchTemplate(clean, pair.scan[view.window][inner], cv2.TM_CCOEFF_NORMED).item()
    )
