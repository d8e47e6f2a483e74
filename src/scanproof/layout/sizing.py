"""Bringing a page to the size at which it is analysed."""

import math

from scanproof.documents.reading import SHEET_PIXELS
from scanproof.layout.ink import resized
from scanproof.pixels import Picture


def sheet_sized(image: Picture) -> Picture:
    """Scaled by area, since a file's own idea of its resolution is often false."""
    return with_pixels(image, SHEET_PIXELS)


def with_pixels(image: Picture, pixels: int) -> Picture:
    factor = math.sqrt(pixels / math.prod(image.shape[:2]))
    return image if abs(factor - 1) < 0.01 else resized(image, factor)
