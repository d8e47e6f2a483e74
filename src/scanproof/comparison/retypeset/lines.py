"""A page's text as lines of letters, from its text layer or read from its pixels."""

import re
from collections.abc import Sequence

import cv2
import numpy as np

from scanproof.boxes import Fractions, around
from scanproof.comparison.retypeset.text import Letter, TextLine
from scanproof.documents import reading
from scanproof.documents.pdf_content import Character
from scanproof.documents.source import Page
from scanproof.documents.words import as_typed, is_unspaced
from scanproof.layout.ink import resized
from scanproof.layout.segmentation import in_rows, segment
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Array, Grey, Rect
from scanproof.recognition.words import SURE, letters_in
from scanproof.registration.warp import projected

LONG_LINE = 0.35  # of the page's width; such a line was most likely ended by the margin
_CELL_GAP = 0.025  # of the page's width; a wider gap parts two cells
_LEADER = re.compile(r"_+|\.{4,}")  # their length follows the room that is left
_SKEWS = np.arange(-3, 3.01, 0.05)  # degrees
_LOWEST_LINE_PX = 8


def typed_lines(characters: Sequence[Character], page: int) -> list[TextLine]:
    rows: list[list[Letter]] = []
    for index, (text, box, word, _) in enumerate(characters):
        last = around(letter.box for letter in rows[-1][-3:]) if rows else None
        if not last or not _follows(last, box):
            rows.append([])
        begins = not index or characters[index - 1].word != word
        rows[-1] += _letters(text, box, begins)
        rows = rows if rows[-1] else rows[:-1]
    return [line for row in rows if (line := _line(row, page))]


def read_lines(page: Page, number: int, sample: int | None = None) -> list[TextLine]:
    """From the top, and from the left within a row; or only a `sample` of the long ones."""
    image, to_fractions = levelled_page(page)
    tall = [line for line in segment(image).lines if line.box.height >= _LOWEST_LINE_PX]
    boxes = [line.box for line in in_rows(tall)]
    if sample:
        boxes = [box for box in boxes if box.width > LONG_LINE * image.shape[1]]
        boxes = boxes[:: len(boxes) // sample + 1]
    lines = []
    for box in boxes:
        letters: list[Letter] = []
        for read, place in letters_in(image, box):
            corners = projected(place.corners, to_fractions).clip(0, 1)
            edges = (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
            around_it = read.text + "".join(own.shown for own in letters[-1:])
            begins = read.begins_a_word or any(map(is_unspaced, around_it))
            letters += _letters(read.text, edges, begins, read.chance > SURE)
        if line := _line(letters, number):
            lines.append(line._replace(strip=tuple(box)))
    return lines


def _letters(text: str, box: Fractions, begins: bool, is_sure: bool = True) -> list[Letter]:
    return [
        Letter(own, "" if at else text, box, begins and not at, is_sure)
        for at, own in enumerate(as_typed(text))
    ]


def _follows(last: Fractions, box: Fractions) -> bool:
    """In either direction of writing."""
    reach = (last[3] - last[1] + box[3] - box[1]) / 4
    is_level = box[1] < last[3] + reach and box[3] > last[1] - reach
    return is_level and max(box[0] - last[2], last[0] - box[2]) < _CELL_GAP


def _line(row: list[Letter], page: int) -> TextLine | None:
    leaders = _LEADER.finditer("".join(letter.text for letter in row))
    left_out = {at for leader in leaders for at in range(*leader.span())}
    kept = tuple(letter for at, letter in enumerate(row) if at not in left_out)
    return TextLine(page, around(letter.box for letter in kept), kept) if kept else None


def levelled_page(scan: Page) -> tuple[Grey, Array]:
    """With a homography from it to fractions of the page as it was."""
    page = sheet_sized(reading.render(scan))
    ys, xs = np.nonzero(resized(page, 0.5) < 150)
    rows = (ys - np.tan(np.radians(skew)) * xs + len(page) for skew in _SKEWS)
    skew = _SKEWS[np.argmax([np.square(np.bincount(own.astype(int))).sum() for own in rows])]
    turn = cv2.getRotationMatrix2D(Rect.of(page).centre, float(skew) if len(xs) else 0, 1)
    level = cv2.warpAffine(
        page, turn, page.shape[::-1], None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
    )
    back = np.vstack([cv2.invertAffineTransform(turn), [0, 0, 1]])
    return level, np.diag([1 / page.shape[1], 1 / page.shape[0], 1]) @ back
