"""A page of the original, at the working size, with what is known about it."""

from dataclasses import replace
from functools import cached_property

import cv2

from scanproof import limits
from scanproof.comparison.tints import revealed
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.layout.glyphs import body_letter_height, sampled_letter_height
from scanproof.layout.landmarks import Landmarks, quick_landmarks, thorough_landmarks
from scanproof.layout.segmentation import Layout, segment
from scanproof.layout.sizing import sheet_sized, with_pixels
from scanproof.pixels import Grey, Rect

# The networks know letters of 8 to 60 pixels. A page whose body text is near either end would
# have its footnotes or its headings beyond it.
_SMALLEST_LETTER_PX, _USUAL_LETTER_PX, _LARGEST_LETTER_PX = 10, 15, 32


class Original:
    """Each property is worked out when it is first needed; a page that matches needs few."""

    def __init__(self, page: Page, page_count: int = 1) -> None:
        self.page, self.page_count = page, page_count
        self.image, self.tints = _at_working_size(page)

    @cached_property
    def quick_landmarks(self) -> Landmarks:
        return quick_landmarks(self.image)

    @cached_property
    def thorough_landmarks(self) -> Landmarks:
        return thorough_landmarks(self.image)

    @cached_property
    def layout(self) -> Layout:
        return segment(self.image)

    @cached_property
    def neighbours(self) -> dict[int, "Original"]:
        """The pages before and after, by their offset."""
        return {
            offset: Original(replace(self.page, index=self.page.index + offset), self.page_count)
            for offset in (-1, 1)
            if 0 <= self.page.index + offset < self.page_count
        }


def _at_working_size(page: Page) -> tuple[Grey, list[Rect]]:
    colour = sheet_sized(reading.render(page, colour=True))
    image = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    letter_px = sampled_letter_height(image)
    letter_px = body_letter_height(image) if _is_unusual(letter_px) else None
    if letter_px and _is_unusual(letter_px):
        wanted = image.size * (_USUAL_LETTER_PX / letter_px) ** 2
        pixels = round(min(wanted, limits.PAGE_PIXEL_BUDGET))
        colour = with_pixels(reading.render(page, pixels=pixels, colour=True), pixels)
        image = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    return image, revealed(image, colour)


def _is_unusual(letter_px: float | None) -> bool:
    return letter_px is not None and not _SMALLEST_LETTER_PX <= letter_px <= _LARGEST_LETTER_PX
