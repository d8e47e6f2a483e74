"""What a PDF page says about itself: words, fonts, form fields and compression.

This explains and quotes differences. Only pixels decide whether there are any.
"""

import ctypes
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scanproof.boxes import Fractions
from scanproof.documents.pdf import opened_page
from scanproof.documents.pdf_objects import mapped, view_of
from scanproof.documents.source import Page
from scanproof.documents.words import is_unspaced

_ARROW_PT = 16  # the button that PDFium draws at the right of a drop-down, with its border


class Character(NamedTuple):
    text: str
    box: Fractions
    word: int
    substituted_font: str | None  # the font's name, if the file does not embed it


@dataclass(frozen=True)
class FormField:
    name: str
    value: str
    box: Fractions
    is_signature: bool
    is_tick_box: bool
    is_signed: bool
    screen_only: Fractions | None  # the part that a viewer shows and a printer does not


@dataclass(frozen=True)
class Content:
    fields: tuple[FormField, ...] = ()
    has_jbig2: bool = False


def is_standard_font(name: str) -> bool:
    """PDFium's stand-ins for these are faithful copies."""
    return bool(re.match(r"Arial(MT)?\b|Helvetica\b|Times|Courier|Symbol|ZapfDingbats", name))


def read_content(page: Page) -> Content:
    with opened_page(page) as loaded:
        images = loaded.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
        has_jbig2 = any("JBIG2Decode" in image.get_filters() for image in images)
        return Content(tuple(fields_of(loaded)), has_jbig2)


def read_characters(page: Page) -> list[Character]:
    with opened_page(page) as loaded:
        return _characters(loaded)


def _characters(page: pdfium.PdfPage) -> list[Character]:
    held, word = page.get_textpage(), 0
    text, (left, right, bottom, top) = held.raw, (ctypes.c_double() for _ in range(4))
    owners: dict[int, tuple[bool, str | None]] = {}
    found, boxes = [], []
    for index in range(held.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        letter = "-" if code == 2 else chr(min(code, 0x10FFFF))  # 2 is PDFium's soft hyphen
        word += letter.isspace() or is_unspaced(letter)
        if letter.isspace() or not letter.isprintable():
            continue
        if not (owner := raw.FPDFText_GetTextObject(text, index)):
            continue
        if (key := ctypes.addressof(owner.contents)) not in owners:
            owners[key] = _visibility_and_stand_in(owner)
        if owners[key][0]:
            raw.FPDFText_GetCharBox(text, index, left, right, bottom, top)
            boxes.append((left.value, bottom.value, right.value, top.value))
            found.append((letter, word, owners[key][1]))
            word += is_unspaced(letter)
    view = view_of(page)  # it turns by quarters, so two corners give the box
    corners = np.reshape(boxes, (-1, 2, 2)) @ view[:, :2].T + view[:, 2]
    placed = zip(found, np.sort(corners, axis=1).reshape(-1, 4).tolist(), strict=True)
    return [Character(letter, tuple(box), word, font) for (letter, word, font), box in placed]


def _visibility_and_stand_in(owner: Any) -> tuple[bool, str | None]:
    is_visible = raw.FPDFTextObj_GetTextRenderMode(owner) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
    if raw.FPDFFont_GetIsEmbedded(font := raw.FPDFTextObj_GetFont(owner)) == 1:
        return is_visible, None
    return is_visible, pdfium.PdfFont(font).get_base_name() or None


def fields_of(page: pdfium.PdfPage) -> Iterator[FormField]:
    form = page.formenv
    for index in range(raw.FPDFPage_GetAnnotCount(page) if form else 0):
        widget = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
        rect = raw.FS_RECTF()
        if kind >= 0 and raw.FPDFAnnot_GetRect(widget, rect):
            box = mapped(view_of(page), (rect.left, rect.bottom, rect.right, rect.top))
            arrow = (rect.right - _ARROW_PT, rect.bottom, rect.right, rect.top)
            screen_only = (
                mapped(view_of(page), arrow) if kind == raw.FPDF_FORMFIELD_COMBOBOX else None
            )
            prints = raw.FPDFAnnot_GetFlags(widget) & raw.FPDF_ANNOT_FLAG_PRINT
            is_signature = kind == raw.FPDF_FORMFIELD_SIGNATURE
            yield FormField(
                _wide_text(raw.FPDFAnnot_GetFormFieldName, form, widget),
                _wide_text(raw.FPDFAnnot_GetFormFieldValue, form, widget),
                box,
                is_signature,
                kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON),
                is_signature and bool(raw.FPDFAnnot_HasKey(widget, b"V")),
                screen_only if prints else box,
            )
        raw.FPDFPage_CloseAnnot(widget)


def _wide_text(getter: Callable[..., int], *handles: Any) -> str:
    buffer = ctypes.create_string_buffer(getter(*handles, None, 0))
    getter(*handles, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace")
