"""Separating print from the paper and the light."""

import cv2
import numpy as np

from scanproof.pixels import USUAL_LETTER_PX, Array, Grey, Ink, Mask, Rect

_FAINTEST_INK = 32  # grey levels from the background; below this lie JPEG ripple and paper grain
_FAINTEST_RAISED = 36  # of 255; anything paler is not raised to black
_DARK_TO_SHADED = 0.3, 0.75  # of the paper's brightness
_SAMPLE_PX = 5
_DARK_BAND = 170  # only on a darker background can print be the lighter part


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


def extended(page: Grey, area: Rect, paper: int = 255) -> Grey:
    """With white paper added until it covers `area`."""
    height, width = page.shape
    margins = (-area.top, area.bottom - height, -area.left, area.right - width)
    return cv2.copyMakeBorder(page, *margins, cv2.BORDER_CONSTANT, value=(paper,))


def is_bilevel(page: Grey) -> bool:
    sample = page[::7, ::7]
    return bool(((sample == 0) | (sample == 255)).all())


def softened(image: Grey, sigma_px: float) -> Grey:
    """A blur of about a pixel, in half the time of OpenCV's exact one."""
    return cv2.GaussianBlur(image, (5, 5), sigma_px, hint=cv2.ALGO_HINT_APPROX)


def square(side: int) -> Mask:
    return np.ones((side, side), np.uint8)


def paper_level(image: Grey, reach_px: int) -> Grey:
    """The brightness with all that is dark and narrower than `reach_px` taken away."""
    return cv2.morphologyEx(image, cv2.MORPH_CLOSE, square(reach_px | 1))


def dark_ink(image: Grey, reach_px: int) -> Ink:
    """Darkness relative to the paper nearby, so that it is the same in light and in shadow."""
    paper = paper_level(image, reach_px)
    return cv2.divide(cv2.subtract(paper, image), np.maximum(paper, 40), scale=255)


def levelled(image: Grey) -> Grey:
    """Black print on white, with the paper's grain taken off and pale print raised."""
    soft = cv2.GaussianBlur(image, (3, 3), 0.6)
    paper = paper_level(soft, 2 * USUAL_LETTER_PX)
    # Shading counts as paper, but a dark band or a blacked-out word is ink however wide it is.
    white = np.percentile(paper[::16, ::16], 90)
    tones = np.arange(256)
    kept = np.interp(tones, np.multiply(_DARK_TO_SHADED, white), (0, 1))
    paper = cv2.LUT(paper, (kept * tones + (1 - kept) * white).astype(np.uint8))
    ink = cv2.divide(cv2.subtract(paper, soft), paper, scale=255)
    nearby = cv2.dilate(ink, square(USUAL_LETTER_PX + 1))[::4, ::4]
    grain = float(np.percentile(nearby[::3, ::3], 20))
    grain = min(grain, 0.3 * float(np.percentile(nearby[::3, ::3], 98)))
    strongest = cv2.blur(cv2.dilate(nearby, square(3)), (5, 5)).astype(np.float32) - grain
    gain = (strongest > _FAINTEST_RAISED / 2) * 255 / np.maximum(strongest, _FAINTEST_RAISED)
    gain = cv2.resize(gain.astype(np.float32), image.shape[::-1])
    return 255 - cv2.multiply(cv2.subtract(ink, np.full_like(ink, grain)), gain, dtype=cv2.CV_8U)


def background(page: Grey) -> Grey:
    """The tone behind the text: paper, shading or a dark band."""
    # Samples and not averages: most of them miss the ink even in dense text.
    small = cv2.medianBlur(np.ascontiguousarray(page[::_SAMPLE_PX, ::_SAMPLE_PX]), 11)
    small = cv2.medianBlur(small, 11)
    tones = cv2.resize(small, None, fx=_SAMPLE_PX, fy=_SAMPLE_PX, interpolation=cv2.INTER_NEAREST)
    return tones[: page.shape[0], : page.shape[1]]


def ink_mask(page: Grey, behind: Grey | None = None) -> Mask:
    """Print of either polarity on a page at the working resolution."""
    behind = background(page) if behind is None else behind
    contrast = cv2.subtract(behind, page)
    if behind.min() < _DARK_BAND:
        cv2.absdiff(page, behind, contrast)
        contrast[(behind >= _DARK_BAND) & (page > behind)] = 0
    strongest = cv2.dilate(contrast, square(7))
    return ((contrast > _FAINTEST_INK) & (contrast > strongest // 3)).view(np.uint8)
