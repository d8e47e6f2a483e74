"""The words that stand at a place on a page, and what they say."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanproof.layout.segmentation import segment
from scanproof.pixels import Grey, Rect
from scanproof.recognition.reader import ReadLetter, read

_SEARCHED_PX = 450, 30  # a few words to each side
_LOWEST_LINE_PX = 8
_MARGIN = 0.2  # of the line's height
_CLOSER = 1.4
SURE = 0.75  # a letter's chance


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
    reading = read(page[_with_margins(span, page).window])
    return reading.spaced_text if reading.text and reading.least_chance > SURE else None


def letters_in(page: Grey, line: Rect) -> Iterator[tuple[ReadLetter, Rect]]:
    """Each with its rough place."""
    strip = _with_margins(line, page)
    for letter in read(page[strip.window]).letters:
        x = round(strip.left + letter.place * strip.width)
        yield letter, line._replace(left=x, right=x).grown(line.height // 4 + 1, 0)


def log_odds(page: Grey, line: Rect, text: str, others: Sequence[str]) -> list[float]:
    """For `text` against each of the others, by a second and closer reading of the line."""
    reading = read(page[_with_margins(line.grown(line.height // 3, 0), page).window], _CLOSER)
    return [reading.log_likelihood(text) - reading.log_likelihood(other) for other in others]


def _with_margins(span: Rect, page: Grey) -> Rect:
    return span.grown(3, round(_MARGIN * span.height)).within(Rect.of(page))
