"""Boxes and ovals that are there to be ticked or filled."""

import cv2

from scanproof.layout.ink import square
from scanproof.layout.segmentation import Layout
from scanproof.pixels import Rect


def is_tick_box(layout: Layout, glyph: Rect) -> bool:
    """A square, a circle or a wide oval with nothing in it."""
    if glyph.height < 0.8 * layout.letter_px or not 0.85 < glyph.width / glyph.height < 2.5:
        return False
    outline = layout.ink[glyph.window]
    if outline.mean() > 0.9:  # shaded inside
        return True
    near = cv2.dilate(outline, square(3))
    is_symmetric = min(near[::-1][outline > 0].mean(), near[:, ::-1][outline > 0].mean()) > 0.95
    middle = Rect.of(outline).grown(-glyph.width // 4, -glyph.height // 4)
    column, row = outline[:, glyph.width // 2], outline[glyph.height // 2]
    is_closed = all(side[:3].any() and side[-3:].any() for side in (column, row))
    if not (is_symmetric and is_closed) or outline[middle.window].any():
        return False
    corners = outline[:2, :2], outline[:2, -2:], outline[-2:, :2], outline[-2:, -2:]
    if all(corner.any() for corner in corners):
        return True
    # The letter O can be as round, but it is no taller than the text and stands in a word.
    is_alone = glyph in layout.words and glyph.height > 1.15 * layout.letter_px
    return is_alone or glyph.width > 1.3 * glyph.height


def tick_boxes_at(layout: Layout, area: Rect) -> list[Rect]:
    return [glyph for glyph in layout.glyphs_at(area) if is_tick_box(layout, glyph)]
