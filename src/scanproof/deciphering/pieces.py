"""A page as separate pieces of ink: JBIG2's own symbols where it has them, else its components."""

from contextlib import suppress

import cv2
import numpy as np
import pikepdf

from scanproof.documents import pdf, reading
from scanproof.documents.formats import Format, format_of
from scanproof.documents.jbig2 import segments, symbols
from scanproof.documents.jbig2.reader import Jbig2Error
from scanproof.documents.jbig2.text_regions import Placed
from scanproof.documents.pdf_objects import painted_on
from scanproof.documents.source import Page
from scanproof.layout.ink import dark_ink, square
from scanproof.pixels import Grey, Rect

_DRAWN_PIXELS = round(8.5 * 11 * 300**2)
_FEWEST_PIXELS = 6
_MOST_PIECES = 30_000  # the largest; a halftone has more


def pieces_of(page: Page) -> list[Placed]:
    stored = _jbig2_symbols(page) if format_of(page.source.path) is Format.PDF else None
    return stored or components_of(reading.render(page, pixels=_DRAWN_PIXELS))


def components_of(page: Grey) -> list[Placed]:
    if np.isin(page[::7, ::7], (0, 255)).all():
        ink = page < 128
    else:
        darkness = dark_ink(page, 41)
        ink = (darkness > 50) & (darkness > cv2.dilate(darkness, square(9)) // 2)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    largest = np.argsort(-stats[1:, 4], kind="stable")[:_MOST_PIECES] + 1
    pieces = []
    for label in np.sort(largest[stats[largest, 4] >= _FEWEST_PIXELS]).tolist():
        box = Rect.sized(*stats[label, :4].tolist())
        if box.area < page.size / 50:
            pieces.append(Placed(box, (labels[box.window] == label).view(np.uint8)))
    return pieces


def _jbig2_symbols(page: Page) -> list[Placed] | None:
    """Only if the page is one upright picture that is made of symbols alone."""
    with pdf.opened_page(page) as loaded:
        pictures = [p for p in painted_on(loaded) if hasattr(p.item, "get_filters")]
        if [p.item.get_filters() for p in pictures] != [["JBIG2Decode"]]:
            return None
        if min(np.diag(pictures[0].to_page)) <= 0.3:
            return None
    with suppress(Jbig2Error, pikepdf.PdfError, pikepdf.PasswordError):  # PDFium may do better
        with pikepdf.open(page.source.path) as document:
            streams = segments.of_pdf_page(document.pages[page.index])
        if len(streams) == 1 and symbols.is_symbol_coded(streams[0]):
            return [
                Placed(symbol.box.shifted(region.box.left, region.box.top), symbol.bitmap)
                for region in symbols.text_regions(streams[0])
                for symbol in region.symbols
                if symbol.bitmap.any()
            ]
    return None
