"""PDF pages as a viewer shows them, drawn by PDFium."""

import logging
import math
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scanproof import limits
from scanproof.boxes import area
from scanproof.documents import pdf_bytes
from scanproof.documents.pdf_objects import pictures_on
from scanproof.documents.source import Page, Source, check_proportions
from scanproof.errors import LimitError, PasswordError, UnreadableError
from scanproof.pixels import Picture

# Its advice to rebuild PDFium for XFA is of no use to a user, who is told what was not drawn.
logging.getLogger("pypdfium2._helpers.document").addFilter(lambda said: "XFA" not in said.msg)

SCAN_COVERS = 0.5  # of the page; smaller pictures are illustrations


@contextmanager
def opened(source: Source) -> Iterator[pdfium.PdfDocument]:
    try:
        with closing(_unlocked(source)) as document:
            document.init_forms()
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code != raw.FPDF_ERR_PASSWORD:
            raise _damaged(source) from error
        cause = "does not open with that password" if source.password else "needs a password"
        raise PasswordError(f"{source.name} {cause}") from error


@contextmanager
def opened_page(page: Page) -> Iterator[pdfium.PdfPage]:
    with opened(page.source) as document, closing(document[page.index]) as loaded:
        yield loaded


def survey(source: Source, scratch: Path) -> tuple[Source, int, bool]:
    """The file to read, its number of pages, and whether it has a digital signature field."""
    # PDFium repairs a cut-off file without a word, which could drop a page or a later revision.
    if (whole := pdf_bytes.without_padding(source, scratch)) is None:
        raise _damaged(source)
    with opened(whole) as document:
        for index in range(min(len(document), limits.MAX_PAGES)):
            check_proportions(source, *document.get_page_size(index))
        return whole, len(document), raw.FPDF_GetSignatureCount(document) > 0


def is_locked(source: Source) -> bool:
    """A PDF that does not open with its source's password, or without one."""
    try:
        _unlocked(source).close()
    except pdfium.PdfiumError as error:
        return bool(error.err_code == raw.FPDF_ERR_PASSWORD)
    return False


def render_each(
    source: Source, indices: Iterable[int], *, pixels: int, colour: bool
) -> Iterator[Picture]:
    """Drawn with about `pixels`, or at the resolution of the scan that a page holds."""
    with opened(source) as document:
        for index in indices:
            with closing(document[index]) as loaded:
                yield _drawn(loaded, _scale(source, loaded, pixels), colour)


def render_without_annotations(page: Page) -> Picture:
    """In grey, at about 150 dpi."""
    with opened_page(page) as loaded:
        scale = _scale(page.source, loaded, 2_000_000)
        bitmap = loaded.render(scale, may_draw_forms=False, draw_annots=False, grayscale=True)
        picture: Picture = bitmap.to_numpy().copy()
        return picture


def may_be_in_colour(page: Page) -> bool:
    with opened_page(page) as loaded:
        pictures = loaded.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
        spaces = {picture.get_metadata().colorspace for picture in pictures}
        return spaces != {raw.FPDF_COLORSPACE_DEVICEGRAY}


def texts(source: Source, indices: Iterable[int]) -> list[str]:
    with opened(source) as document:
        return [_text(source, document, index) for index in indices]


def _text(source: Source, document: pdfium.PdfDocument, index: int) -> str:
    with closing(document[index]) as loaded:
        return "" if _scanned_pixels(source, loaded) else loaded.get_textpage().get_text_range()


def is_a_scan(page: Page) -> bool:
    with opened_page(page) as loaded:
        return _scanned_pixels(page.source, loaded) > 0


def has_only_bilevel_pictures(page: Page) -> bool:
    with opened_page(page) as loaded:
        pictures = loaded.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
        return {picture.get_metadata().bits_per_pixel for picture in pictures} == {1}


def pixel_size(source: Source, loaded: pdfium.PdfPage, pixels: int) -> tuple[int, int]:
    """The width and height that `render_each` gives the page."""
    width, height = (math.ceil(side * _scale(source, loaded, pixels)) for side in loaded.get_size())
    return width, height


def _scale(source: Source, loaded: pdfium.PdfPage, pixels: int) -> float:
    pixels = max(min(_scanned_pixels(source, loaded), limits.PAGE_PIXEL_BUDGET), pixels)
    # PDFium rounds sizes up, and one pixel too many would make it resample a whole scan.
    return math.sqrt(pixels / math.prod(loaded.get_size())) * (1 - 1e-4)


def _drawn(loaded: pdfium.PdfPage, scale: float, colour: bool) -> Picture:
    # A grey bitmap, and not PDFium's grey mode, which takes four times as long over a scan.
    layout = raw.FPDFBitmap_BGR if colour else raw.FPDFBitmap_Gray
    bitmap = loaded.render(scale, force_bitmap_format=layout, rev_byteorder=colour)
    picture: Picture = bitmap.to_numpy()
    return picture


def _scanned_pixels(source: Source, loaded: pdfium.PdfPage) -> int:
    pixels = 0
    for picture in pictures_on(loaded):
        own = math.prod(picture.item.get_px_size())
        if own > limits.MAX_IMAGE_PIXELS:
            cause = f"{source.name} holds a picture of {own // 10**6} megapixels"
            raise LimitError(cause, "Scan it at 300 or 600 dpi.")
        if (share := area(picture.box)) > SCAN_COVERS:
            pixels = max(pixels, round(own / share))
    return pixels


def _unlocked(source: Source) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(source.path)
    except pdfium.PdfiumError:  # one password is given for a batch, and not every file wants it
        return pdfium.PdfDocument(source.path, source.password)


def _damaged(source: Source) -> UnreadableError:
    return UnreadableError(
        f"{source.name} is a damaged or cut-off PDF", "Ask for the file again, or export it again."
    )
