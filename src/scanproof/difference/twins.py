"""The same glyph elsewhere on the page: a printer's own font shows on all of them."""

import cv2
import numpy as np

from scanproof.difference.observation import Observation
from scanproof.networks.pair_format import Evidence
from scanproof.pixels import Grey, Rect

_SAME_SHAPE = 0.92  # correlation
_FEWEST_TWINS, _MOST_TRIED = 2, 60
_LARGEST_GLYPH_PX = 60


def twin_evidence(seen: Observation, box: Rect) -> float | None:
    """The upper quartile of the network's evidence against the twins of the glyph in `box`."""
    layout, original = seen.layout, seen.pair.original
    own = max(layout.glyphs_at(box), key=lambda glyph: glyph.within(box).area, default=None)
    if own is None or max(own.width, own.height) > _LARGEST_GLYPH_PX:
        return None
    shape = _soft(original, own.grown(1))
    peaks = [
        seen.at(Evidence.DIFFERS, other).max()
        for other in layout.glyphs_sized_like(own)[:_MOST_TRIED]
        if not other.overlaps(box)
        and cv2.matchTemplate(_soft(original, other.grown(3)), shape, cv2.TM_CCOEFF_NORMED).max()
        > _SAME_SHAPE
    ]
    return float(np.percentile(peaks, 75)) if len(peaks) >= _FEWEST_TWINS else None


def _soft(image: Grey, box: Rect) -> Grey:
    centre = np.subtract(box.centre, 0.5).tolist()
    return cv2.GaussianBlur(cv2.getRectSubPix(image, (box.width, box.height), centre), (3, 3), 0.7)
