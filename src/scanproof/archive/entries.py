"""What the archive knows of a document and of its pages. Plain data, for any process."""

from dataclasses import dataclass

# A posting is one integer: an arrangement's key, its page, and where on the page it lies.
PAGE_BITS, PLACE_BITS = 24, 10


@dataclass(frozen=True)
class PageIndex:
    is_blank: bool
    postings: list[int]  # with the page still 0
    layout_key: int
    paragraphs: bytes
    surest_keys: bytes  # to look for its twins with
    fine_print: bytes
    tokens: bytes  # one for each word


@dataclass(frozen=True)
class Candidate:
    """An archived page that a scanned page may show."""

    sha256: str
    index: int
    strength: float  # about 1 for the best
