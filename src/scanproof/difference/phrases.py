"""Differences widened to whole characters, and joined so that one edit is one finding."""

from dataclasses import replace

from scanproof.difference.differences import Difference, merged
from scanproof.difference.judge import EDIT
from scanproof.difference.observation import Observation
from scanproof.layout.segmentation import Layout
from scanproof.layout.tick_boxes import is_tick_box
from scanproof.pixels import Rect
from scanproof.verdicts import Kind

CHARACTER_PX = 40  # no single character of body text is wider
PRINT = (Kind.ADDED, Kind.REMOVED, Kind.REPLACED)


def consolidated(differences: list[Difference], seen: Observation) -> list[Difference]:
    """Several witnesses may have seen the same thing."""
    pen = [d for d in differences if d.kind in (Kind.MARK, Kind.OVERWRITTEN)]
    changes = [d for d in differences if d.kind in (*PRINT, Kind.MOVED)]
    changes = [d for d in changes if not any(_is_part_of(d, mark, seen) for mark in pen)]
    # A character in doubt that touches a sure change is part of it.
    changes += [
        replace(d, kind=change.kind, message="")
        for d in differences
        if d.kind is Kind.UNCHECKED and d.score < EDIT and d.box.width <= CHARACTER_PX
        for change in changes
        if change.kind in PRINT and d.box.grown(0, -8).overlaps(change.box.grown(4, 0))
    ]
    if len(changes) > 1:
        changes = _by_phrase(changes, seen.layout.letter_px)
    sure = [change.box.grown(8) for change in changes]
    others = [
        d
        for d in differences
        if d.kind not in (*PRINT, Kind.MOVED)
        and (
            d.kind is Kind.OVERWRITTEN
            or not any(d.box.within(b).area > 0.7 * d.box.area for b in sure)
        )
    ]
    return changes + merged(others, _are_one_unchecked_part)


def _is_part_of(change: Difference, pen: Difference, seen: Observation) -> bool:
    """A signature that is drawn or typed into a PDF is new detail too. A digit by a word is not."""
    if change.kind is not Kind.ADDED or change.box.within(pen.box.grown(12)) != change.box:
        return False
    is_small = pen.box.width < 2 * CHARACTER_PX
    beside = seen.layout.glyphs_at(pen.box.grown(8, 0)) if is_small else []
    is_in_text = any(not is_tick_box(seen.layout, glyph) for glyph in beside)
    return pen.kind is Kind.OVERWRITTEN or not is_in_text


def _are_one_unchecked_part(a: Difference, b: Difference) -> bool:
    is_same = a.kind == b.kind == Kind.UNCHECKED and a.message == b.message
    return is_same and a.box.grown(CHARACTER_PX, CHARACTER_PX // 2).overlaps(b.box)


def _by_phrase(changes: list[Difference], letter_px: float) -> list[Difference]:
    """One finding for neighbouring changes on a line, and one for a block of changed lines."""

    def on_one_line(a: Difference, b: Difference) -> bool:
        is_phrase = max(a.box.width, b.box.width) > 2 * letter_px
        is_a_part = min(a.box.height, b.box.height) < 0.6 * letter_px  # a dot, or a comma's tail
        reach = round(letter_px * (1.3 if is_phrase else 0.4)), 4 if is_a_part else -2
        return a.box.grown(*reach).overlaps(b.box)

    def in_one_block(a: Difference, b: Difference) -> bool:
        are_lines = min(a.box.width, b.box.width) > 12 * letter_px and not (a.origin or b.origin)
        return (
            are_lines
            and a.kind == b.kind
            and a.box.grown(0, round(1.5 * letter_px)).overlaps(b.box)
        )

    return merged(merged(changes, on_one_line), in_one_block)


def whole_characters(layout: Layout, box: Rect) -> Rect:
    """The evidence marks only the strokes that differ."""
    largest = 4 * max(layout.letter_px, box.width, box.height)
    touched = [g for g in layout.glyphs_at(box) if g.width < largest]
    shares = [g.within(box).area / min(g.area, box.area) for g in touched]
    whole = [g for g, share in zip(touched, shares, strict=True) if share >= min(0.5, max(shares))]
    return Rect.around([*whole, box.grown(-min(3, box.width // 3), -min(3, box.height // 3))])
