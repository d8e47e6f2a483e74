"""How a page's type is cut, set and inked. Unlike its paper, that changed with the times.

Lengths are in x-heights. Stored models depend on every number here; a change needs a new format.
"""

import warnings
from itertools import pairwise

import cv2
import numpy as np

from scanproof.deciphering import clustering
from scanproof.layout import pieces
from scanproof.layout.baselines import lines_of
from scanproof.layout.ink import dark_ink, square
from scanproof.layout.letters import Glyph, Word, lines_of_words
from scanproof.pixels import Array, Grey, Mask, Rect

_FEWEST_GLYPHS, _SHORTEST_LINE, _SAMPLED = 120, 12, 300


def measured(small: Grey, x_height_px: int) -> tuple[Array, Mask] | None:
    """The traits, and where the letters are. None if there are too few.

    In order: ascender, descender, width, tall letters, baseline and height jitter; letter gap, its
    jitter, word space, line pitch, unlike copies; uneven ink, weight, edge directions, contrast.
    """
    page = cv2.resize(small, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)  # for finer edges
    held, x_height = pieces.components_of(page), 2 * x_height_px
    rows = [line for line in lines_of(held.boxes) if len(line.pieces) >= _SHORTEST_LINE]
    text = [line for line in lines_of_words(held) if sum(map(len, line)) >= _SHORTEST_LINE]
    letters = [glyph for line in text for word in line for glyph in word]
    if len(letters) < _FEWEST_GLYPHS or not rows:
        return None
    boxes = np.concatenate([held.boxes[line.pieces] for line in rows])
    windows = [Rect(*box).window for box in boxes.tolist() if box[3] - box[1] > 0.75 * x_height]
    inside = np.zeros_like(page)
    for window in windows:
        inside[window] = 1
    pitches = np.diff([np.median(line.baselines) for line in rows]) / x_height
    with warnings.catch_warnings():  # a page in capitals has no descenders, and gets NaN for them
        warnings.simplefilter("ignore", RuntimeWarning)
        traits = [*_cut(letters), *_setting(text), np.log(np.median(pitches[pitches > 1]))]
        traits += [_unlikeness(letters), *_strokes(page, inside, windows)]
    known = np.nan_to_num(np.array(traits, float), nan=np.nan, posinf=np.nan, neginf=np.nan)
    return known, np.ascontiguousarray(inside[::2, ::2])


def _cut(letters: list[Glyph]) -> list[float]:
    top, bottom, width, has_mark = np.array(
        [(g.top, g.bottom, g.right - g.left, g.has_mark) for g in letters]
    ).T
    is_low, is_tall = (top < 1.2) & (bottom > -0.2), (top > 1.3) & (bottom > -0.2) & (has_mark == 0)
    return [
        np.median(top[is_tall]),
        np.median(bottom[bottom < -0.25]),
        np.median(width[is_low]),
        is_tall.mean(),
        _jitter(bottom[is_low], 0.12),
        _jitter((top - bottom)[is_low], 0.15),
    ]


def _setting(text: list[list[Word]]) -> list[float]:
    gaps = np.array([b.left - a.right for line in text for w in line for a, b in pairwise(w)])
    spaces = np.array([b[0].left - a[-1].right for line in text for a, b in pairwise(line)])
    return [np.median(gaps), _jitter(gaps, 0.2), np.log(np.median(spaces[spaces > 0]))]


def _jitter(values: Array, most: float) -> float:
    return float(np.log(np.minimum(np.abs(values - np.median(values)), most).mean() + 0.005))


def _unlikeness(letters: list[Glyph]) -> float:
    """Worn type and damp paper never print a letter the same way twice."""
    looks = clustering.looks_of(letters[:_SAMPLED])
    return float(np.log(np.median(1 - np.sort(looks @ looks.T)[:, -2]) + 0.001))


def _strokes(page: Grey, inside: Mask, windows: list[tuple[slice, slice]]) -> list[float]:
    ink = dark_ink(page, 41).astype(np.float32)
    peaks = np.array([np.percentile(ink[w], 95) for w in windows[:: len(windows) // _SAMPLED + 1]])
    ink /= np.median(peaks)
    near = cv2.dilate(inside, square(5)) > 0
    across, down = (cv2.Sobel(ink, -1, *order)[near] for order in ((1, 0), (0, 1)))
    stem, bar = (-cv2.Sobel(ink, -1, *order, ksize=5)[near] for order in ((2, 0), (0, 2)))
    edges = across + 1j * down
    energy, tones = np.abs(edges) ** 2, ink[near]
    # The second and fourth harmonics of the edges' directions.
    second, fourth = ((edges**2).sum(), (edges**4 / (energy + 1e-6)).sum()) / energy.sum()
    in_stem, in_bar = stem > np.maximum(2 * np.abs(bar), 1), bar > np.maximum(2 * np.abs(stem), 1)
    return [
        np.log(np.median(np.abs(np.diff(peaks))) / np.median(peaks) + 0.003),
        np.log(tones.sum() / np.abs(edges).sum()),
        *(second.real, second.imag, fourth.real, fourth.imag),
        np.log(tones[in_stem].mean() / tones[in_bar].mean()),
    ]
