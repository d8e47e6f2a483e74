"""One pass over a PDF for all that its drawn pages do not show."""

from collections.abc import Iterable
from contextlib import closing

import pikepdf
import pypdfium2 as pdfium

from scanproof.boxes import area, clipped
from scanproof.documents import pdf, pdf_annotations, pdf_catalog, pdf_damage, pdf_layers
from scanproof.documents.extras import Extras, unread
from scanproof.documents.pdf_glyphs import missing_glyphs, visible_text_objects
from scanproof.documents.pdf_objects import Painted, pictures_on
from scanproof.documents.pdf_resources import resources_of
from scanproof.documents.source import Source

_STAMP_TEXTS = 12  # pieces of text that a signing service or a registry may put on a scan


def read_extras(source: Source, indices: Iterable[int]) -> list[Extras]:
    """PDFium draws, and qpdf reads the objects that PDFium does not give out."""
    with pdf.opened(source) as document:
        try:
            with _structure(source) as structure:
                of_file = tuple(pdf_catalog.undrawn_in(structure, len(document)))
                found = []
                for index in indices:
                    with closing(document[index]) as loaded:
                        own = _of_page(loaded, structure.pages[index])
                    found.append(Extras(own.undrawn, of_file, own.links, own.is_born_digital))
                return found
        except pikepdf.PdfError, pikepdf.PasswordError, IndexError:
            return [unread("it is damaged") for _ in indices]


def _of_page(loaded: pdfium.PdfPage, page: pikepdf.Page) -> Extras:
    resources, pictures = resources_of(page), pictures_on(loaded)
    undrawn = (
        *pdf_damage.damaged_parts(resources, pictures),
        *missing_glyphs(loaded, resources.fonts),
        *pdf_annotations.undrawn_annotations(loaded, page),
        *pdf_layers.conditional_content(loaded, page, has_layers=bool(resources.layers)),
    )
    links = tuple(pdf_annotations.links_on(loaded, page))
    return Extras(undrawn, links=links, is_born_digital=_is_born_digital(loaded, pictures))


def _is_born_digital(loaded: pdfium.PdfPage, pictures: list[Painted]) -> bool:
    """A scan may be stored in strips, and typeset text may stand on a picture of a letterhead."""
    is_covered = sum(area(clipped(picture.box)) for picture in pictures) > pdf.SCAN_COVERS
    return not is_covered or visible_text_objects(loaded) > _STAMP_TEXTS


def _structure(source: Source) -> pikepdf.Pdf:
    try:
        return pikepdf.open(source.path)
    except pikepdf.PasswordError:
        return pikepdf.open(source.path, password=source.password or "")
