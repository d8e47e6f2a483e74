"""A page of the original, at the working size, with what is known about it."""

import math
from functools import cached_property

from scanproof import limits
from scanproof.documents import reading
from scanproof.documents.pdf_content import Content
from scanproof.documents.source import Page
from scanproof.layout.glyphs import sampled_letter_height
from scanproof.layout.ink import resized
from scanproof.layout.landmarks import Landmarks, quick_landmarks, thorough_landmarks
from scanproof.layout.segmentation import Layout, segment
from scanproof.pixels import Grey, Rect

# The networks know letters of 8 to 60 pixels. A page whose body text is near either end would
# have its footnotes or its headings beyond it.
_SMALLEST_LETTER_PX, _USUAL_LETTER_PX, _LARGEST_LETTER_PX = 10, 15, 32


class Original:
    """Each property is worked out when it is first needed; a page that matches needs few."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.image = _at_working_size(page)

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
    def content(self) -> Content:
        return reading.content(self.page)

    def rect(self, fractions: tuple[float, float, float, float]) -> Rect:
        height, width = self.image.shape
        left, top, right, bottom = fractions
        return Rect(
            *(math.floor(edge) for edge in (left * width, top * height)),
            *(math.ceil(edge) for edge in (right * width, bottom * height)),
        )


def sheet_sized(image: Grey) -> Grey:
    """Scaled by area, since a file's own idea of its resolution is often false."""
    factor = math.sqrt(reading.SHEET_PIXELS / image.size)
    return image if abs(factor - 1) < 0.01 else resized(image, factor)


def _at_working_size(page: Page) -> Grey:
    image = sheet_sized(reading.render(page))
    letter_px = sampled_letter_height(image)
    if letter_px is None or _SMALLEST_LETTER_PX <= letter_px <= _LARGEST_LETTER_PX:
        return image
    wanted = image.size * (_USUAL_LETTER_PX / letter_px) ** 2
    pixels = round(min(wanted, limits.PAGE_PIXEL_BUDGET))
    image = reading.render(page, pixels=pixels)
    return resized(image, math.sqrt(pixels / image.size))
