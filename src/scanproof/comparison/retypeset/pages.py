"""What a page says. These functions run in workers."""

from collections.abc import Sequence
from dataclasses import replace

from scanproof.comparison.retypeset import pictures
from scanproof.comparison.retypeset.layer_checks import TypedPage
from scanproof.comparison.retypeset.lines import LONG_LINE, typed_lines
from scanproof.comparison.retypeset.right_to_left import in_reading_order
from scanproof.comparison.retypeset.scans import ScannedPage
from scanproof.comparison.retypeset.stray_ink import stray_ink
from scanproof.comparison.retypeset.text import (
    NotText,
    PageText,
    Pixels,
    TextLine,
)
from scanproof.comparison.signing.places import places_on
from scanproof.documents import reading
from scanproof.documents.pdf_content import Character
from scanproof.documents.source import Page
from scanproof.layout.blankness import is_blank
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Grey, Rect
from scanproof.verdicts import Kind

_GREY = 64


def line_texts(original: Page) -> list[str]:
    return [line.text for line in _lines(original) or original_text(original).lines]


def shown_lines(page: Page) -> list[str]:
    """With their spaces. A text layer is believed only where its pixels bear it out."""
    text = returned_text(page, 0, [])
    if text.not_text and not text.to_scan:
        text = _read(reading.render(page), 0, [])
    return [line.spaced for line in text.lines]


def sample_lines(returned: Page) -> list[str]:
    if typed := _lines(returned):
        return [line.text for line in typed if line.box[2] - line.box[0] > LONG_LINE]
    scan = ScannedPage(reading.render(returned))
    return [line.text for box in scan.long_lines if (line := scan.read(box, 0)[0])]


def original_text(page: Page) -> PageText:
    """Letters in grey are not sure, since a scanner may drop them."""
    if not (characters := _typed(page)) and reading.is_a_scan(page):
        return returned_text(page, page.index, [])
    drawn = TypedPage(page, characters)
    lines = [
        replace(line, letters=tuple(own._replace(is_sure=own.tone < _GREY) for own in line.letters))
        for line in typed_lines(characters, page.index, drawn.tones)
    ]
    frame, boxes = drawn.frame, drawn.drawings
    apart = [box for box in boxes if not drawn.has_letters_in(box)]
    doubts = [*drawn.struck_or_hidden(), *(box for box in boxes if box not in apart)]
    drawings, places = pictures.cut_out(drawn.image, apart), places_on(page, drawn.image)
    return PageText(lines, _unchecked(doubts, frame), drawings, places=tuple(places))


def returned_text(page: Page, number: int, drawings: Sequence[Pixels]) -> PageText:
    """`drawings` are the original's."""
    if not (characters := _typed(page)):
        return _read(reading.render(page), number, drawings)
    drawn = TypedPage(page, characters)
    lines, boxes = typed_lines(characters, number, drawn.tones), drawn.drawings
    known = list(pictures.places_of(drawings, drawn.image)) if boxes else []
    rest = [box for box in boxes if not any(box.within(own.grown(6)) == box for _, own in known)]
    doubts = [*rest, *drawn.struck_or_hidden(), *drawn.belied(lines)]
    placed = [(drawing, drawn.frame.fractions(box)) for drawing, box in known]
    return PageText(lines, _unchecked(doubts, drawn.frame), placed)


def _read(picture: Grey, number: int, drawings: Sequence[Pixels]) -> PageText:
    if is_blank(sheet_sized(picture)):
        return PageText([], [], [])
    scan = ScannedPage(picture)
    known = list(pictures.places_of(drawings, scan.image))
    scan.paint_out([box for _, box in known])
    read = {box: scan.read(box, number) for box in scan.line_boxes}
    marks = [mark for _, own in read.values() for mark in own]
    marks += stray_ink(scan, [box for box, own in read.items() if any(own)])
    placed = [(drawing, scan.fractions(box)) for drawing, box in known]
    return PageText([line for line, _ in read.values() if line], marks, placed, scan.to_scan)


def _unchecked(boxes: list[Rect], frame: Rect) -> list[NotText]:
    return [NotText(Kind.UNCHECKED, frame.fractions(box)) for box in boxes]


def _lines(page: Page) -> list[TextLine]:
    return typed_lines(_typed(page), 0)


def _typed(page: Page) -> list[Character]:
    """A scan's own text layer may say anything."""
    return [] if reading.is_a_scan(page) else in_reading_order(reading.characters(page))
