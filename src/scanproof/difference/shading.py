"""Pale shapes that came, went or grew: watermarks, the bars of a chart, shaded cells.

They are too wide and too faint for the networks, which look at strokes.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from scanproof.difference.differences import Difference, cell_groups
from scanproof.layout.ink import halved, paper_level, square
from scanproof.networks.pair_format import CELL_PX
from scanproof.pixels import Grey, Mask, Rect
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind

_PALEST, _DARKEST = 12, 150  # grey levels below the paper; anything darker is the networks' work
_FEWEST_CELLS = 30  # about a square of 4 mm, less its edges
_UNEVEN = 16  # grey levels within three cells
_WIDEST_SHADOWLESS_CELLS = 101
_SHARP_SHARE = 0.8  # of a printed shape's outline; stains and shadows fade out
_HIGHLIGHTER_PX = 56
_WATERMARK_SHARE = 0.01  # of the page
_DROPPED = "The scanner dropped pale print here. Scan it again in grey, and darker."
_IN_A_PHOTO = "This may be pale print or a shadow. Retake in even light, or use a scanner."


def shading_changes(
    pair: Overlay, unsettled: Sequence[Rect], *, is_exact: bool
) -> list[Difference]:
    """In `unsettled` parts text flowed, and the shading of its rows cannot be foreseen."""
    tones = [halved(halved(image)) for image in pair.unlit]
    before, now = (_depth(cv2.medianBlur(own, 3), pair) for own in tones)
    # Text darkens the cells around it, so only those count that are even on both pages.
    steps = [cv2.morphologyEx(own, cv2.MORPH_GRADIENT, square(3)) for own in tones]
    is_even = (steps[0] < _UNEVEN) & (cv2.medianBlur(steps[1], 3) < 2 * _UNEVEN) & pair.sheet
    inside = np.zeros_like(is_even)
    inside[pair.page.grown(-pair.page.width // 30).scaled(1 / CELL_PX).window] = True
    is_even &= inside
    found = []
    for box, own in _only_on(now, before, is_even):
        if _sharp_share(now, is_even & (before < _PALEST), box, own) > _SHARP_SHARE:
            found.append((_added(pair, box.grown(1).scaled(CELL_PX)), own))
    for box, own in _only_on(before, now, is_even):
        # A scanner turns all shading up to some tone white, and none that is darker.
        as_pale = (before >= _PALEST) & (before <= np.median(before[box.window][own]) + 4)
        is_lost_throughout = (now[as_pale & is_even] >= _PALEST / 2).mean() < 0.25
        if is_exact or (pair.is_flat and not is_lost_throughout):
            found.append((Difference(Kind.REMOVED, box.scaled(CELL_PX), 1.0), own))
        elif not _is_rectangular(own) and box.area > _WATERMARK_SHARE * before.size:
            found.append((Difference(Kind.UNCHECKED, box.scaled(CELL_PX), 1.0, _DROPPED), own))
    return [
        change
        for change, own in found
        if not (any(change.box.overlaps(part) for part in unsettled) and _is_rectangular(own))
    ]


def _depth(behind: Grey, pair: Overlay) -> Grey:
    """How much darker than bare paper each cell is."""
    if pair.is_flat:
        paper = np.full_like(behind, np.percentile(behind[::4, ::4][pair.sheet[::4, ::4]], 80))
    else:
        paper = paper_level(behind, _WIDEST_SHADOWLESS_CELLS)
    return cv2.divide(cv2.subtract(paper, behind), paper, scale=255)


def _only_on(own: Grey, other: Grey, is_even: Mask) -> Iterator[tuple[Rect, Mask]]:
    """Areas of one pale tone on `own`, where `other` has bare paper."""
    is_pale = (own >= _PALEST) & (own < _DARKEST) & (other < np.minimum(own // 4, _PALEST))
    for box, cells in cell_groups(is_pale & is_even, 6, 3):
        lighter, darker = np.percentile(own[box.window][cells], [25, 75])
        if cells.sum() >= _FEWEST_CELLS and darker - lighter < 0.3 * darker:
            yield box, cells


def _sharp_share(depth: Grey, is_bare: Mask, box: Rect, cells: Mask) -> float:
    """Of the paper just around a shape, the share that is already white."""
    view = box.grown(6).within(Rect.of(depth))
    shape = np.zeros((view.height, view.width), np.uint8)
    shape[box.shifted(-view.left, -view.top).window] = cells
    ring = (cv2.dilate(shape, square(11)) > shape) & is_bare[view.window]
    tone = np.median(depth[box.window][cells])
    return float((depth[view.window][ring] < 0.3 * tone).mean()) if ring.any() else 0


def _added(pair: Overlay, box: Rect) -> Difference:
    if not pair.is_flat:
        return Difference(Kind.UNCHECKED, box, 1.0, _IN_A_PHOTO)
    if box.height < _HIGHLIGHTER_PX and pair.original[box.window].min() < 128:
        return Difference(Kind.MARK, box, 1.0, "Highlighting")
    return Difference(
        Kind.ADDED, box, 1.0, "A pale shape or a watermark that is not in the original"
    )


def _is_rectangular(cells: Mask) -> bool:
    """Shaded rows and cells, with or without text on them, fill out their outlines."""
    closed = cv2.morphologyEx(np.pad(cells, 8).view(np.uint8), cv2.MORPH_CLOSE, square(9))
    outlines = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    steps = np.vstack([abs(o - np.roll(o, 1, axis=0))[:, 0] for o in outlines])
    return bool(steps.max(axis=1)[steps.max(axis=1) > 5].sum() > 0.75 * steps.max(axis=1).sum())
