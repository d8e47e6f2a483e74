"""A page at the working size, with what the later steps ask about it."""

from functools import cached_property

from scanproof.layout.landmarks import Landmarks, quick_landmarks, thorough_landmarks
from scanproof.layout.segmentation import Layout, segment
from scanproof.pixels import Grey, Mask


class PageAnalysis:
    """Each property is worked out once, when it is first needed; a page that matches needs few."""

    def __init__(self, image: Grey, stand_in: Mask, desk: Mask | None = None) -> None:
        self.image = image
        self.stand_in = stand_in  # where the font is not embedded, and a printer has its own
        self.desk = desk  # around the sheet, if the page is a photo; it is painted over in `image`

    @cached_property
    def quick_landmarks(self) -> Landmarks:
        return quick_landmarks(self.image)

    @cached_property
    def thorough_landmarks(self) -> Landmarks:
        return thorough_landmarks(self.image)

    @cached_property
    def layout(self) -> Layout:
        return segment(self.image)
