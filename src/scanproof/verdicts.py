"""The words that results are given in, and how they combine."""

from collections.abc import Iterable
from enum import StrEnum


class Verdict(StrEnum):
    MATCH = "match"
    CHANGED = "changed"
    MARKED = "marked"
    UNSIGNED = "unsigned"
    INCONCLUSIVE = "inconclusive"
    SUPERSEDED = "superseded"
    UNKNOWN = "unknown"
    NOTHING_FOUND = "nothing-found"
    SUSPECT = "suspect"
    ESTIMATED = "estimated"
    DECIPHERED = "deciphered"
    BLANK = "blank"
    ERROR = "error"


class Kind(StrEnum):
    REPLACED = "replaced"
    REMOVED = "removed"
    ADDED = "added"
    MOVED = "moved"
    OVERWRITTEN = "overwritten"
    MARK = "mark"
    FILLED = "filled"
    IMPRINT = "imprint"
    BROKEN_SIGNATURE = "broken-signature"
    EDITED_PIXELS = "edited-pixels"
    ALTERED_TEXT = "altered-text"
    COPY_MOVE = "copy-move"
    JPEG_HISTORY = "jpeg-history"
    OVERLAY = "overlay"
    HIDDEN_TEXT = "hidden-text"
    FOREIGN_FONT = "foreign-font"
    REVISION = "revision"
    ODD_PAGE = "odd-page"
    UNCHECKED = "unchecked"

    @property
    def verdict(self) -> Verdict:
        """The best that a page with such a finding can be."""
        if self in (Kind.MARK, Kind.FILLED, Kind.IMPRINT):
            return Verdict.MARKED
        of_print = Kind.REPLACED, Kind.REMOVED, Kind.ADDED, Kind.MOVED, Kind.OVERWRITTEN
        if self in (*of_print, Kind.BROKEN_SIGNATURE):
            return Verdict.CHANGED
        return Verdict.INCONCLUSIVE if self is Kind.UNCHECKED else Verdict.SUSPECT


class Purpose(StrEnum):
    """Of a place to sign."""

    SIGNATURE = "signature"
    INITIALS = "initials"
    DATE = "date"


class Relation(StrEnum):
    """Of two documents or two pages; the closest first."""

    IDENTICAL = "identical"
    RESCAN = "rescan"
    PARTIAL = "partial"
    VERSION = "version"
    SAME_FORM = "same-form"


_EXIT_CODES_WORST_FIRST = {
    Verdict.ERROR: 2,
    Verdict.CHANGED: 1,
    Verdict.SUPERSEDED: 1,
    Verdict.UNSIGNED: 1,
    Verdict.SUSPECT: 1,
    Verdict.INCONCLUSIVE: 3,
    Verdict.UNKNOWN: 3,
    Verdict.MARKED: 4,
    Verdict.NOTHING_FOUND: 0,
    Verdict.ESTIMATED: 0,
    Verdict.DECIPHERED: 0,
    Verdict.MATCH: 0,
}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    present = set(verdicts)
    return next((v for v in _EXIT_CODES_WORST_FIRST if v in present), Verdict.MATCH)


def exit_code(verdicts: Iterable[Verdict]) -> int:
    return _EXIT_CODES_WORST_FIRST[worst(verdicts)]
