"""What a page says. These functions run in workers."""

from scanproof.comparison.retypeset.layer_checks import belied, not_plain_text
from scanproof.comparison.retypeset.lines import LONG_LINE, levelled_page, read_lines, typed_lines
from scanproof.comparison.retypeset.text import Letter, PageText, TextLine
from scanproof.documents import reading
from scanproof.documents.pdf_content import Character
from scanproof.documents.source import Page
from scanproof.layout.blankness import is_blank
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Grey, Rect
from scanproof.recognition.words import log_odds

_SAMPLED_LINES, _GREY = 8, 64


def line_texts(original: Page) -> list[str]:
    return [line.text for line in typed_lines(_typed(original), 0)]


def sample_lines(returned: Page) -> list[str]:
    if not (characters := _typed(returned)):
        return [line.text for line in read_lines(returned, 0, _SAMPLED_LINES)]
    return [own.text for own in typed_lines(characters, 0) if own.box[2] - own.box[0] > LONG_LINE]


def original_text(page: Page) -> PageText:
    """Letters in grey are not sure, since a scanner may drop them."""
    characters, image = _typed(page), reading.render(page)
    lines = [
        line._replace(letters=tuple(own._replace(is_sure=own.tone < _GREY) for own in line.letters))
        for line in _with_tones(typed_lines(characters, page.index), image)
    ]
    return PageText(lines, False, not_plain_text(page, image, characters))


def returned_text(page: Page, number: int) -> PageText:
    if not (characters := _typed(page)):
        is_printed = not is_blank(sheet_sized(reading.render(page)))
        return PageText(read_lines(page, number) if is_printed else [], is_printed, [])
    image = reading.render(page)
    lines = _with_tones(typed_lines(characters, number), image)
    return PageText(lines, False, not_plain_text(page, image, characters) + belied(image, lines))


def read_again(page: Page, questions: dict[TextLine, list[str]]) -> dict[TextLine, list[float]]:
    """The log odds for what was read on each line, against each text that was expected there."""
    image, _ = levelled_page(page)
    return {
        line: log_odds(image, Rect(*line.strip), line.text, expected)
        for line, expected in questions.items()
    }


def _with_tones(lines: list[TextLine], image: Grey) -> list[TextLine]:
    def toned(letter: Letter) -> Letter:
        own = image[Rect.of(image).part(letter.box).window]
        return letter._replace(tone=int(own.min(initial=255)))

    return [line._replace(letters=tuple(map(toned, line.letters))) for line in lines]


def _typed(page: Page) -> list[Character]:
    """A scan's own text layer may say anything."""
    return [] if reading.is_a_scan(page) else reading.characters(page)
