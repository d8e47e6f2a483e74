"""A few pages read in several ways, of which the one with the most known words is kept."""

from collections.abc import Sequence

from scanproof.deciphering import language, text
from scanproof.deciphering.legibility import READABLE, WELL_READ
from scanproof.documents.source import Page
from scanproof.layout import pieces
from scanproof.layout.ink import is_bilevel


def read(pages: Sequence[Page], name: str | None) -> list[tuple[str, str | None, float]]:
    languages = [language.named(own) for own in ([name] if name else language.SHIPPED)]
    drawn = [(page, pieces.flat_picture(page)[0].picture) for page in pages]
    held = [pieces.pieces_of(*own) for own in drawn]
    together, rows = text.deciphered(held, languages), []
    if together.known_words() < WELL_READ:
        thinner = [pieces.pieces_of(*own, pieces.STRICT) for own in drawn]
        if any(len(a.pixels) != len(b.pixels) for a, b in zip(held, thinner, strict=True)):
            # On a grey page this parts letters that touch, and forceful mending would undo that.
            may_force = any(is_bilevel(picture) for _, picture in drawn)
            other = text.deciphered(thinner, languages, may_force=may_force)
            if other.known_words() > together.known_words():
                together, held = other, thinner
    for index, page in enumerate(held):
        reading, at = together, index
        # A page in another typeface or language needs a key of its own.
        if len(held) > 1 and together.known_words(index) < READABLE:
            alone = text.deciphered([page], languages)
            reading, at = (
                (alone, 0) if alone.known_words() > together.known_words(index) else (reading, at)
            )
        name = reading.language.name if reading.language and reading.pages[at] else None
        rows.append((reading.pages[at], name, reading.known_words(at) * reading.is_pinned_down(at)))
    return rows
