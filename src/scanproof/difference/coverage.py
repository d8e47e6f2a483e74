"""The parts of a page that could not be checked, with the reason and the remedy."""

from collections.abc import Sequence

import cv2
import numpy as np

from scanproof.difference.differences import Difference, cell_groups, in_cells
from scanproof.difference.observation import Observation
from scanproof.layout.ink import resized, square
from scanproof.networks.pair_format import CELL_PX, Evidence, probability_of
from scanproof.pixels import Mask, Rect
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind

_BARELY, _POSSIBLE, _CERTAIN = -5.5, -0.6, 0.85  # logits
_FEWEST_CELLS = 10  # about a letter
_MARGIN_SHARE = 0.1  # of the page: other paper sizes and crooked feeding lose less
_FEWEST_PIXELS = 0.5  # of the scan for each working pixel, which is 100 dpi
_SHORTEST_WORD_PX = 8  # of the scan, which is 10-point text at about 70 dpi
_BENT_PX = 30
_GHOST_CONTRAST = 12  # grey levels

CUT_OFF = "Outside the picture. Scan or photograph the whole sheet."
_SMALL = "Too small to tell characters apart. Retake closer, or scan at 300 dpi."
_FAINT = "Too faint, dark or glared to read. Retake in even light, or scan in grey."
_BLURRED = "Too blurred to tell characters apart. Retake closer and hold still, or use a scanner."
_GHOST = "The original's print is all but invisible here. Use the original in colour."
_TINT = "This print differs from its background only in colour. Scan it in colour."
_CREASED = "Too creased or curled to follow. Flatten the sheet and retake."


def illegible(seen: Observation) -> list[Difference]:
    logits, parts = seen.evidence[Evidence.ILLEGIBLE], []
    for cells, own in cell_groups(logits > _POSSIBLE, 4, 2):
        if ((scores := logits[cells.window][own]) > _CERTAIN).sum() >= _FEWEST_CELLS:
            box = cells.scaled(CELL_PX).grown(CELL_PX)
            score = float(probability_of(scores.max()))
            parts.append(Difference(Kind.UNCHECKED, box, score, _why_illegible(seen.pair, box)))
    return parts


def is_barely_legible(seen: Observation) -> bool:
    """Of a whole scan. In such print the networks say little even of a real edit."""
    logits = seen.evidence[Evidence.ILLEGIBLE][seen.pair.original[::CELL_PX, ::CELL_PX] < 128]
    is_coarse = seen.pair.scale_at(seen.pair.page) < _FEWEST_PIXELS
    return seen.pair.is_flat and bool(is_coarse or (logits.size and np.median(logits) > _BARELY))


def unfollowed(seen: Observation, changes: list[Difference]) -> list[Difference]:
    """On a bent sheet, a crowd of differences means that the warp lost track, not forgery."""
    if seen.pair.is_flat or abs(seen.pair.warp.shifts).max() < _BENT_PX or not changes:
        return []
    differing = np.zeros(seen.pair.sheet.shape, bool)
    for change in changes:
        differing[in_cells(change.box).window] = True
    letter_cells = (seen.layout.letter_px / CELL_PX) ** 2
    return [
        Difference(Kind.UNCHECKED, cells.scaled(CELL_PX).grown(24), 1.0, _CREASED)
        for cells, own in cell_groups(differing, 10, 10)
        if own.sum() > 5 * letter_cells and _is_out_of_place(seen, cells, own, differing)
    ]


def too_small(seen: Observation) -> list[Difference]:
    """Lines that the scan has too few pixels for, whatever the network makes of them."""
    scale_at = seen.pair.scale_at
    if scale_at(seen.pair.page) * (_SHORTEST_WORD_PX + 1) > _SHORTEST_WORD_PX:
        return []
    heights = ((line.box, max(word.height for word in line.words)) for line in seen.layout.lines)
    return [
        Difference(Kind.UNCHECKED, box.grown(CELL_PX), 1.0, _SMALL)
        for box, height in heights
        if height >= 8
        and height * scale_at(box) < _SHORTEST_WORD_PX
        and len(seen.layout.glyphs_at(box)) > 1
    ]


def ghosts(seen: Observation, changes: list[Difference]) -> list[Difference]:
    """Print that seems added, where the original has some that is too faint to compare."""
    found = []
    for change in changes:
        clean = seen.pair.original[change.box.window]
        middle = clean[len(clean) // 4 : -(len(clean) // 4) or None]
        spread = np.ptp(np.percentile(middle, [3, 50, 97]))
        if 2 <= spread <= _GHOST_CONTRAST and 30 < np.median(clean) < 200:
            found.append(Difference(Kind.UNCHECKED, change.box.grown(8), 1.0, _GHOST))
    return found


def with_unseen_tints(differences: list[Difference], tints: Sequence[Rect]) -> list[Difference]:
    shown = [
        d for d in differences if not any(d.box.within(t).area > d.box.area / 3 for t in tints)
    ]
    return shown + [Difference(Kind.UNCHECKED, tint, 1.0, _TINT) for tint in tints]


def _is_out_of_place(seen: Observation, cells: Rect, own: Mask, differing: Mask) -> bool:
    """Misplaced print is both lost and gained; a plain insertion or erasure is only one."""
    lost = seen.evidence[Evidence.LOST][cells.window][own] > 0
    if lost.mean() < 0.25 or seen.new_ink(cells.scaled(CELL_PX)).mean() < 0.01:
        return False
    glyphs = seen.layout.glyphs_at(cells.scaled(CELL_PX))
    return sum(bool(differing[in_cells(g).window].any()) for g in glyphs) >= 0.3 * len(glyphs)


def cut_off(pair: Overlay) -> list[Difference]:
    """Print that lies outside the picture, and blank paper enough to hold an added clause."""
    page = pair.page
    missing = np.zeros_like(pair.captured)
    inner = page.grown(-round(_MARGIN_SHARE * page.width), -round(_MARGIN_SHARE * page.height))
    # A scan as large as the page lacks nothing, even if its text slid and took the frame along.
    is_whole = pair.is_flat and pair.captured.sum() * CELL_PX**2 > 0.88 * page.area
    missing[in_cells(inner).window] = not is_whole
    outside = cv2.erode((~pair.captured).view(np.uint8), square(3)).view(bool)
    if not outside[in_cells(page).window].any():
        return []
    small = resized(pair.original, 1 / CELL_PX)
    missing |= cv2.morphologyEx(small, cv2.MORPH_BLACKHAT, square(9)) > 30
    return [
        Difference(Kind.UNCHECKED, cells.scaled(CELL_PX).grown(4 * CELL_PX), 1.0, CUT_OFF)
        for cells, own in cell_groups(missing & outside, 12, 12)
        if own.sum() >= 3
    ]


def _why_illegible(pair: Overlay, box: Rect) -> str:
    if pair.scale_at(box) < _FEWEST_PIXELS:
        return _SMALL
    darkest, lightest = np.percentile(pair.scan[box.window], [2, 90])
    is_pale = np.percentile(pair.original[box.window], 2) > 100
    return _FAINT if lightest - darkest < 40 or is_pale else _BLURRED
