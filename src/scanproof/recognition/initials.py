"""The first letter of each word on a page. Only the words' beginnings are read, side by side."""

import cv2
import numpy as np

from scanproof.layout.ink import resized
from scanproof.networks.line_format import ALPHABET, HEIGHT_PX, SLICE_PX, Unread
from scanproof.pixels import Array, Grey
from scanproof.recognition.quick_reader import read_quickly

_ABOVE, _BELOW = 2.15, 1.0  # the baseline, in x-heights: a line with the reader's margins
_SLICES, _SPACE_PX = 8, 6  # for each word: a space, and about two letters
_OPENERS = [ALPHABET.index(sign) for sign in ("", " ", "(", "[", '"', "'")]
_LIKELY = 0.5


def initials(page: Grey, words: Array) -> list[str]:
    """Empty where in doubt. `words` is [word, (left, right, baseline, x-height)] in pixels."""
    reading, unread = read_quickly(_beginnings(page, words))
    chances = reading.chances[reading.padding : -reading.padding].reshape(len(words), _SLICES, -1)
    best = chances.argmax(2)
    is_letter = ~np.isin(best, _OPENERS)
    is_letter[:, 0] = False  # the end of the word before
    each, first = np.arange(len(words)), is_letter.argmax(1)
    is_latin = unread[:, Unread.OTHER_SCRIPT].reshape(len(words), -1)[each, first] < _LIKELY
    is_read = is_letter.any(1) & is_latin & (chances[each, first].max(1) > _LIKELY)
    return [ALPHABET[number] for number in best[each, first] * is_read]


def _beginnings(page: Grey, words: Array) -> Grey:
    """One strip, at the reader's size."""
    scale = min(1.2 * HEIGHT_PX / (_ABOVE + _BELOW) / float(np.median(words[:, 3])), 1)
    left, right, baseline, x_height = (words * scale).astype(np.float32).T[..., None, None]
    step = x_height * (_ABOVE + _BELOW) / HEIGHT_PX
    rows, columns = np.mgrid[:HEIGHT_PX, : _SLICES * SLICE_PX].astype(np.float32)
    xs = left + (columns - _SPACE_PX) * step
    ys = baseline - _ABOVE * x_height + (rows + 0.5) * step - 0.5
    flat_xs, flat_ys = (own.reshape(-1, _SLICES * SLICE_PX) for own in (xs, ys))
    small = resized(page, scale)
    crops = cv2.remap(small, flat_xs, flat_ys, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    crops = crops.reshape(xs.shape)
    crops[(xs < left - 2 * step) | (xs > right + 1)] = np.percentile(crops[::5], 75)
    return np.asarray(np.hstack(list(crops)))
