"""The ink of a scan that lies in no line of text: signatures, stamps and drawings."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from scanproof.comparison.retypeset.scans import LOWEST_LINE_PX, ScannedPage
from scanproof.comparison.retypeset.text import NotText
from scanproof.difference.evidence import answer_for
from scanproof.layout.glyphs import components
from scanproof.layout.holes import is_a_punch_hole
from scanproof.layout.ink import extended, levelled, square
from scanproof.layout.segmentation import straight_runs
from scanproof.networks.pair_format import STRIDE_PX, Evidence
from scanproof.pixels import Grey, Rect
from scanproof.verdicts import Kind

_SHORTEST_RULE_PX = 31
_REACH_PX = 12  # strokes within twice this are one mark
_DUST_PX = 12  # on the longer side
_RIM = 0.02  # of the page; there lie the scanner's borders and the sheet's own edge
_LARGEST_ASKED_PX = 600_000


def stray_ink(scan: ScannedPage, explained: Sequence[Rect]) -> Iterator[NotText]:
    """All but rules, shading, dust, punch holes and the scanner's borders."""
    rest, page = scan.free_ink.copy(), Rect.of(scan.image)
    for box in explained:
        rest[box.grown(2).window] = 0
    if (inked := Rect.sized(*cv2.boundingRect(rest))).area:
        rules = straight_runs(scan.layout.ink[inked.window], _SHORTEST_RULE_PX)
        rest[inked.window] &= 1 - cv2.dilate(rules, square(5))
    inner = page.grown(-round(_RIM * page.width))
    strokes = np.zeros_like(rest)
    for piece in components(rest):
        is_a_dash = min(piece.width, piece.height) < LOWEST_LINE_PX / 2  # of a broken rule
        if max(piece.width, piece.height) > _DUST_PX and not is_a_dash and piece.overlaps(inner):
            strokes[piece.grown(_REACH_PX).window] = 1
    for box in (own.grown(-_REACH_PX) for own in components(strokes)):
        if not is_a_punch_hole(scan.image, box):
            kind = Kind.MARK if _is_by_hand(scan.image, rest, box) else Kind.UNCHECKED
            yield NotText(kind, scan.fractions(box))
    for line in scan.lines:
        glyphs = scan.layout.glyphs_at(line.box) if line.box.height < LOWEST_LINE_PX else []
        is_tiny_print = sum(own.height > 4 and own.width < LOWEST_LINE_PX for own in glyphs) > 4
        if is_tiny_print and rest[line.box.window].any():
            yield NotText(Kind.UNCHECKED, scan.fractions(line.box))


def _is_by_hand(scan: Grey, stray: Grey, box: Rect) -> bool:
    """As the pair network sees it against the same place without that ink."""
    view = box.grown(2 * STRIDE_PX).within(Rect.of(scan))
    if view.area > _LARGEST_ASKED_PX:
        return False
    now = levelled(scan[view.window])
    before = np.where(cv2.dilate(stray[view.window], square(5)), np.uint8(255), now)
    before, now = (extended(own, Rect.of(now).snapped(STRIDE_PX)) for own in (before, now))
    logits = answer_for(before, now, np.zeros_like(now))
    return bool((logits[Evidence.PEN] > 0).sum() > 2 * (logits[Evidence.DIFFERS] > 0).sum())
