"""A PDF page taken apart: its objects, its letters, and drawings of it with some left out."""

import ctypes
import math
from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scanproof.boxes import Fractions, area, clipped
from scanproof.documents.pdf import SCAN_COVERS
from scanproof.documents.pdf_objects import Painted, mapped, painted_on, view_of
from scanproof.pixels import Array, Grey, Rect

_DRAWN_PIXELS = 1_500_000
_LOGO_COVERS = 0.04  # of the page, at most
_COVERING = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_STAMP)


@dataclass(frozen=True)
class Letter:
    text: str
    box: Fractions
    owner: Painted
    follows_space: bool


class PdfSheet:
    def __init__(self, page: pdfium.PdfPage, index: int) -> None:
        self.page, self.index = page, index
        self.painted = painted_on(page)
        self.pictures = [p for p in self.painted if p.item.type == raw.FPDF_PAGEOBJ_IMAGE]
        self.large_pictures = [p for p in self.pictures if area(clipped(p.box)) > SCAN_COVERS]
        self.examinable_pictures = [
            p for p in self.pictures if area(clipped(p.box)) >= _LOGO_COVERS
        ]

    @cached_property
    def letters(self) -> list[Letter]:
        """In PDFium's reading order. Invisible text, such as an OCR layer, is left out."""
        text, view = self.page.get_textpage(), view_of(self.page)
        owners = {
            p.address: p
            for p in self.painted
            if p.item.type == raw.FPDF_PAGEOBJ_TEXT
            and raw.FPDFTextObj_GetTextRenderMode(p.item) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
            and fill_of(p)[3]
        }
        letters, follows_space = [], True
        for index in range(text.count_chars() if owners else 0):
            letter = chr(min(raw.FPDFText_GetUnicode(text, index), 0x10FFFF))
            handle = None if letter.isspace() else raw.FPDFText_GetTextObject(text, index)
            if owner := owners.get(ctypes.addressof(handle.contents)) if handle else None:
                box = mapped(view, text.get_charbox(index))
                letters.append(
                    Letter(letter if letter.isprintable() else "�", box, owner, follows_space)
                )
            follows_space = not owner
        return letters

    @cached_property
    def letter_boxes(self) -> Array:
        return np.array([letter.box for letter in self.letters]).reshape(-1, 4)

    @cached_property
    def coverings(self) -> list[Fractions]:
        """Annotations that can pass for a part of the page. Form fields and highlights cannot."""
        boxes, rect = [], raw.FS_RECTF()
        for index in range(raw.FPDFPage_GetAnnotCount(self.page)):
            annotation = raw.FPDFPage_GetAnnot(self.page, index)
            is_covering = raw.FPDFAnnot_GetSubtype(annotation) in _COVERING
            if is_covering and raw.FPDFAnnot_GetRect(annotation, rect):
                corners = rect.left, rect.bottom, rect.right, rect.top
                boxes.append(clipped(mapped(view_of(self.page), corners)))
            raw.FPDFPage_CloseAnnot(annotation)
        return [box for box in boxes if area(box)]

    def recurs(self, picture: Painted) -> bool:
        """The page before or after has the same picture in the same place, as a letterhead is."""
        document, data = self.page.pdf, bytes(picture.item.get_data())
        for index in (n for n in (self.index - 1, self.index + 1) if 0 <= n < len(document)):
            with closing(document[index]) as page:
                there = (p for p in PdfSheet(page, index).pictures if p.box == picture.box)
                if any(bytes(own.item.get_data()) == data for own in there):
                    return True
        return False

    def drawn(
        self,
        without: Collection[Painted] = (),
        *,
        annotations: bool = False,
        fields: bool = False,
        zoom: float = 1,
    ) -> Grey:
        scale = zoom * math.sqrt(_DRAWN_PIXELS / math.prod(self.page.get_size()))
        for painted in without:
            raw.FPDFPageObj_SetIsActive(painted.item, False)
        try:
            bitmap = self.page.render(
                scale,
                draw_annots=annotations,
                may_draw_forms=fields,
                force_bitmap_format=raw.FPDFBitmap_Gray,
            )
        finally:
            for painted in without:
                raw.FPDFPageObj_SetIsActive(painted.item, True)
        return np.array(bitmap.to_numpy())


def part(drawing: Grey, box: Fractions) -> Grey:
    return drawing[Rect.of(drawing).part(box).window]


def quoted(letters: Iterable[Letter]) -> str:
    return "".join(" " * letter.follows_space + letter.text for letter in letters).strip()


def fill_of(painted: Painted) -> tuple[int, ...]:
    """Red, green, blue and alpha."""
    channels = [ctypes.c_uint() for _ in "rgba"]
    known = raw.FPDFPageObj_GetFillColor(painted.item, *channels)
    return tuple(channel.value for channel in channels) if known else (0, 0, 0, 255)


def may_cover(painted: Painted) -> bool:
    """A picture, an opaque box, or a short stroke in a light colour."""
    mode, is_stroked = ctypes.c_int(), ctypes.c_int()
    if not raw.FPDFPath_GetDrawMode(painted.item, mode, is_stroked):
        return bool(painted.item.type == raw.FPDF_PAGEOBJ_IMAGE)
    if mode.value:
        return bool(fill_of(painted)[3] == 255 and raw.FPDFPath_CountSegments(painted.item) <= 6)
    stroke = [ctypes.c_uint() for _ in "rgba"]
    raw.FPDFPageObj_GetStrokeColor(painted.item, *stroke)
    return bool(is_stroked.value) and min(channel.value for channel in stroke) > 200
