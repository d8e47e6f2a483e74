"""A page as the detectors see it. What several of them need is worked out once."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from scanproof.boxes import area
from scanproof.documents import pdf, reading, stored
from scanproof.documents.formats import Format, format_of
from scanproof.documents.pdf_damage import is_damaged
from scanproof.documents.pdf_objects import Painted
from scanproof.documents.source import Page
from scanproof.documents.stored import StoredPicture
from scanproof.layout.pieces import DRAWN_PIXELS
from scanproof.pixels import Array, Grey
from scanproof.tampering.lettering import Lettering, lettering_of
from scanproof.tampering.outcomes import AS_SHIPPED, Engine, Revisions
from scanproof.tampering.pdf_sheet import PdfSheet

_NO_REVISIONS = Revisions()
_STAMP_LETTERS = 60  # a page with more text than this was typeset


@dataclass
class View:
    page: Page
    earlier: Revisions
    engine: Engine
    _sheet: PdfSheet | None
    maps: list[tuple[Grey, Array]] = field(default_factory=list)
    """Heat on stored pictures, each with its transform to the page."""
    has_a_drawn_picture: bool = False
    """One that was never on paper. The detector of pixels finds that out."""
    _latest: tuple[Painted | None, StoredPicture] | None = None

    @property
    def is_a_pdf(self) -> bool:
        return self._sheet is not None

    @property
    def sheet(self) -> PdfSheet:
        assert self._sheet
        return self._sheet

    @cached_property
    def is_typeset(self) -> bool:
        """Its text lies on top of every large picture, as an OCR layer under a scan does not."""
        if not self._sheet:
            return False
        top = max((picture.order for picture in self.sheet.large_pictures), default=-1)
        return sum(letter.owner.order > top for letter in self.sheet.letters) > _STAMP_LETTERS

    @property
    def is_a_scan(self) -> bool:
        """Or anything else whose print is only there as a picture."""
        if not self._sheet:
            return True
        return not self.is_typeset and bool(self.sheet.pictures or not self.sheet.letters)

    def stored(self, painted: Painted | None = None) -> StoredPicture:
        """That picture of a PDF, or the image file itself."""
        if not self._latest or self._latest[0] is not painted:
            own = stored.of_pdf_picture(self.page.source, painted) if painted else None
            self._latest = painted, own or stored.of_image_file(self.page)
        return self._latest[1]

    @cached_property
    def size(self) -> tuple[int, int]:
        """Of its mask."""
        if self._sheet:
            return pdf.pixel_size(self.page.source, self.sheet.page, reading.SHEET_PIXELS)
        height, width = self.stored().picture.shape[:2]
        return (width, height) if self.stored().to_page[0, 0] else (height, width)

    @cached_property
    def picture(self) -> Grey:
        """As a viewer shows it."""
        sheet = self._sheet
        is_one_picture = sheet and len(sheet.painted) == 1 and sheet.large_pictures
        if not is_one_picture or is_damaged((painted := self.sheet.painted[0]).item):
            return reading.render(self.page, pixels=DRAWN_PIXELS)
        # Drawing a scan takes several times as long as placing the picture that is at hand.
        grey, (width, height) = self.stored(painted).grey, self.sheet.page.get_size()
        scale = math.sqrt(grey.size / area(painted.box) / width / height)
        return placed(grey, painted.to_page, (round(scale * width), round(scale * height)), 255)

    @property
    def decoded_scan(self) -> Grey | None:
        """With its own pixels. None unless the page is one picture, which the detectors decoded."""
        if not self._sheet:
            return self.picture
        if len(self.sheet.pictures) != 1 or not self.sheet.large_pictures or self.is_typeset:
            return None
        if is_damaged((painted := self.sheet.pictures[0]).item):
            return None
        stored = self.stored(painted).picture
        return stored if stored.ndim == 2 else cv2.cvtColor(stored, cv2.COLOR_RGB2GRAY)

    @cached_property
    def lettering(self) -> Lettering:
        return lettering_of(self.picture)


@contextmanager
def viewed(
    page: Page, earlier: Revisions = _NO_REVISIONS, engine: Engine = AS_SHIPPED
) -> Iterator[View]:
    is_a_pdf = format_of(page.source.path) is Format.PDF
    with pdf.opened_page(page) if is_a_pdf else nullcontext() as loaded:
        yield View(page, earlier, engine, PdfSheet(loaded, page.index) if is_a_pdf else None)


def placed(picture: Grey, to_page: Array, size: tuple[int, int], around: int = 0) -> Grey:
    # Fractions count from a pixel's corner, and OpenCV from its centre.
    move = np.array(size)[:, None] * to_page / (*picture.shape[::-1], 1)
    move[:, 2] += move[:, :2].sum(1) / 2 - 0.5
    return cv2.warpAffine(picture, move, size, flags=cv2.INTER_NEAREST, borderValue=(around,))
