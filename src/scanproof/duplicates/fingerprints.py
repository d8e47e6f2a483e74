"""What is kept of a page to look for its copies: a token for each word, and its landmarks."""

import math

import numpy as np

from scanproof.deciphering import skimming
from scanproof.documents.source import Page
from scanproof.duplicates.outcomes import Fingerprint
from scanproof.layout import pieces
from scanproof.layout.blankness import is_blank
from scanproof.layout.glyphs import inked_letter_height
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Array, Grey, Points
from scanproof.retrieval.arrangements import KEYED_PIXELS, arrangements, levelled_ink, word_points

# Letters are made this many pixels high. Prose has keys enough at the first size.
_LANDMARK_LETTER_PX = (6, 7.5, 5, 9.5)
_SHEET_ZOOM = 0.85
_KEYS_A_SIZE = 1000
_USUAL_LETTER = 1 / 130  # of the side of a square as large as the page


def fingerprint(page: Page) -> Fingerprint:
    picture = pieces.flat_picture(page)[0].picture
    held = pieces.components_of(picture)
    letter_px = inked_letter_height(held.boxes)
    read = skimming.skimmed(picture, held)
    size = letter_px or _USUAL_LETTER * math.sqrt(picture.size)
    return Fingerprint(
        read.tokens,
        read.is_prose,
        not letter_px and is_blank(sheet_sized(picture)),
        size,
        *_landmarks(picture, size, read.is_prose),
    )


def _landmarks(picture: Grey, letter_px: float, is_prose: bool) -> tuple[Array, Points]:
    keys, places = [], []
    by_letters = [
        px / letter_px / math.sqrt(KEYED_PIXELS / picture.size) for px in _LANDMARK_LETTER_PX
    ]
    # Letters that broke seem smaller than they are, so the size of the sheet gets a say too.
    by_sheet = [_SHEET_ZOOM] * (abs(math.log(by_letters[0] / _SHEET_ZOOM)) > 0.06)
    for zoom in (*by_sheet, *by_letters[: 1 if is_prose else None]):
        ink = levelled_ink(picture, min(zoom, 2.2))
        found = arrangements(ink, word_points(ink))
        keys.append(found.keys[:_KEYS_A_SIZE])
        places.append(found.centres[:_KEYS_A_SIZE] * picture.shape[::-1])
    unique, first = np.unique(np.concatenate(keys), return_index=True)
    return unique.astype(np.int32), np.concatenate(places)[first].astype(np.float32)
