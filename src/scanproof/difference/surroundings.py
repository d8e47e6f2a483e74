"""What lies beyond the page in a photo: more of the sheet, or the desk and other papers."""

import cv2
import numpy as np

from scanproof.difference.observation import Observation
from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.pixels import Rect

_FEWEST_LETTERS, _LETTER_PX = 3, 7
_LEAST_CONTRAST, _OVER_GRAIN = 70, 6  # grey levels, and times the unrest of the paper between


def is_desk(seen: Observation, box: Rect) -> bool:
    """Writing out there has several dark strokes, with clean paper between them."""
    pair = seen.pair
    if pair.is_flat or pair.is_between_captures or box.within(pair.page).area > box.area / 2:
        return False
    box = box.within(Rect.of(pair.scan))
    ink, tones = seen.new_ink(box), pair.scan[box.window]
    letters = [piece for piece in components(ink) if min(piece.width, piece.height) >= _LETTER_PX]
    paper = tones[cv2.dilate(ink.view(np.uint8), square(5)) == 0]
    if len(letters) < _FEWEST_LETTERS or not paper.size:
        return True
    contrast = np.median(paper) - np.percentile(tones[ink], 20)
    return bool(
        contrast < max(_LEAST_CONTRAST, _OVER_GRAIN * np.ptp(np.percentile(paper, [10, 90])))
    )
