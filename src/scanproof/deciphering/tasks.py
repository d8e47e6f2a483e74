"""The work that is sent to the pool. Each task imports what it needs as it runs."""

from collections.abc import Sequence

from scanproof.documents.source import Page

READABLE = 0.2  # of the words, being known; with fewer the text is mostly wrong


def check_language(name: str) -> None:
    from scanproof.deciphering import language

    language.named(name)


def decipher(pages: Sequence[Page], name: str | None) -> list[tuple[str, str | None, float]]:
    """For each page: its text, its language, and the share of known words."""
    from scanproof.deciphering import language, pieces, text

    names = [name] if name else language.SHIPPED
    languages, held = [language.named(n) for n in names], [pieces.pieces_of(p) for p in pages]
    together, rows = text.deciphered(held, languages), []
    if together.known_words() < text.WELL_READ:
        thinner = [pieces.pieces_of(page, share=pieces.STRICT) for page in pages]
        if any(len(a.pixels) != len(b.pixels) for a, b in zip(held, thinner, strict=True)):
            # Thinning parts letters that touch, and forceful mending would join them again.
            other = text.deciphered(thinner, languages, may_force=False)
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
        rows.append((reading.pages[at], name, reading.known_words(at)))
    return rows
