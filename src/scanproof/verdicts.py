"""The words that results are given in, and how they combine."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Self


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
    """Of a finding."""

    innocent_explanation: str

    def __new__(cls, value: str, innocent_explanation: str = "") -> Self:
        kind = str.__new__(cls, value)
        kind._value_, kind.innocent_explanation = value, innocent_explanation
        return kind

    REPLACED = (
        "replaced",
        "Another draft may have been printed, or a smudge or fold distorts a letter.",
    )
    REMOVED = "removed", "Low toner, a folded corner or a scanner set too light can lose print."
    ADDED = "added", "Dust can look like a full stop, and another draft may have been printed."
    MOVED = "moved", "Another word processor may have laid the page out differently."
    OVERWRITTEN = "overwritten", "It may be an agreed correction, or a pen stroke that strayed."
    MARK = "mark", "Signatures, ticks, dates and stamps are expected on a returned document."
    FILLED = "filled", "Form fields are there to be filled in. Read the entry."
    IMPRINT = "imprint", "Fax machines, signing services and scanning apps add these. Read it."
    BROKEN_SIGNATURE = (
        "broken-signature",
        "Saving or combining a signed file in another program can do this.",
    )
    EDITED_PIXELS = (
        "edited-pixels",
        "A sticker, a redaction or a scanning app's clean-up can look like this.",
    )
    ALTERED_TEXT = (
        "altered-text",
        "Another typeface or printer, or a fresh stamp, can look like this.",
    )
    COPY_MOVE = (
        "copy-move",
        "Text that was never on paper repeats exactly, and so do some scanners.",
    )
    JPEG_HISTORY = (
        "jpeg-history",
        "Any retouching does this, also hiding a card number or adding a note.",
    )
    OVERLAY = "overlay", "Someone may have filled in, stamped or redacted the scan in a PDF editor."
    HIDDEN_TEXT = "hidden-text", "Some programs fill in a template by covering its placeholders."
    FOREIGN_FONT = "foreign-font", "A mail merge or a missing character can bring in another font."
    REVISION = "revision", "The issuer may have corrected the document before sending it."
    ODD_GLYPH = "odd-glyph", "A typist's correction, a worn type or a blot can look like this."
    DECLARED_EDIT = "declared-edit", "A card number may have been hidden, or a note added."
    WRONG_SUM = "wrong-sum", "The issuer may have miscalculated, or left a line unprinted."
    WRONG_IBAN = "wrong-iban", "It may have been mistyped, or be an example."
    IMPOSSIBLE_DATE = "impossible-date", "It may have been mistyped, or mean the month's end."
    PAYMENT_MISMATCH = "payment-mismatch", "The print may have been corrected, and the data not."
    ODD_DOCUMENT = "odd-document", "It may have been printed to PDF, or the issuer changed systems."
    ODD_PAGE = (
        "odd-page",
        "A signature page is often printed or scanned apart, and a jammed one again.",
    )
    UNCHECKED = "unchecked", "This says nothing about the document, only about the picture of it."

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
