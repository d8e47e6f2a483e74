"""What the quick reader takes and gives, shared by training and inference."""

import string
from enum import IntEnum

import cv2
import numpy as np

from scanproof.pixels import Array, Grey

HEIGHT_PX, SLICE_PX = 32, 3
MARGIN = 0.2  # of a line's height, above and below it in its strip
ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýßœčďěňřšťůžąćęłńśźżőűÀÁÂÄÅÆÇÈÉÊÍÎÑÓÔÖØÚÜČŠŽŁ"
SIGNS = string.punctuation.replace("_", "").replace("`", "") + "§€£¥°•«»¿¡©®×±☐☑☒"
# As a `Reading` has it: first no letter, and last a space. Lines to write on are not read.
ALPHABET = ("", *string.ascii_letters, *string.digits, *ACCENTED, *SIGNS, " ")
_LEAST_CONTRAST = 40  # grey levels; bare paper is not raised to black


class Unread(IntEnum):
    """Ink that is no letter of the alphabet. These logits follow those of the letters."""

    OTHER_SCRIPT = 0  # or a sign
    PEN = 1
    STRUCK = 2


def ink_of(strip: Grey, width_px: int, height_px: int = HEIGHT_PX) -> Array:
    """At that size, from 0 for paper to 1 for its darkest print."""
    is_halved = len(strip) > 1.5 * height_px
    method = cv2.INTER_AREA if is_halved else cv2.INTER_CUBIC
    sized: Grey = cv2.resize(strip, (width_px, height_px), interpolation=method)
    shares = np.bincount(sized[::2, ::2].ravel()).cumsum()
    darkest, lightest = np.searchsorted(
        shares, shares[-1] * np.array([0.01, 0.99]), "right"
    ).tolist()
    ink = (lightest - sized.astype(np.float32)) / max(lightest - darkest, _LEAST_CONTRAST)
    return np.asarray(ink.clip(0, 1), np.float32)
