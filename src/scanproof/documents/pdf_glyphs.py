"""Characters that PDFium leaves blank, because no font on this machine has them."""

import ctypes
import unicodedata
from collections.abc import Iterator
from typing import Any

import pikepdf
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scanproof.boxes import Fractions, around, clipped
from scanproof.documents.extras import Gap, Undrawn
from scanproof.documents.pdf_objects import mapped, text_handles, view_of
from scanproof.documents.pdf_resources import digest, entry

_LATIN = ("/WinAnsiEncoding", "/MacRomanEncoding")  # PDFium's own fonts have all of these
_THINNEST_GLYPH = 0.015  # of its length. A dash has 0.04, and no outline gets a thousandth of an em
_INKLESS = ("Zs", "Zl", "Zp", "Cc", "Cf")  # Unicode's spaces, controls and formatting


def missing_glyphs(loaded: pdfium.PdfPage, fonts: list[pikepdf.Dictionary]) -> Iterator[Undrawn]:
    """One for each font."""
    if all(map(_is_latin, fonts)) or not (substituted := _substituted_fonts(loaded)):
        return
    doubtful = {_name(str(font.BaseFont)) for font in fonts if not _is_latin(font)}
    latin = {_name(str(font.BaseFont)) for font in fonts} - doubtful
    if latin.issuperset(substituted.values()):  # which spares most pages the slow part
        return
    text, view = loaded.get_textpage(), view_of(loaded)
    lost: dict[str, list[tuple[int, Fractions]]] = {}
    for index in range(text.count_chars()):
        left, bottom, right, top = text.get_charbox(index)
        sides = right - left, top - bottom
        code = raw.FPDFText_GetUnicode(text, index)
        has_outline = min(sides) > _THINNEST_GLYPH * max(sides)
        if has_outline or unicodedata.category(chr(min(code, 0x10FFFF))) in _INKLESS:
            continue
        owner = raw.FPDFText_GetTextObject(text, index)
        if owner and _is_visible(owner) and (name := substituted.get(_font_address(owner))):
            box = mapped(view, text.get_charbox(index, loose=True))
            lost.setdefault(name, []).append((code, box))
    for name, characters in lost.items():
        codes, boxes = zip(*characters, strict=True)
        yield Undrawn(Gap.GLYPHS, digest(name, *codes), clipped(around(boxes)), name)


def visible_text_objects(loaded: pdfium.PdfPage) -> int:
    return sum(map(_is_visible, text_handles(loaded)))


def _substituted_fonts(loaded: pdfium.PdfPage) -> dict[int, str]:
    """By address. An embedded font that cannot be loaded is one of them."""
    users = {_font_address(handle): handle for handle in text_handles(loaded)}
    fonts = {at: pdfium.PdfFont(raw.FPDFTextObj_GetFont(user)) for at, user in users.items()}
    return {at: _name(font.get_base_name()) for at, font in fonts.items() if not font.is_embedded}


def _is_latin(font: pikepdf.Dictionary) -> bool:
    encoding = entry(font, "/Encoding")
    return isinstance(encoding, pikepdf.Name) and str(encoding) in _LATIN


def _name(base_font: str) -> str:
    return base_font.removeprefix("/").rpartition("+")[2] or "without a name"


def _is_visible(handle: Any) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(handle) != raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _font_address(handle: Any) -> int:
    return ctypes.addressof(raw.FPDFTextObj_GetFont(handle).contents)
