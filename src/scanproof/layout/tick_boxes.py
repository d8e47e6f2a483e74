"""Boxes and ovals that are there to be ticked or filled."""

import cv2

from scanproof.layout.ink import square
from scanproof.layout.segmentation import Layout
from scanproof.pixels import Rect


def is_tick_box(layout: Layout, glyph: Rect) -> bool:
    """A square or a wide oval with a large empty middle. An O is narrower and thicker."""
    if glyph.height < 0.8 * layout.letter_px or not 0.85 < glyph.width / glyph.height < 2.5:
        return False
    outline = layout.ink[glyph.window]
    near = cv2.dilate(outline, square(3))
    is_symmetric = min(near[::-1][outline > 0].mean(), near[:, ::-1][outline > 0].mean()) > 0.95
    middle = Rect.of(outline).grown(-glyph.width // 4, -glyph.height // 4)
    column, row = outline[:, glyph.width // 2], outline[glyph.height // 2]
    is_closed = all(side[:3].any() and side[-3:].any() for side in (column, row))
    if not (is_symmetric and is_closed) or outline[middle.window].any():
        return False
    # The capitals O and D of a heading can be as wide, but they stand among other letters.
    has_corners = outline[:3, :3].any() and outline[-3:, -3:].any()
    beside = [
        g for g in layout.glyphs if g != glyph and g.overlaps(glyph.grown(glyph.height // 5, 0))
    ]
    return bool(has_corners or glyph.width > 1.25 * glyph.height or not beside)


def tick_boxes_at(layout: Layout, area: Rect) -> list[Rect]:
    return [glyph for glyph in layout.glyphs if glyph.overlaps(area) and is_tick_box(layout, glyph)]
