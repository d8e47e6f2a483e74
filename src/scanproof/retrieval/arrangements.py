"""Hash keys for local arrangements of words, which survive edits elsewhere on the page.

As in locally likely arrangement hashing (Nakai, Kise and Iwamura), words are points, and a key
describes a few neighbours in terms that no affine view changes. Here three words span a frame
and the key is the signs of the ink's low frequencies in it, so three words have to be found again
and not seven. The keys whose signs are least in doubt are stored, and asked for first.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from scanproof.layout.ink import dark_ink, resized, square
from scanproof.pixels import Array, Grey, Ink, Points

KEY_BITS = 29
KEYED_PIXELS = 935_000  # 100 dpi
_WORD_BLUR_PX = 2.3  # joins letters, and leaves spaces open
_FAINTEST_PRINT = 45  # of 255; anything paler is not raised to black
_MOST_WORDS = 1500
_ENOUGH_TRIANGLES = 2500
_FLATTEST = 0.25  # a triangle's height over its longest side; flatter frames are unstable
_SAMPLES = 14  # on each side of the grid
_REACH = 2.8  # of the grid, in radii of the triangle; with less, keys collide ten times as often
_BLUR = 0.3  # of the triangle's size


@dataclass(frozen=True)
class Arrangements:
    """The surest first."""

    keys: Array
    centres: Points  # in fractions of the page
    doubts: Array  # for each key, a mask of the bit that is least sure


def levelled_ink(page: Grey, zoom: float = 1) -> Ink:
    """At the size of a sheet at 100 dpi times `zoom`, with pale print as strong as black."""
    ink = dark_ink(resized(page, zoom * math.sqrt(KEYED_PIXELS / page.size)), 13)
    ink = cv2.GaussianBlur(ink, (3, 3), 0.8)
    strongest = cv2.blur(cv2.dilate(ink, square(13)), (9, 9))
    return cv2.divide(np.maximum(ink, 6) - 6, np.maximum(strongest, _FAINTEST_PRINT), scale=250)


def word_points(ink: Ink) -> Points:
    """The centres of the blobs that words become when they are blurred, the largest first."""
    soft = cv2.GaussianBlur(ink, (0, 0), _WORD_BLUR_PX)
    ridge = cv2.subtract(soft, cv2.blur(soft, (13, 13)))
    bar = np.maximum(cv2.convertScaleAbs(cv2.dilate(ridge, square(11)), alpha=0.3), 12)
    inside = cv2.compare(ridge, bar, cv2.CMP_GT)
    outlines = cv2.findContours(inside, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    moments = [cv2.moments(outline) for outline in outlines if len(outline) > 4]
    blobs = np.array([(m["m10"], m["m01"], m["m00"]) for m in moments if 12 < m["m00"] < 4000])
    blobs = blobs.reshape(-1, 3)
    blobs = blobs[np.argsort(-blobs[:, 2], kind="stable")[:_MOST_WORDS]]
    return np.asarray(blobs[:, :2] / blobs[:, 2:], np.float32)


def arrangements(ink: Ink, words: Points) -> Arrangements:
    corners = _triangles(words)
    spectrum = _sampled(ink, corners) @ _FREQUENCIES
    clearness = np.abs(spectrum) / (np.linalg.norm(spectrum, axis=1, keepdims=True) + 20)
    # Roughly the log of the chance that a scan flips some sign.
    order = np.argsort(np.log1p(np.exp(-50 * clearness)).sum(1), kind="stable")
    bits = 1 << np.arange(KEY_BITS, dtype=np.int64)
    keys = (spectrum[order] > 0) @ bits
    first = np.sort(np.unique(keys, return_index=True)[1])
    centres = corners[order[first]].mean(1) / ink.shape[::-1]
    return Arrangements(keys[first], centres, bits[clearness[order[first]].argmin(1)])


def _triangles(words: Points) -> Array:
    """[triangle, corner, (x, y)]: the largest word first, then clockwise."""
    count = len(words)
    if count < 3:
        return np.zeros((0, 3, 2), np.float32)
    # A page with few words needs more arrangements of each.
    reach = min(int(np.clip(math.sqrt(2 * _ENOUGH_TRIANGLES / count) + 1, 5, 12)), count - 1)
    nearest = cv2.batchDistance(words, words, cv2.CV_32F, normType=cv2.NORM_L2SQR, K=reach + 1)[1]
    triples = nearest[:, [(0, *pair) for pair in combinations(range(1, reach + 1), 2)]]
    triples = np.sort(triples.reshape(-1, 3), axis=1).astype(np.int64)
    corners = words[triples[np.unique(triples @ [count**2, count, 1], return_index=True)[1]]]
    turn = _doubled_areas(corners)
    corners[turn < 0] = corners[turn < 0][:, [0, 2, 1]]
    longest_squared = np.square(corners - corners[:, [1, 2, 0]]).sum(2).max(1)
    return np.asarray(corners[np.abs(turn) > _FLATTEST * longest_squared])


def _doubled_areas(corners: Array) -> Array:
    a, b = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    return np.asarray(a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0])


def _sampled(ink: Ink, corners: Array) -> Array:
    """The ink on a grid in each triangle's frame, blurred in step with the triangle's size."""
    xs, ys = corners[..., 0] @ _GRID, corners[..., 1] @ _GRID
    levels = np.rint(np.log2(np.sqrt(_doubled_areas(corners)) * _BLUR)).clip(1, 5)
    samples = np.zeros(xs.shape, np.float32)
    for level in range(1, 6):
        ink = cv2.pyrDown(ink)
        if (chosen := levels == level).any():
            x, y = xs[chosen] / 2**level, ys[chosen] / 2**level
            samples[chosen] = cv2.remap(ink, x, y, cv2.INTER_LINEAR)
    return samples


def low_frequencies(side: int, count: int) -> Array:
    """[pixel, frequency]: a square's lowest DCT patterns, without its mean."""
    along = cv2.dct(np.eye(side, dtype=np.float32), flags=cv2.DCT_ROWS)
    rising = np.argsort(np.square(np.mgrid[:side, :side]).sum(0).ravel(), kind="stable")
    return np.kron(along, along)[:, rising[1 : count + 1]]


def _grid() -> Array:
    """[corner, sample]: weights that place a square grid around an equilateral triangle."""
    steps = np.linspace(-_REACH, _REACH, _SAMPLES)
    x, y = (axis.ravel() for axis in np.meshgrid(steps, steps))
    turns = 0.4 + np.arange(3) * 2 * np.pi / 3  # askew, so that no side lies along the grid
    weights = 1 + 2 * (np.outer(np.cos(turns), x) + np.outer(np.sin(turns), y))
    return np.asarray(weights / 3, np.float32)


_GRID, _FREQUENCIES = _grid(), low_frequencies(_SAMPLES, KEY_BITS)
