"""The words that stand at a place on a page, and what they say."""

from collections.abc import Iterator
from typing import NamedTuple

from scanproof.layout.segmentation import segment
from scanproof.pixels import Grey, Rect
from scanproof.recognition.reader import read

_SEARCHED_PX = 450, 30  # a few words to each side
_LOWEST_LINE_PX = 8
_MARGIN = 0.2  # of the line's height
_SURE = 0.75


class Line(NamedTuple):
    box: Rect
    words: list[Rect]


def lines_at(page: Grey, box: Rect) -> Iterator[Line]:
    """Those that `box` lies on or just beside, from the top, as far as they are near it."""
    view = box.grown(*_SEARCHED_PX).within(Rect.of(page))
    lines = segment(page[view.window]).lines if view.area else []
    for line in sorted(lines, key=lambda line: line.box.top):
        own = line.box.shifted(view.left, view.top)
        shared = own.grown(own.height, 0).within(box)
        is_level = shared.area and shared.height > 0.4 * min(own.height, box.height)
        if is_level and own.height >= _LOWEST_LINE_PX:
            yield Line(own, [word.shifted(view.left, view.top) for word in line.words])


def text_in(page: Grey, span: Rect) -> str | None:
    """Of a piece of one line. None if the reader is unsure."""
    strip = page[span.grown(3, round(_MARGIN * span.height)).window]
    reading = read(strip)
    is_sure = reading.text and reading.least_chance > _SURE
    return reading.spaced_text if is_sure else None
