"""Words and their letters on a page of any resolution, paper and light."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.layout.glyphs import components, letter_height
from scanproof.layout.ink import dark_ink, square
from scanproof.pixels import Grey, Mask, Rect

_FAINTEST_INK = 40  # of 255, against the paper nearby
_USUAL_LETTER_PX = 20
_SMALLEST_LETTER_PX = 7  # smaller pieces are the dots of a halftone


@dataclass(frozen=True)
class Print:
    ink: Mask
    letter_px: float
    words: list[Rect]


def find_print(page: Grey) -> Print:
    darkness = dark_ink(page, 25)
    strongest = cv2.dilate(darkness, square(9))
    ink = ((darkness > _FAINTEST_INK) & (darkness > strongest // 2)).view(np.uint8)
    pieces = [piece for piece in components(ink, 12) if piece.height >= _SMALLEST_LETTER_PX]
    letter_px = letter_height(pieces) or _USUAL_LETTER_PX
    gap = np.ones((max(round(letter_px / 7), 1), max(round(0.45 * letter_px), 3)), np.uint8)
    words = [
        word
        for word in components(cv2.morphologyEx(ink, cv2.MORPH_CLOSE, gap), 20)
        if max(0.6 * letter_px, _SMALLEST_LETTER_PX) <= word.height <= 4 * letter_px
        and word.width >= 0.3 * word.height
    ]
    return Print(ink, letter_px, words)
