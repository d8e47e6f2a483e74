"""Patches that repeat another part of the page down to its noise.

Two printings of one word fall differently on the pixel grid and on the paper's grain. A copy made
in an editor differs from its source only by what later compression added to each.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.pixels import Array, Grey, Rect
from scanproof.tampering.screenshots import is_set_level
from scanproof.tampering.spectra import RISING, spectra

_BLUR_PX = 1.0  # compression noise is finer than this; differences in print are not
_SPAN_PX = 3  # between the 8×8 samples that describe a point
_REACH_PX = 4 * _SPAN_PX
_MOST_POINTS = 36_000
_BAND_PX, _RIM_PX = 256, 4  # a band stays in the cache, and its filters reach past it
_NEAREST_PX = 14
_MOST_SHIFTS = 40
_TOLERANCE = 2.2  # of the noise that compression explains
_STRICT_TOLERANCE = 1.0  # for crisp print, which repeats within the other
_FEWEST_CORNERS = 3
_EDGE = 12  # grey levels between neighbouring pixels
_MACHINE_CLONES, _MACHINE_SHIFTS = 10, 18  # a forger makes fewer, and at one shift each
_COARSE = 2.2  # grey levels of compression noise, as at quality 60; then a scan repeats too
_EXACT_SHARE = 0.005  # of the likest pairs; a small screenshot has more, and most scans less


@dataclass(frozen=True)
class Clone:
    first: Rect
    second: Rect
    corners: int  # how much print the two share
    residual: float  # their difference over the noise that compression explains
    rarity: float  # how far the page's ordinary repeats differ, over how far these do
    is_among_repeats: bool = False  # genuine words of the page are nearly as alike


class Repeats(NamedTuple):
    clones: list[Clone] | None  # None if letters repeat anyway, as under coarse compression
    is_drawn: bool  # they repeat more exactly than two printings can: the page never was on paper


def find_clones(luminance: Grey, table: Array) -> Repeats:
    soft = cv2.GaussianBlur(luminance, (5, 5), _BLUR_PX)
    points = _corners(soft)
    if len(points) < 2 * _FEWEST_CORNERS:
        return Repeats([], False)
    noise = compression_noise(table)
    pairs, distances = _nearest_pairs(soft, points)
    is_level = is_set_level(luminance, soft, points[pairs])
    ordinary = float(np.percentile(distances, 15)) if len(distances) else 0

    def within(tolerance: float) -> list[Clone] | None:
        shifts: dict[tuple[int, int], list[Array]] = defaultdict(list)
        for first, second in points[pairs[distances < tolerance * noise]]:
            shifts[tuple((second - first).tolist())].append(first)
        clones: list[Clone] = []
        for shift, seeds in sorted(shifts.items(), key=lambda own: -len(own[1]))[:_MOST_SHIFTS]:
            if len(seeds) > 1:
                clones += _grown(soft, points, np.array(seeds), shift, noise, ordinary)
            if len(clones) >= _MACHINE_CLONES and len(shifts) >= _MACHINE_SHIFTS:
                return None
        return clones

    if (clones := within(_TOLERANCE)) is not None:
        return Repeats(clones, is_level)
    is_apart = np.ptp(points[pairs, 0], axis=1) > 0  # a dark border repeats itself down the page
    are_exact = noise < _COARSE and np.mean((distances < noise) & is_apart) > _EXACT_SHARE
    is_drawn = is_level or bool(are_exact)
    if is_drawn or (clones := within(_STRICT_TOLERANCE)) is None:
        return Repeats(None, is_drawn)
    return Repeats([replace(clone, is_among_repeats=True) for clone in clones], False)


def compression_noise(table: Array) -> float:
    """The deviation, once blurred, of the difference of two patches that were quantised apart."""
    frequency = np.hypot(*np.mgrid[:8, :8]) * np.pi / 8
    passed = np.exp(-((frequency * _BLUR_PX) ** 2))
    return float(np.sqrt(2 * (table.astype(float) ** 2 / 12 * passed).mean() + 0.3))


def _corners(soft: Grey) -> Array:
    """(x, y) of the points where print curves both ways, which rules and edges do not."""
    inner = Rect.of(soft).grown(-_REACH_PX - 1)
    found = [np.zeros((0, 3), int)]
    for top in range(inner.top, inner.bottom if inner.area else 0, _BAND_PX):
        band = inner._replace(top=top, bottom=min(top + _BAND_PX, inner.bottom))
        found.append(_peaks(soft[band.grown(_RIM_PX).window]) + np.array([band.left, top, 0]))
    peaks = np.vstack(found)
    return peaks[np.sort(np.argsort(-peaks[:, 2], kind="stable")[:_MOST_POINTS]), :2]


def _peaks(band: Grey) -> Array:
    """(x, y, strength), inside its rim and counted from there."""
    level, upright = (cv2.Sobel(band, cv2.CV_16S, *order, ksize=3) for order in ((2, 0), (0, 2)))
    slanted = cv2.Sobel(band, cv2.CV_16S, 1, 1, ksize=3)
    curving = cv2.subtract(
        cv2.multiply(level, upright, scale=1 / 16), cv2.multiply(slanted, slanted, scale=1 / 16)
    )
    inside = Rect.of(band).grown(-_RIM_PX).window
    is_peak = ((curving >= cv2.dilate(curving, square(7))) & (curving > 12))[inside]
    ys, xs = np.divmod(np.flatnonzero(is_peak), is_peak.shape[1])
    return np.column_stack([xs, ys, curving[inside][ys, xs]])


def _nearest_pairs(soft: Grey, points: Array) -> tuple[Array, Array]:
    """Each point with those most like it, the earlier first, and their difference for a pixel."""
    side = 7 * _SPAN_PX + 1
    patches = sliding_window_view(soft, (side, side))[..., ::_SPAN_PX, ::_SPAN_PX]
    samples = patches[points[:, 1] - side // 2, points[:, 0] - side // 2].reshape(len(points), -1)
    described = spectra(samples, RISING[:20])
    cv2.setRNGSeed(0)
    tree = cv2.flann.Index(described, {"algorithm": 1, "trees": 1})
    nearest = tree.knnSearch(described, 3, params={"checks": 12})[0]
    pairs = np.sort(
        np.column_stack([np.arange(len(points)).repeat(3), nearest.ravel()]), axis=1
    ).astype(int)
    pairs = pairs[np.unique(pairs @ [len(points), 1], return_index=True)[1]]
    pairs = pairs[np.abs(points[pairs[:, 0]] - points[pairs[:, 1]]).max(1) >= _NEAREST_PX]
    differences = samples[pairs[:, 0]].astype(np.float32) - samples[pairs[:, 1]]
    return pairs, np.sqrt(np.square(differences).mean(1))


def _grown(
    soft: Grey, points: Array, seeds: Array, shift: tuple[int, int], noise: float, ordinary: float
) -> list[Clone]:
    """The stretches around the seeds over which the page equals itself, moved by `shift`."""
    page = Rect.of(soft)
    area = Rect(*seeds.min(0), *seeds.max(0)).grown(150, 50)
    area = area.within(page).within(page.shifted(-shift[0], -shift[1]))
    own, other = soft[area.window], soft[area.shifted(*shift).window]
    squares = np.square(cv2.subtract(own, other, dtype=cv2.CV_32F))
    differs = cv2.blur(squares, (7, 7)) > (_TOLERANCE * noise) ** 2
    is_edge = cv2.morphologyEx(own, cv2.MORPH_GRADIENT, square(3)) > 2 * _EDGE
    shared = (is_edge & (cv2.dilate(differs.view(np.uint8), square(3)) == 0)).view(np.uint8)
    joined = (cv2.morphologyEx(shared, cv2.MORPH_CLOSE, np.ones((5, 25), np.uint8)) > 0) & ~differs
    clones = []
    for piece in components(joined, 60):
        box = piece.shifted(area.left, area.top)
        if not _inside(seeds, box).any() or box.overlaps(box.shifted(*shift)):
            continue
        corners, edges = int(_inside(points, box).sum()), is_edge[piece.window]
        if corners >= _FEWEST_CORNERS and piece.height >= 6:
            difference = float(np.sqrt(squares[piece.window][edges].mean()))
            rarity = ordinary / (difference + 0.3)
            clones.append(Clone(box, box.shifted(*shift), corners, difference / noise, rarity))
    return clones


def _inside(points: Array, box: Rect) -> Array:
    return np.asarray(((points >= box[:2]) & (points < box[2:])).all(1))
