"""Cutting out the piece of a line that is to be read."""

from scanproof.layout.segmentation import segment
from scanproof.pixels import Grey, Rect

_SEARCHED_PX = 80, 36
_CONTEXT = 1.2  # line heights to each side; with more, the reader guesses from the word
_MARGIN = 0.2  # of the line's height


def strip_around(page: Grey, box: Rect) -> Rect | None:
    """The characters in `box` and a few beside them. None if it lies on no line of text."""
    view = box.grown(*_SEARCHED_PX).within(Rect.of(page))
    layout, at = segment(page[view.window]), box.shifted(-view.left, -view.top)
    lines = [line.box for line in layout.lines if line.box.height >= 8]
    line = max(lines, key=lambda line: line.grown(line.height, 2).within(at).area, default=None)
    if line is None or not line.grown(line.height, 2).overlaps(at):
        return None
    reach = at.grown(round(_CONTEXT * line.height), 0)._replace(top=line.top, bottom=line.bottom)
    text = Rect.around([reach.within(line), at, *layout.glyphs_at(reach)]).within(
        reach.grown(line.height, 0)
    )
    strip = text.grown(2, round(_MARGIN * line.height))
    return strip.shifted(view.left, view.top).within(Rect.of(page))
