"""Edits that show in how a PDF is put together."""

from scanproof.documents.source import Page
from scanproof.tampering.outcomes import Examination, Revisions
from scanproof.tampering.structure import fonts, hidden_text, overlays, revisions
from scanproof.tampering.structure.sheet import Sheet
from scanproof.verdicts import Kind

CHECKS = (Kind.OVERLAY, Kind.HIDDEN_TEXT, Kind.FOREIGN_FONT, Kind.REVISION)


def examine(page: Page, sheet: Sheet, earlier: Revisions, found: Examination) -> None:
    overlays.find(sheet, found)
    hidden_text.find(sheet, found)
    fonts.find(sheet, page.index, found)
    revisions.find(page, sheet, earlier, found)
    found.applied += CHECKS
