"""What workers send back."""

from dataclasses import dataclass

from scanproof.pixels import Array, Mask, Points
from scanproof.results import Discrepancy
from scanproof.verdicts import Relation

MOSTLY = 0.8  # of a page; one with less in common is there only in part
SAME_TEXT = 0.5  # of the words; misreading hides some of the rest


@dataclass(frozen=True)
class Fingerprint:
    """Places are in the pixels of the page's `flat_picture`."""

    words: bytes  # a token each, in reading order
    is_prose: bool
    is_blank: bool
    letter_px: float
    keys: Array  # sorted, and each once
    places: Points


@dataclass(frozen=True)
class PageMatch:
    """Two pages that have something in common. Pairs of values are in the pages' order."""

    relation: Relation | None  # None if they share only a passage
    is_laid_out_alike: bool
    shares: tuple[float, float]  # of either one's print that the other has too
    words: tuple[Mask, Mask]  # the same for each word
    similarity: float
    differences: tuple[Discrepancy, ...] = ()
    doubts: tuple[Discrepancy, ...] = ()
    obstacle: str | None = None  # to checking the rest
    note: str | None = None
