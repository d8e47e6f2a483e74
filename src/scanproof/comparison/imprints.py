"""Lines that a machine put above or below the original's text."""

from collections.abc import Iterator

import cv2
import numpy as np
from rapidfuzz import fuzz

from scanproof.comparison.machine_text import MARGIN, is_an_imprint
from scanproof.comparison.quoting import Quoter
from scanproof.comparison.wording import IMPRINT
from scanproof.difference.differences import Difference, merged
from scanproof.difference.observation import Observation
from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.pixels import Rect
from scanproof.recognition.reader import read
from scanproof.recognition.words import strip_of
from scanproof.verdicts import Kind

_TALLEST_PX, _LOWEST_LETTER_PX = 60, 8
_GAP_PX = 30
_READ = 0.8  # of its pieces of ink
_BORNE_OUT = 80  # per cent alike
_NEW_INK = Kind.ADDED, Kind.REPLACED, Kind.MARK, Kind.UNCHECKED


def with_imprints(
    differences: list[Difference], seen: Observation, drawn: Quoter
) -> list[Difference]:
    """`drawn` is the returned page's text layer. The form is judged by what the pixels read."""
    for row, parts in _rows_in_the_margins(differences, seen):
        pieces = _stretches_of_new_ink(seen, row)
        row, texts = Rect.around([row, *pieces]), [_new_text(seen, piece) for piece in pieces]
        if None not in texts and is_an_imprint(text := " ".join(filter(None, texts))):
            typed = drawn.text_in(row)
            text = typed if fuzz.ratio(typed, text) > _BORNE_OUT else text
            imprint = Difference(Kind.IMPRINT, row, 1.0, IMPRINT.format(text), value=text)
            differences = [*(own for own in differences if own not in parts), imprint]
    return differences


def _rows_in_the_margins(
    differences: list[Difference], seen: Observation
) -> Iterator[tuple[Rect, list[Difference]]]:
    page = seen.pair.page
    body = page.grown(page.width, -round(MARGIN * page.height))
    outside = [
        own
        for own in differences
        if own.kind in _NEW_INK and not own.origin and not body.overlaps(own.box)
    ]
    apart = [own for own in outside if own.box.height <= _TALLEST_PX and not _is_on_text(own, seen)]
    for row in merged([own for own in apart if own.kind is not Kind.UNCHECKED], _are_level):
        parts = [own for own in apart if _are_level(own, row)]
        if (box := Rect.around(own.box for own in parts)).height <= _TALLEST_PX:
            yield box, parts


def _is_on_text(difference: Difference, seen: Observation) -> bool:
    glyphs = seen.layout.glyphs_at(difference.box)
    return any(glyph.width < 2 * _TALLEST_PX and glyph.height > 6 for glyph in glyphs)


def _are_level(a: Difference, b: Difference) -> bool:
    return a.box.top < b.box.centre[1] < a.box.bottom or b.box.top < a.box.centre[1] < b.box.bottom


def _stretches_of_new_ink(seen: Observation, row: Rect) -> list[Rect]:
    """Those that reach into it. A finding may cover only a part of a line."""
    whole = row._replace(left=0, right=seen.pair.scan.shape[1])
    inked = np.array([seen.new_ink(whole).any(axis=0)], np.uint8)
    near = components(cv2.dilate(inked, np.ones((1, 2 * _GAP_PX + 1), np.uint8)))
    spans = (row._replace(left=own.left + _GAP_PX, right=own.right - _GAP_PX) for own in near)
    return sorted(span for span in spans if span.area and span.overlaps(row))


def _new_text(seen: Observation, box: Rect) -> str | None:
    """With the original's bands and rules taken out. None if the reader passed some of it over."""
    view = box.grown(16).within(Rect.of(seen.pair.scan))
    behind = cv2.erode(seen.pair.original[view.window], square(3))
    new = cv2.divide(seen.pair.scan[view.window], cv2.max(behind, 1), scale=255)
    strip = strip_of(new, box.grown(6, 0).shifted(-view.left, -view.top))[1]
    reading = read(strip)
    letters = [own for own in components(strip < 128) if own.height >= _LOWEST_LETTER_PX]
    stacked = (
        a.bottom <= b.top and a.left < b.right and b.left < a.right
        for a in letters
        for b in letters
    )
    has_two_lines = sum(stacked) > 2
    is_whole = len(reading.letters) > _READ * len(letters) and not has_two_lines
    return reading.spaced_text if is_whole or not letters else None
