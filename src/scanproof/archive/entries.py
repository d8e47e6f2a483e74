"""What the archive knows of a document and of its pages. Plain data, for any process."""

from dataclasses import dataclass
from enum import Enum, auto


class Search(Enum):
    """What a page is looked for by."""

    WHOLE = auto()  # its landmarks, and its words if those decide nothing
    BY_LANDMARKS = auto()
    BY_LAYOUT = auto()


@dataclass(frozen=True)
class PageIndex:
    is_blank: bool
    postings: list[int]  # with the page still 0, and the surest landmarks first
    paragraphs: bytes
    fine_print: bytes
    tokens: bytes  # one for each word


@dataclass(frozen=True)
class Candidate:
    """An archived page that a scanned page may show."""

    sha256: str
    index: int
    strength: float  # about 1 for the best
