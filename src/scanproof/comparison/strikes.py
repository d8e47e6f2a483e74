"""Straight lines through words.

The network is taught to pass over hairlines, since printers and scanners make and lose them at
will. A line through a word cancels it, though, however thin, so these are found by their shape.
"""

import cv2
import numpy as np

from scanproof.comparison.differences import Difference
from scanproof.comparison.overlay import Overlay
from scanproof.layout.glyphs import components
from scanproof.pixels import Grey, Rect
from scanproof.verdicts import Kind

_SHORTEST_PX = 31  # a word of two or three letters
_BESIDE_PX = 4  # rows this far from the line are clear of it, and still within the letters
_LEAST_CONTRAST = 28
_DARKEST_PAPER = 150  # on a dark band, the gaps between light letters look like lines
_HEAVY = 1.5  # times the ink; level strokes then reach across the gaps between characters
_DARK = 120  # a paler line of the original may be lost in any scan


def strikes(pair: Overlay) -> list[Difference]:
    in_scan, in_original = _unbroken(pair.scan), _unbroken(pair.original)
    drawn = _lines_through_words(pair.scan, pair.original, in_scan, in_original)
    lifted = _lines_through_words(pair.original, pair.scan, in_original, in_scan)
    return [
        Difference(Kind.OVERWRITTEN, line.grown(0, 2 * _BESIDE_PX), 1.0, "Struck out")
        for line in drawn
        if line.width < 0.97 * pair.page.width  # a streak from the scanner has no ends
    ] + [
        Difference(Kind.REMOVED, line.grown(0, 2 * _BESIDE_PX), 1.0, "No longer struck out")
        for line in lifted
        if np.median(in_original[line.window].min(axis=0)) < _DARK
    ]


def _unbroken(image: Grey) -> Grey:
    """Dark only where a level stroke runs on for `_SHORTEST_PX`, give or take a row."""
    return cv2.dilate(
        cv2.erode(image, np.ones((2, 1), np.uint8)), np.ones((1, _SHORTEST_PX), np.uint8)
    )


def _lines_through_words(image: Grey, other: Grey, own_runs: Grey, other_runs: Grey) -> list[Rect]:
    unmatched = cv2.subtract(cv2.erode(other_runs, np.ones((7, 1), np.uint8)), own_runs)
    # Runs are long, so every fourth column shows them all.
    found = np.ascontiguousarray(unmatched[:, ::4]) > _LEAST_CONTRAST
    lines = []
    for run in components(found):
        box = run._replace(left=4 * run.left, right=4 * run.right).grown(_SHORTEST_PX // 2, 0)
        view = box.grown(0, 3 * _BESIDE_PX)
        if view.within(Rect.of(image)) != view or box.height > 8 + box.width // 15:
            continue
        near = box.grown(0, 2).window
        on_bare_paper = cv2.subtract(cv2.erode(other[near], np.ones((5, 3), np.uint8)), image[near])
        if on_bare_paper[2:-2].max() <= _LEAST_CONTRAST:  # the quick way out for nearly all
            continue
        if _is_a_strike(image[view.window], other[view.window], unmatched[view.window]):
            lines.append(box)
    return lines


def _is_a_strike(image: Grey, other: Grey, unmatched: Grey) -> bool:
    margin, columns = 3 * _BESIDE_PX, np.arange(image.shape[1])
    strength = unmatched[margin:-margin]
    seen = np.flatnonzero(strength.max(axis=0) > _LEAST_CONTRAST)
    rows = np.interp(columns, seen, strength.argmax(axis=0)[seen]).round().astype(int) + margin

    def along(values: Grey, *offsets: int) -> Grey:
        return np.array([values[rows + offset, columns] for offset in offsets], int)

    paper, ink = np.percentile(along(other, *range(-7, 8)), [70, 3])
    is_letter = other < paper - 0.3 * (paper - ink)
    if paper < _DARKEST_PAPER or paper - ink < _LEAST_CONTRAST:
        return False
    if np.clip(paper - image, 0, None).sum() > _HEAVY * np.clip(paper - other, 0, None).sum():
        is_letter = cv2.dilate(is_letter.view(np.uint8), np.ones((1, 3), np.uint8)) > 0
    above, below = (along(is_letter, *range(3 * s, 8 * s, s)).any(axis=0) for s in (-1, 1))
    # Between letters, a line is a thin ridge. Toner that ran together is dark above or below too.
    between = ~along(is_letter, *range(-2, 3)).any(axis=0)
    beside = along(image, -_BESIDE_PX, _BESIDE_PX).min(axis=0)
    ridge = beside - along(image, -1, 0).min(axis=0)
    is_ridge = between & (ridge > _LEAST_CONTRAST)
    is_unbroken = (paper - along(image, -1, 0, 1).min(axis=0))[between] > _LEAST_CONTRAST
    # Heavy print can join the tops of digits, but only across gaps that are narrow at that height.
    crosses_a_gap = np.convolve(is_ridge, np.ones(3), "valid").max() == 3
    return bool(
        crosses_a_gap
        and (above & below).mean() > 0.25
        and max(above.mean(), below.mean()) < 0.92  # or that is a rule beside the text
        and between.mean() > 0.08
        and is_ridge.sum() >= max(6, 0.7 * between.sum())
        and is_unbroken.mean() > 0.85
    )
