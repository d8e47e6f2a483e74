"""A PDF page that is drawn with stand-in letters, and so differs from every scan of it."""

from collections import Counter

from scanproof.documents import reading
from scanproof.documents.pdf_content import is_standard_font
from scanproof.documents.source import Page


def guessed_font(pages: tuple[Page, Page]) -> tuple[Page, str] | None:
    """A font that has most of one page's text and is not embedded, unless both pages lack it."""
    fonts = [
        max(counts, key=counts.__getitem__, default=None)
        for counts in (Counter(c.substituted_font for c in reading.characters(p)) for p in pages)
    ]
    for page, own, other in zip(pages, fonts, fonts[::-1], strict=True):
        if own and own != other and not is_standard_font(own):
            return page, own
    return None
