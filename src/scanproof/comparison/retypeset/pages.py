"""What a page says, and whether its pixels bear that out. These functions run in workers."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from scanproof.comparison.retypeset.lines import LONG_LINE, levelled_page, read_lines, typed_lines
from scanproof.comparison.retypeset.text import PageText, TextLine
from scanproof.documents import reading
from scanproof.documents.pdf_content import Character
from scanproof.documents.source import Page
from scanproof.documents.words import as_typed
from scanproof.layout.blankness import is_blank
from scanproof.layout.glyphs import components
from scanproof.layout.ink import ink_mask, square
from scanproof.layout.segmentation import straight_runs
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Grey, Mask, Rect
from scanproof.recognition.reader import is_known
from scanproof.recognition.words import letters_in, log_odds

_THICKEST_RULE_PX, _SHORTEST_RULE_PX = 11, 31
_SAMPLED_LINES, _GREY = 8, 64
_CERTAIN = 0.95  # a letter's chance
_LOOK_ALIKES = str.maketrans("l|o", "ii0")


def line_texts(original: Page) -> list[str]:
    return [line.text for line in typed_lines(_typed(original), 0)]


def sample_lines(returned: Page) -> list[str]:
    if not (characters := _typed(returned)):
        return [line.text for line in read_lines(returned, 0, _SAMPLED_LINES)]
    return [own.text for own in typed_lines(characters, 0) if own.box[2] - own.box[0] > LONG_LINE]


def original_text(page: Page) -> PageText:
    """Letters in grey are not sure, since a scanner may drop them."""
    characters, image = _typed(page), reading.render(page)
    frame, lines = Rect.of(image), []
    for line in typed_lines(characters, page.index):
        tones = (image[frame.part(letter.box).window].min(initial=255) for letter in line.letters)
        weighed = (
            own._replace(is_sure=bool(tone < _GREY))
            for own, tone in zip(line.letters, tones, strict=True)
        )
        lines.append(line._replace(letters=tuple(weighed)))
    besides = _besides_the_text(ink_mask(image), characters)
    return PageText(lines, False, [frame.fractions(box) for box in besides])


def returned_text(page: Page, number: int) -> PageText:
    if not (characters := _typed(page)):
        is_printed = not is_blank(sheet_sized(reading.render(page)))
        return PageText(read_lines(page, number) if is_printed else [], is_printed, [])
    image, lines = reading.render(page), typed_lines(characters, number)
    ink, frame = ink_mask(image), Rect.of(image)
    doubts = [*_besides_the_text(ink, characters), *_belied(image, ink, lines)]
    return PageText(lines, False, [frame.fractions(box) for box in doubts])


def read_again(page: Page, questions: dict[TextLine, list[str]]) -> dict[TextLine, list[float]]:
    """The log odds for what was read on each line, against each text that was expected there."""
    image, _ = levelled_page(page)
    return {
        line: log_odds(image, Rect(*line.strip), line.text, expected)
        for line, expected in questions.items()
    }


def _typed(page: Page) -> list[Character]:
    """A scan's own text layer may say anything."""
    return [] if reading.is_a_scan(page) else reading.characters(page)


def _besides_the_text(ink: Mask, characters: Sequence[Character]) -> Iterator[Rect]:
    """Pictures, drawn ticks, pen, and lines through words. Rules and bands say nothing."""
    rest = ink > cv2.dilate(straight_runs(ink, _SHORTEST_RULE_PX), square(5))
    level = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, _SHORTEST_RULE_PX), np.uint8))
    for character in characters:
        rest[Rect.of(ink).part(character.box).grown(2).window] = False
    for character in characters:
        box = Rect.of(ink).part(character.box)
        if character.text.isalnum() and box.width < _SHORTEST_RULE_PX - 4:
            rest[box.window] |= level[box.grown(0, -box.height // 3).window].any()
    # A thick run of ink is no rule. Only a band across the page is let pass.
    thick = components(cv2.morphologyEx(ink, cv2.MORPH_OPEN, square(_THICKEST_RULE_PX + 1)))
    for block in thick:
        rest[block.window] |= _SHORTEST_RULE_PX < block.width < ink.shape[1] / 2
    yield from components(cv2.dilate(rest.view(np.uint8), square(25)))


def _belied(image: Grey, ink: Mask, lines: Sequence[TextLine]) -> Iterator[Rect]:
    """Letters of the text layer that do not show, or that show as others."""
    frame = Rect.of(image)
    for line in lines:
        boxes = [frame.part(letter.box) for letter in line.letters]
        if hidden := [box for box in boxes if not ink[box.grown(1).window].any()]:
            yield Rect.around(hidden)
        elif is_known(line.text) and any(map(str.isalnum, line.text)):
            read = [
                (own, letter.chance)
                for letter, _ in letters_in(image, frame.part(line.box))
                for own in as_typed(letter.text)
            ]
            texts = (_plain(text) for text in (line.text, "".join(own for own, _ in read)))
            for step in Levenshtein.editops(*texts):
                at, other = step.src_pos, step.dest_pos
                is_other = step.tag == "replace" and read[other][1] > _CERTAIN
                if is_other and (line.text[at] + read[other][0]).isalnum():
                    yield boxes[at]


def _plain(text: str) -> str:
    """Letter for letter."""
    return "".join(letter.lower()[0] for letter in text).translate(_LOOK_ALIKES)
