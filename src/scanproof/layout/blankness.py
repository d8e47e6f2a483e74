"""Whether a page is blank, though it has dust, holes, borders or print showing through."""

import numpy as np

from scanproof.layout.glyphs import components
from scanproof.layout.ink import dark_ink
from scanproof.pixels import Grey, Rect

VISIBLE_INK = 50  # print that shows through from the other side is fainter
_SPECK_PX = 10


def is_blank(page: Grey) -> bool:
    whole, paper = Rect.of(page), np.median(page[::8, ::8])
    if paper < 100:
        return False
    inside_borders = whole.grown(-whole.width // 50, -whole.height // 50)
    inside_margins = whole.grown(-whole.width // 9, -whole.height // 11)
    marked = (dark_ink(page, 41) > VISIBLE_INK) | (page < 0.4 * paper)
    pieces = [
        piece
        for piece in components(marked, 16)
        if max(piece.width, piece.height) > _SPECK_PX and piece.within(inside_borders) == piece
    ]
    # Punch holes and staples are few, and keep to the margins.
    return len(pieces) <= 6 and not any(piece.overlaps(inside_margins) for piece in pieces)
