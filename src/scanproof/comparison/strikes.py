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
        if _is_a_strike(image[view.window], other[view.window], unmatched[view.window]):
            lines.append(box)
    return lines


def _is_a_strike(image: Grey, other: Grey, unmatched: Grey) -> bool:
    margin, columns = 3 * _BESIDE_PX, np.arange(image.shape[1])
    strength = unmatched[margin:-margin]
    seen = np.flatnonzero(strength.max(axis=0) > _LEAST_CONTRAST)
    rows = np.interp(columns, seen, strength.argmax(axis=0)[seen]).round().astype(int) + margin
    plain = cv2.GaussianBlur(other, (5, 5), 0.8).astype(int)
    extra = plain - image

    def along(values: Grey, *offsets: int) -> Grey:
        return np.array([values[rows + offset, columns] for offset in offsets])

    paper, ink = np.percentile(plain, [85, 3])
    is_letter = plain < paper - 0.35 * (paper - ink)
    above, below = (
        along(is_letter, *range(side * 3, side * 8, side)).any(axis=0) for side in (-1, 1)
    )
    bare = ~along(is_letter, -1, 0, 1).any(axis=0)
    if paper - ink < _LEAST_CONTRAST or (above & below).mean() < 0.2 or bare.mean() < 0.15:
        return False
    # Heavy toner darkens the rows beside it as much.
    ridge = along(extra, -1, 0).max(axis=0) - along(extra, -_BESIDE_PX - 1, _BESIDE_PX).max(
        axis=0
    ).clip(0)
    return bool(np.percentile(ridge[bare], 30) > _LEAST_CONTRAST)
