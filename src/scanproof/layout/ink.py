"""Separating print from the paper and the light."""

import cv2
import numpy as np

from scanproof.pixels import Array, Grey, Ink, Mask

_FAINTEST_INK = 24  # grey levels from the background; below this lie JPEG ripple and paper grain
_BACKGROUND_STEP_PX = 4


def resized(image: Array, factor: float) -> Array:
    """Without aliasing, and by halving first, which is far quicker than any other ratio."""
    size = (max(round(image.shape[1] * factor), 1), max(round(image.shape[0] * factor), 1))
    while factor < 0.501 and min(image.shape[:2]) > 1:
        image, factor = halved(image), factor * 2
    if image.shape[1::-1] == size:
        return image
    if factor < 0.8:
        image = cv2.GaussianBlur(image, (3, 3), 0.4 / factor)
    return cv2.resize(
        image, size, interpolation=cv2.INTER_CUBIC if factor > 1 else cv2.INTER_LINEAR
    )


def halved(image: Array) -> Array:
    height, width = image.shape[:2]
    if height % 2 or width % 2:
        image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def square(side: int) -> Mask:
    return np.ones((side, side), np.uint8)


def paper_level(image: Grey, reach_px: int) -> Grey:
    """The brightness with all that is dark and narrower than `reach_px` taken away."""
    return cv2.morphologyEx(image, cv2.MORPH_CLOSE, square(reach_px | 1))


def dark_ink(image: Grey, reach_px: int) -> Ink:
    """Darkness relative to the paper nearby, so that it is the same in light and in shadow."""
    paper = paper_level(image, reach_px)
    return cv2.divide(cv2.subtract(paper, image), np.maximum(paper, 40), scale=255)


def background(page: Grey) -> Grey:
    """The tone behind the text: paper, shading or a dark band."""
    small = cv2.medianBlur(resized(page, 1 / _BACKGROUND_STEP_PX), 15)
    return cv2.resize(small, page.shape[::-1], interpolation=cv2.INTER_NEAREST)


def ink_mask(page: Grey) -> Mask:
    """Print of either polarity on a page at the working resolution."""
    contrast = cv2.absdiff(page, background(page))
    strongest = cv2.dilate(contrast, square(7))
    return ((contrast > _FAINTEST_INK) & (contrast > strongest // 3)).view(np.uint8)
