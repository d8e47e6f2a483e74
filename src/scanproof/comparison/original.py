"""A page of the original, drawn at the size of its print."""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from scanproof import limits
from scanproof.boxes import Fractions, overlap
from scanproof.comparison.clauses import Clauses
from scanproof.comparison.outcomes import SigningPlace
from scanproof.comparison.signing.places import places_on
from scanproof.difference.tints import revealed
from scanproof.documents import reading
from scanproof.documents.pdf_content import Character
from scanproof.documents.pdf_type import typesetting
from scanproof.documents.source import Page
from scanproof.layout.analysis import PageAnalysis
from scanproof.layout.flattening import paint_out_desk
from scanproof.layout.glyphs import body_letter_height, components, in_words, sampled_letter_height
from scanproof.layout.sizing import sheet_sized, with_pixels
from scanproof.pixels import Grey, Picture, Rect

# The networks know letters of 8 to 60 pixels. A page whose body text is near either end would
# have its footnotes or its headings beyond it.
_SMALLEST_LETTER_PX, _USUAL_LETTER_PX, _LARGEST_LETTER_PX = 10, 15, 32
_SMALLEST_EM_PX = 15  # which is 5.4-point type on an ordinary sheet
_EMS_A_LETTER = 2.4  # at most, for a letter as high as an x
_STAND_IN_REACH_PX = 8


class Original(PageAnalysis):
    def __init__(self, page: Page, page_count: int = 1) -> None:
        self.page, self.page_count = page, page_count
        self.typesetting = typesetting(page)
        self.pixels, self.colour = _at_working_size(page, self.typesetting.smallest_em)
        image = cv2.cvtColor(self.colour, cv2.COLOR_RGB2GRAY)
        self.tints = revealed(image, self.colour)
        stand_in = np.zeros(image.shape, bool)
        for box, _ in self.typesetting.stand_ins:
            stand_in[Rect.of(image).part(box).grown(_STAND_IN_REACH_PX).window] = True
        self.is_a_scan = reading.is_a_scan(page)
        super().__init__(image, stand_in, paint_out_desk(image) if self.is_a_scan else None)
        self._drawn: dict[int, Original] = {}

    @cached_property
    def characters(self) -> list[Character]:
        return reading.characters(self.page)

    @cached_property
    def neighbours(self) -> dict[int, Page]:
        """The pages before and after, by their offset."""
        return {
            offset: replace(self.page, index=self.page.index + offset)
            for offset in (-1, 1)
            if 0 <= self.page.index + offset < self.page_count
        }

    @cached_property
    def places(self) -> list[SigningPlace]:
        return places_on(self.page, self.image)

    def clause_at(self, box: Fractions) -> str | None:
        return self._clauses.at(box) or self._clause_from_before

    @cached_property
    def _clauses(self) -> Clauses:
        return Clauses(self.characters)

    @cached_property
    def _clause_from_before(self) -> str | None:
        """One that runs on from the page before."""
        page = self.neighbours.get(-1) if self.characters else None
        return Clauses(reading.characters(page)).at(None) if page else None

    def font_at(self, box: Fractions) -> str:
        """The name of the font that is not embedded there, or else of any such."""
        fonts = [name for own, name in self.typesetting.stand_ins if overlap(own, box)]
        return (fonts or [name for _, name in self.typesetting.stand_ins] or ["of this text"])[0]

    def at_twice_the_size(self) -> Grey:
        pixels = min(4 * self.image.size, limits.LARGE_SHEET_PIXEL_BUDGET)
        return cv2.resize(
            reading.render(self.page, pixels=pixels), Rect.of(self.image).scaled(2)[2:]
        )

    def neighbour(self, offset: int) -> Original:
        if offset not in self._drawn:
            self._drawn[offset] = Original(self.neighbours[offset], self.page_count)
        return self._drawn[offset]


def _at_working_size(page: Page, smallest_em: float | None) -> tuple[int, Picture]:
    """The pixels that were asked for, and the page with that many."""
    stored = reading.render(page, colour=True)
    colour = sheet_sized(stored)
    image = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    letter_px = sampled_letter_height(image)
    letter_px = body_letter_height(image) if _is_unusual(letter_px) else None
    wanted = image.size
    if letter_px and _is_unusual(letter_px):
        wanted = min(round(wanted * (_USUAL_LETTER_PX / letter_px) ** 2), limits.PAGE_PIXEL_BUDGET)
    if stored.size > 2 * colour.size:
        smallest_em = _smallest_em_on(cv2.cvtColor(stored, cv2.COLOR_RGB2GRAY))
    if smallest_em:
        needed = round((_SMALLEST_EM_PX / smallest_em) ** 2)
        wanted = max(wanted, min(needed, limits.LARGE_SHEET_PIXEL_BUDGET))
    if abs(wanted / image.size - 1) < 0.15:
        return reading.SHEET_PIXELS, colour
    return wanted, with_pixels(reading.render(page, pixels=wanted, colour=True), wanted)


def _smallest_em_on(picture: Grey) -> float | None:
    """As `Typesetting.smallest_em`, for a picture with more pixels than an ordinary sheet needs."""
    letters = [p for p in in_words(components(picture < 140), 4) if p.height >= 5]
    heights = sorted(letter.height for letter in letters)
    return _EMS_A_LETTER * heights[2] / picture.size**0.5 if len(heights) > 2 else None


def _is_unusual(letter_px: float | None) -> bool:
    return letter_px is not None and not _SMALLEST_LETTER_PX <= letter_px <= _LARGEST_LETTER_PX
