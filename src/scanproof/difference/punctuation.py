"""Whether a speck stands as the page's own full stops do. Dust falls anywhere."""

import cv2
import numpy as np

from scanproof.layout.glyphs import components
from scanproof.layout.ink import dark_ink, square
from scanproof.pixels import Rect
from scanproof.registration.overlay import Overlay

_AROUND_PX = 48, 28  # a few letters to each side
_SMALLEST, _LARGEST = 0.14, 0.45  # of the letters' height
_OFF_THE_LINE_PX = 1


def is_a_dot_on_the_line(pair: Overlay, box: Rect) -> bool:
    view = box.grown(*_AROUND_PX).within(Rect.of(pair.scan))
    before, now = (dark_ink(image[view.window], 15) for image in (pair.original, pair.scan))
    pieces = components(now > now.max() // 2, 3)
    known = cv2.dilate(before, square(3)) > max(before.max() // 3, 30)
    at = box.shifted(-view.left, -view.top)
    letters = [p for p in pieces if p.height >= 8 and p.top < at.bottom and p.bottom > at.top - 8]
    letters = [p for p in letters if known[p.window].any()]
    new = [p for p in pieces if p.overlaps(at) and not known[p.window].any()]
    if len(new) != 1 or not letters:
        return False
    (dot,), height = new, np.median([letter.height for letter in letters])
    is_round = abs(dot.width - dot.height) <= 2 and _SMALLEST < dot.height / height < _LARGEST
    is_near = any(dot.grown(round(height / 2)).overlaps(letter) for letter in letters)
    level = sum(abs(letter.bottom - dot.bottom) <= _OFF_THE_LINE_PX for letter in letters)
    return bool(is_round and is_near and level >= len(letters) / 3)
