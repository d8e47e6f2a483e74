"""A drawing counts as a letter of the text, so that its place and its number are compared too."""

from collections.abc import Sequence

from scanproof.comparison.retypeset.text import Letter, PageText, Pixels, TextLine

_MOST_KINDS = 16  # each is looked for on every page; further ones are `unchecked`
_FIRST_CODE = 0x10F000  # for private use


def distinct(pages: Sequence[PageText]) -> list[Pixels]:
    return _all_kinds(pages)[:_MOST_KINDS]


def with_drawings(pages: Sequence[PageText], original: Sequence[PageText]) -> list[TextLine]:
    """Each stands before the first line that lies to its right or below it."""
    kinds, lines = _all_kinds(original), []
    for number, page in enumerate(pages):
        own = list(page.lines)
        for drawing, box in sorted(page.drawings, key=lambda placed: placed[1][1]):
            letter = Letter(chr(_FIRST_CODE + kinds.index(drawing)), "", box, True)
            middle = (box[1] + box[3]) / 2
            is_later = (
                line.box[1] > middle or (line.box[3] > middle and line.box[0] > box[0])
                for line in own
            )
            at = next((at for at, is_it in enumerate(is_later) if is_it), len(own))
            own.insert(at, TextLine(number, box, (letter,)))
        lines += own
    return lines


def is_a_drawing(letter: Letter) -> bool:
    return ord(letter.text) >= _FIRST_CODE


def _all_kinds(pages: Sequence[PageText]) -> list[Pixels]:
    return list(dict.fromkeys(drawing for page in pages for drawing, _ in page.drawings))
