"""Print that a device weakened or dropped, which nobody removed."""

import cv2
import numpy as np

from scanproof.comparison.differences import Difference
from scanproof.comparison.observation import Observation
from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.pixels import Grey, Mask, Rect
from scanproof.verdicts import Kind

_LARGEST_DOT_PX = 6
_DOT_FINDING_PX = 20


def has_only_faded(seen: Observation, difference: Difference) -> bool:
    box = difference.box
    if difference.kind not in (Kind.REMOVED, Kind.REPLACED):
        return False
    is_small = max(box.width, box.height) <= _DOT_FINDING_PX
    if is_small and (_is_a_lone_speck(seen, box) or _is_a_faded_dot(seen, box)):
        return True
    return seen.pair.is_flat and _is_dropped_shading(seen, box.grown(6))


def _is_a_lone_speck(seen: Observation, box: Rect) -> bool:
    """An original may have dust too."""
    around = seen.pair.original[box.grown(16).window]
    return bool(0 < np.count_nonzero(around < 200) <= 16 and not seen.new_ink(box).sum() > 16)


def _is_a_faded_dot(seen: Observation, box: Rect) -> bool:
    """Blur and a camera's denoising take more from a full stop than from the letters beside it."""
    clean = seen.pair.original[box.grown(1).window]
    pieces = components(clean < (int(clean.min()) + int(clean.max())) / 2, 2)
    dots = [p for p in pieces if p.within(Rect.of(clean).grown(-1)) == p]
    dots = [dot.shifted(box.left - 1, box.top - 1) for dot in dots]
    if seen.pair.is_flat or len(dots) != 1 or max(dots[0].width, dots[0].height) > _LARGEST_DOT_PX:
        return False
    around = seen.pair.scan[dots[0].grown(20, 12).window]
    strokes, paper = np.percentile(around, [2, 70])
    own = seen.pair.scan[dots[0].grown(0, 1).window].min()
    above, below = (seen.pair.scan[dots[0].shifted(0, y).window].mean() for y in (-6, 6))
    return bool(0.25 < (min(paper, max(above, below)) - own) / (paper - strokes + 1) < 0.8)


def _is_dropped_shading(seen: Observation, box: Rect) -> bool:
    """A patch of pale colour turned white, by a scanner that keeps no greys anywhere."""
    original, scan = seen.pair.original[box.window], seen.pair.scan[box.window]
    lost = (cv2.erode(scan, square(3)) > 230) & (original < 200)
    pale = cv2.dilate(_even_greys(original).view(np.uint8), square(9)) > 0
    if not lost.any() or pale[lost].mean() < 0.9 or seen.new_ink(box).any():
        return False
    return bool(_even_greys(seen.pair.scan).mean() < 1e-4)


def _even_greys(image: Grey) -> Mask:
    darkest, lightest = cv2.erode(image, square(5)), cv2.dilate(image, square(5))
    return np.asarray((darkest > 130) & (lightest < 235) & (lightest - darkest < 12))
