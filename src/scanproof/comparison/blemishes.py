"""What paper and scanners add that nobody wrote: dust, holes, staples, edges and streaks."""

import cv2
import numpy as np

from scanproof.comparison.differences import Difference, in_cells
from scanproof.comparison.observation import Observation
from scanproof.layout.glyphs import components
from scanproof.layout.ink import dark_ink, square
from scanproof.pixels import WORKING_DPI, Mask, Points, Rect
from scanproof.verdicts import Kind

_MM = WORKING_DPI / 25.4
_LARGEST_SPECK_PX = 12
_SURELY_A_STROKE = 0.65
_SURELY_PRINT = 0.9  # for a speck that is not plainly a full stop, since dust is common
_STRAYING_PX = 20
_HAIRLINE_PX = 2.1
_HOLE_MM = 4.5, 9.5  # punches are 5.5 to 8 mm
_STAPLE_MM = 8, 15
_MARGIN_MM = 25


def is_blemish(seen: Observation, difference: Difference) -> bool:
    box = difference.box
    if not seen.pair.is_flat and difference.kind is Kind.MARK and _is_a_bent_rule(seen, box):
        return True
    if (
        difference.kind not in (Kind.ADDED, Kind.MARK)
        and np.ptp(seen.pair.original[box.window]) > 20
    ):
        return False
    page = seen.pair.page
    surely_paper = page.grown(-page.width // 40, -page.height // 40)  # the rest may be desk or lid
    is_outside = box.within(surely_paper).area < 0.7 * box.area
    is_beyond = not seen.pair.is_flat and box.within(page).area < 0.5 * box.area
    if (is_outside or _is_at_the_sheets_edge(seen, box)) and not _is_writing(
        seen, box, scrawl=not is_beyond
    ):
        return True
    ink = seen.new_ink(box.grown(2))
    points = cv2.findNonZero(ink.view(np.uint8))
    if points is None:
        return not seen.pair.original[box.grown(8).window].min() < 160
    thickness, length = sorted(cv2.minAreaRect(points)[1])
    if length < _LARGEST_SPECK_PX:
        x, y = map(round, box.centre)
        in_a_letter = any(g.overlaps(Rect(x, y, x + 1, y + 1)) for g in seen.layout.glyphs)
        if in_a_letter and difference.kind is Kind.ADDED:  # such a stroke turns c into o
            return difference.score < _SURELY_A_STROKE
        is_sure = difference.score > _SURELY_PRINT or _is_a_full_stop(seen, difference, ink)
        return not (is_sure and _reads_as_punctuation(seen, box))
    if thickness < _HAIRLINE_PX and length > 3 * seen.layout.letter_px:  # a streak, or a faint rule
        return not any(
            box.width > box.height and box.overlaps(w.grown(0, -3)) for w in seen.layout.words
        )
    is_disc = thickness > 0.8 * length and _is_round(points, length)
    if not _is_in_the_margin(seen, box, clear_px=0 if is_disc else 12):
        return False
    is_hole = is_disc and _HOLE_MM[0] < length / _MM < _HOLE_MM[1]
    return is_hole or (thickness < 1.2 * _MM and _STAPLE_MM[0] < length / _MM < _STAPLE_MM[1])


def _is_round(points: Points, diameter: float) -> bool:
    return cv2.minEnclosingCircle(points)[1] < 0.58 * diameter  # a square reaches 0.71


def _is_at_the_sheets_edge(seen: Observation, box: Rect) -> bool:
    """Printers leave a rim free, and a shadow or the desk begins right at the edge."""
    around = in_cells(box.grown(10))
    inside = around.within(Rect.of(seen.pair.sheet)) == around
    return not (inside and seen.pair.sheet[around.window].all())


def _is_writing(seen: Observation, box: Rect, *, scrawl: bool) -> bool:
    """Writing may run to the edge too. It has several dark strokes, with clean paper between."""
    box = box.within(Rect.of(seen.pair.scan))
    ink, tones = seen.new_ink(box), seen.pair.scan[box.window]
    letters = [piece for piece in components(ink) if min(piece.width, piece.height) >= 7]
    paper = tones[cv2.dilate(ink.view(np.uint8), square(5)) == 0]
    if not letters or not paper.size:
        return False
    is_thin = cv2.erode(ink.view(np.uint8), square(9)).sum() < 0.02 * ink.sum()
    is_large = max(min(piece.width, piece.height) for piece in letters) > 25
    is_scrawl = is_large and ink.mean() < (0.35 if is_thin and seen.pair.is_flat else 0.2)
    contrast = np.median(paper) - np.percentile(tones[ink], 20)
    unrest = np.ptp(np.percentile(paper, [10, 90]))
    return bool((len(letters) >= 3 or (scrawl and is_scrawl)) and contrast > max(70, 6 * unrest))


def _is_a_bent_rule(seen: Observation, box: Rect) -> bool:
    """Between words nothing holds the warp to a fold, and a rule there strays like a pen stroke."""
    if any(box.overlaps(word) for word in seen.layout.words):
        return False
    view = box.grown(_STRAYING_PX).window
    is_level = box.width > box.height
    drawn, known = seen.new_ink(box), dark_ink(seen.pair.original[view], 21) > 30
    drawn, known = (drawn, known) if is_level else (drawn.T, known.T)
    is_thin = np.percentile(drawn.sum(axis=0), 90) <= 8 and drawn.shape[1] > 2 * len(drawn)
    return bool(is_thin and known.mean(axis=1).max() > 0.6)


def _is_a_full_stop(seen: Observation, speck: Difference, ink: Mask) -> bool:
    """Likely, or as heavy as a printed one, and on the baseline of the letters beside it."""
    box, letter_px = speck.box, seen.layout.letter_px
    beside = [
        g.bottom for g in seen.layout.glyphs if g.overlaps(box.grown(round(2 * letter_px), 4))
    ]
    bottom = box.top - 2 + int(np.flatnonzero(ink.any(axis=1))[-1]) + 1
    is_on_baseline = any(-2 <= bottom - baseline <= 2 for baseline in beside)
    return is_on_baseline and bool(speck.score > 0.8 or ink.sum() >= 0.025 * letter_px**2)


def _reads_as_punctuation(seen: Observation, box: Rect) -> bool:
    x, y = box.centre
    return any(
        word.left - 0.8 * word.height < x < word.right + 0.8 * word.height
        and word.top - 0.45 * word.height < y < word.bottom + 0.2 * word.height
        for word in seen.layout.words
        if word.height >= 0.5 * seen.layout.letter_px
    )


def _is_in_the_margin(seen: Observation, box: Rect, clear_px: int) -> bool:
    around = in_cells(box.grown(round(_MARGIN_MM * _MM)))
    near_edge = around.within(Rect.of(seen.pair.sheet)) != around
    near_edge = near_edge or not seen.pair.sheet[around.window].all()
    return near_edge and not any(box.grown(clear_px).overlaps(word) for word in seen.layout.words)
