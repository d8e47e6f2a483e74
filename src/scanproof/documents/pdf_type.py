"""How a PDF page is set: its smallest print, and where its fonts are not embedded."""

import ctypes
import math
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scanproof.boxes import Fractions
from scanproof.documents.formats import Format, format_of
from scanproof.documents.pdf import opened_page
from scanproof.documents.pdf_objects import painted_on
from scanproof.documents.source import Page

_SMALLEST_READABLE_PT = 4  # below it lie tracking codes and hidden text


@dataclass(frozen=True)
class Typesetting:
    smallest_em: float | None = None  # over the side of a square with the page's area
    stand_ins: tuple[tuple[Fractions, str], ...] = ()  # each with the name of the missing font


def typesetting(page: Page) -> Typesetting:
    if format_of(page.source.path) is not Format.PDF:
        return Typesetting()
    with opened_page(page) as loaded:
        side_pt = math.sqrt(math.prod(loaded.get_size()))
        missing: dict[int, str | None] = {}
        ems, stand_ins, size = [], [], ctypes.c_float()
        for text in painted_on(loaded, (raw.FPDF_PAGEOBJ_TEXT,)):
            if raw.FPDFTextObj_GetTextRenderMode(text.item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                continue
            font = raw.FPDFTextObj_GetFont(text.item)
            if (key := ctypes.addressof(font.contents)) not in missing:
                described = pdfium.PdfFont(font)
                missing[key] = None if described.is_embedded else described.get_base_name()
            if name := missing[key]:
                stand_ins.append((text.box, name))
            raw.FPDFTextObj_GetFontSize(text.item, size)
            (a, b, _), (c, d, _) = text.to_page.tolist()
            ems.append(abs(size.value) * math.sqrt(abs(a * d - b * c)))
        readable = (em for em in ems if em * side_pt >= _SMALLEST_READABLE_PT)
        return Typesetting(min(readable, default=None), tuple(stand_ins))
