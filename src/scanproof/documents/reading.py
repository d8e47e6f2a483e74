"""Opening a file of any accepted format, and drawing its pages one at a time."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from scanproof import limits
from scanproof.documents import pdf
from scanproof.documents.extras import Extras, Gap, Undrawn
from scanproof.documents.formats import Format, format_of, is_a_container
from scanproof.documents.pdf_content import Character, Content, read_characters, read_content
from scanproof.documents.source import Document, Page, Source, sha256_of
from scanproof.errors import LimitError, UnreadableError
from scanproof.pixels import WORKING_DPI, Picture

SHEET_PIXELS = round(8.5 * 11 * WORKING_DPI**2)  # a sheet of ordinary size, as it is analysed


def open_document(source: Source, scratch: Path) -> Document:
    """Check the file and count its pages. A converted copy, if one is needed, goes in `scratch`."""
    if source.fault:
        raise source.fault
    given, signed = source, None
    size, kind = _size_and_format(source)
    sha256 = sha256_of(source.path)
    notes: tuple[str, ...] = ()
    docx, lacks_fonts = None, False
    if kind is Format.OFFICE:
        from scanproof.documents import office

        docx = source.path if office.is_docx(source) else None
        source, notes, lacks_fonts = office.converted(source, scratch)
    if kind is Format.JBIG2:
        from scanproof.documents.jbig2.wrapping import as_pdf

        source = as_pdf(source, scratch)
    if kind is Format.IMAGE:
        from scanproof.documents import images

        count = images.page_count(source)
    else:
        source, count, is_signed = pdf.survey(source, scratch)
        signed = given if is_signed else None
    if count > limits.MAX_PAGES:
        cause = f"{source.name} has more than {limits.MAX_PAGES} pages"
        raise LimitError(cause, "Split it into smaller files.")
    return Document(source, sha256, size, count, notes, docx, lacks_fonts, signed)


def render(page: Page, *, pixels: int = SHEET_PIXELS, colour: bool = False) -> Picture:
    """The page as a viewer shows it. Image files keep their size; PDFs get `pixels` or more."""
    (picture,) = render_each(page.source, [page.index], pixels=pixels, colour=colour)
    return picture


def render_as_scanned(page: Page, pixels: int) -> Picture:
    """As `render`, but a scan in a PDF keeps its edges: it is not enlarged or smoothed."""
    if format_of(page.source.path) is not Format.PDF or not pdf.is_a_scan(page):
        return render(page, pixels=pixels)
    picture = render(page, pixels=SHEET_PIXELS // 4)
    # A rounding error in its place on the page makes PDFium resample it.
    return (picture > 127).astype("u1") * 255 if pdf.has_only_bilevel_pictures(page) else picture


def render_each(
    source: Source, indices: Iterable[int], *, pixels: int = SHEET_PIXELS, colour: bool = False
) -> Iterator[Picture]:
    """As `render`, but a PDF and its fonts are loaded once."""
    if format_of(source.path) is Format.PDF:
        return pdf.render_each(source, indices, pixels=pixels, colour=colour)
    from scanproof.documents import images

    return (images.render(Page(source, index), colour=colour, pixels=pixels) for index in indices)


def texts(source: Source, indices: Sequence[int]) -> list[str]:
    """Each page's text layer. A scan has none, since its OCR may say anything."""
    return (
        pdf.texts(source, indices) if format_of(source.path) is Format.PDF else [""] * len(indices)
    )


def is_a_scan(page: Page) -> bool:
    """An image file, or a PDF page that is mostly one picture."""
    return format_of(page.source.path) is not Format.PDF or pdf.is_a_scan(page)


def may_be_in_colour(page: Page) -> bool:
    if format_of(page.source.path) is Format.PDF:
        return pdf.may_be_in_colour(page)
    from scanproof.documents import images

    with images.opened_page(page) as image:
        return image.mode not in ("1", "L")


def content(page: Page) -> Content:
    return read_content(page) if format_of(page.source.path) is Format.PDF else Content()


def extras(source: Source, indices: Sequence[int]) -> list[Extras]:
    """For each page, what the file holds beyond the drawing of it."""
    if format_of(source.path) is Format.PDF:
        from scanproof.documents.pdf_extras import read_extras

        return read_extras(source, indices)
    from scanproof.documents import images

    further = (Undrawn(Gap.FURTHER_PICTURES, ""),) if images.has_further_pictures(source) else ()
    return [Extras(of_file=further)] * len(indices)


def characters(page: Page) -> list[Character]:
    """The visible text, if the page has any as text."""
    return read_characters(page) if format_of(page.source.path) is Format.PDF else []


def _size_and_format(source: Source) -> tuple[int, Format]:
    try:
        if source.path.is_dir():
            next(source.path.iterdir(), None)  # which says if it is closed to us
            raise UnreadableError(f"{source.name} is a folder", "Name a file in it.")
        if not source.path.is_file():
            cause = "is not a file" if source.path.exists() else "does not exist"
            raise UnreadableError(f"{source.name} {cause}", "Check the path.")
        size, kind = source.path.stat().st_size, format_of(source.path)
    except OSError as error:
        cause = f"{source.name} cannot be read ({error.strerror})"
        raise UnreadableError(cause, "Check its permissions.") from error
    if size > limits.MAX_FILE_BYTES:
        cause = f"{source.name} is larger than {limits.MAX_FILE_BYTES // 1024**3} GB"
        raise LimitError(cause, "Split it into smaller files.")
    if not size:
        raise UnreadableError(f"{source.name} is empty", "Ask for the file again.")
    if kind is None and is_a_container(source.path):
        cause = f"{source.name} is not a document, but a packed file that may hold some"
        raise UnreadableError(cause, "Unpack it, and give its files.")
    if kind is None:
        raise UnreadableError(
            f"{source.name} is not a document that scanproof reads",
            "Give a PDF, JPEG, PNG, TIFF, HEIC, WebP, BMP, JPEG 2000, JBIG2, DOCX or ODT file.",
        )
    return size, kind
