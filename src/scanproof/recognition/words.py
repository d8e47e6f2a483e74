"""The words that stand at a place on a page, and what they say."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scanproof.documents.words import as_typed, look_alike
from scanproof.layout.segmentation import segment
from scanproof.networks.line_format import MARGIN
from scanproof.pixels import Grey, Rect
from scanproof.recognition.quick_reader import read_quickly
from scanproof.recognition.reader import read

_SEARCHED_PX = 450, 30  # a few words to each side
_LOWEST_LINE_PX = 8
_PLAINLY = 5  # log odds
_DARK_BAND = 130  # grey
SURE, CERTAIN = 0.75, 0.95  # a letter's chance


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


def confirmed_text_in(page: Grey, span: Rect) -> str | None:
    """As `text_in`, and None too if the quick reader plainly sees something else."""
    if (text := text_in(page, span)) is None:
        return None
    other, typed = read_quickly(strip_of(page, span)[1]).reading, as_typed(text)
    if not other.alphabet.has(typed):
        return text
    is_contradicted = other.log_likelihood(other.text) - other.log_likelihood(typed) > _PLAINLY
    return None if is_contradicted and not look_alike(other.text, typed) else text


def text_in(page: Grey, span: Rect) -> str | None:
    """Of a piece of one line. None if the reader is unsure."""
    reading = read(strip_of(page, span)[1])
    return reading.spaced_text if reading.text and reading.least_chance > SURE else None


def strip_of(page: Grey, line: Rect) -> tuple[Rect, Grey]:
    """A line with the margins that the readers expect. Light print on a dark band is made dark."""
    strip = line.grown(3, round(MARGIN * line.height)).within(Rect.of(page))
    pixels = page[strip.window]
    behind = np.percentile(pixels[[0, -1]], 80)
    is_on_a_band = behind < _DARK_BAND and pixels.max() - behind > behind - pixels.min()
    return strip, 255 - pixels if is_on_a_band else pixels
