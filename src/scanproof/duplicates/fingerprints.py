"""What is kept of a page to look for its copies: the start of each word, and its landmarks."""

import math

import numpy as np

from scanproof.archive.arrangements import SHEET_PIXELS, arrangements, levelled_ink, word_points
from scanproof.comparison.original import sheet_sized
from scanproof.deciphering import pieces, skimming
from scanproof.deciphering.language import initials_of
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.duplicates.outcomes import Fingerprint
from scanproof.layout.blankness import is_blank
from scanproof.layout.flattening import Flat, flattened
from scanproof.pixels import Array, Grey, Points

# Letters are made this many pixels high. A page with few words gets its keys at several sizes.
_LANDMARK_LETTER_PX = (6, 7.5, 5, 9.5)
_KEYS_A_SIZE, _ENOUGH_KEYS = 1000, 1000
_FEWEST_LETTERS = 25
_USUAL_LETTER = 1 / 130  # of the side of a square as large as the page
_READABLE, _PROSE_WORDS = 0.15, 130  # the share of known words, and how many there are


def flat_picture(page: Page) -> tuple[Flat, tuple[int, ...]]:
    """With the shape of the page that it was made from."""
    picture = reading.render(page, pixels=pieces.DRAWN_PIXELS)
    return flattened(picture), picture.shape


def fingerprint(page: Page) -> Fingerprint:
    picture = flat_picture(page)[0].picture
    held = pieces.pieces_of(page, picture)
    letter_px = _letter_height(held.boxes)
    read = skimming.skimmed(held)
    size = letter_px or _USUAL_LETTER * math.sqrt(picture.size)
    return Fingerprint(
        initials_of(read.words),
        read.known_words >= _READABLE and len(read.words) >= _PROSE_WORDS,
        not letter_px and is_blank(sheet_sized(picture)),
        size,
        *_landmarks(picture, size),
    )


def _letter_height(boxes: Array) -> float | None:
    """A mean over the middle of the ink, which moves little when letters break or run together."""
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    letters = np.flatnonzero((heights >= 6) & (widths < 2.5 * heights) & (widths > 0.3 * heights))
    letters = letters[np.argsort(heights[letters])][: round(0.97 * len(letters))]
    if len(letters) < _FEWEST_LETTERS:
        return None
    ink = (widths * heights)[letters].cumsum()
    first, last = np.searchsorted(ink, [0.15 * ink[-1], 0.75 * ink[-1]])
    return float(np.exp(np.log(heights[letters[first : last + 1]]).mean()))


def _landmarks(picture: Grey, letter_px: float) -> tuple[Array, Points]:
    keys, places = [], []
    for wanted in _LANDMARK_LETTER_PX:
        zoom = wanted / letter_px / math.sqrt(SHEET_PIXELS / picture.size)
        ink = levelled_ink(picture, min(zoom, 2.2))
        found = arrangements(ink, word_points(ink))
        keys.append(found.keys[:_KEYS_A_SIZE])
        places.append(found.centres[:_KEYS_A_SIZE] * picture.shape[::-1])
        if sum(map(len, keys)) >= _ENOUGH_KEYS:
            break
    unique, first = np.unique(np.concatenate(keys), return_index=True)
    return unique.astype(np.int32), np.concatenate(places)[first].astype(np.float32)
