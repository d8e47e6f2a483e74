"""How far the scan is from the original as this very device renders it.

It clears what plainly agrees, so that the pair network sees little. It is also a witness: the
network must allow for every printer and scanner, and this only for the one that made the page.
"""

import cv2
import numpy as np

from scanproof.layout.ink import halved, softened, square
from scanproof.networks.pair_format import STRIDE_PX
from scanproof.pixels import Array, Grey, Mask, Rect

CELL_PX = 8
_BLURS_PX = (0.5, 0.75, 1.0)  # a scan that is softer may hide edits, and must not be explained
_SLIP = 0.3  # of the tones within a pixel, which misplacement by part of a pixel may bring in
_ALLOWED_CONTRAST = 0.09  # of the print's own; the faintest look-alike edits leave more
_ALLOWED_GREYS, _ALLOWED_ON_PAPER = 5, 14
_SAMPLE_ROWS, _SAMPLE_EVERY = 32, 192
_USUAL_SHARE, _LEAST_USUAL = 90, 0.25  # per cent of the cells with print; of what is allowed
_LETTER_REACH_PX = 5
_UNLIKE = 0.3  # the faintest look-alike edits leave a little more


class Screening:
    """Residuals are in multiples of what is usual for this page's print."""

    def __init__(self, original: Grey, scan: Grey) -> None:
        self._expected, self._scan = _as_captured(original, scan), scan
        apart, edges = _apart(self._expected, scan)
        contrast = cv2.dilate(_maxima(edges), square(3))
        printed = _maxima(cv2.morphologyEx(original, cv2.MORPH_GRADIENT, square(2)))
        printed = cv2.dilate(printed, square(3))
        is_print = printed >= 12
        allowed = np.maximum(np.float32(_ALLOWED_CONTRAST) * contrast, _ALLOWED_GREYS)
        self._allowed = np.where(is_print, allowed, np.float32(_ALLOWED_ON_PAPER))
        residuals = np.stack([_maxima(side) for side in apart]) / self._allowed
        # Print that this device renders faintly or not at all cannot be vouched for here.
        is_faded = (printed >= 20) & (contrast < np.minimum(0.3 * printed + 8, 60))
        is_suspect = (residuals.max(axis=0) > 1) | is_faded
        self.suspect: Mask = _maxima(is_suspect.view(np.uint8), STRIDE_PX // CELL_PX) > 0
        in_print = residuals[:, is_print] if is_print.any() else np.ones((2, 1))
        self._usual = np.percentile(in_print, _USUAL_SHARE, axis=1).clip(_LEAST_USUAL)
        self.residuals: Array = residuals / self._usual[:, None, None]  # lost ink, and gained

    def refitted(self, box: Rect) -> tuple[float, float]:
        """Lost and gained ink once the letter is in its place: renderers set it a pixel apart."""
        letter, centre = box.grown(_LETTER_REACH_PX), np.subtract(box.centre, 0.5)
        size = letter.width, letter.height
        expected = cv2.getRectSubPix(self._expected, size, centre.tolist())
        around = cv2.getRectSubPix(self._scan, (size[0] + 4, size[1] + 4), centre.tolist())
        misfits = cv2.matchTemplate(around, expected, cv2.TM_SQDIFF)
        finer = cv2.resize(misfits, None, fx=5, fy=5, interpolation=cv2.INTER_CUBIC)
        shift = np.subtract(cv2.minMaxLoc(finer)[2], 12) / 5
        apart, _ = _apart(expected, cv2.getRectSubPix(self._scan, size, (centre + shift).tolist()))
        inner = Rect.of(expected).grown(3 - _LETTER_REACH_PX).window
        allowed = self._allowed[box.snapped(CELL_PX).scaled(1 / CELL_PX).window].max()
        lost, gained = (
            np.array([side[inner].max() for side in apart]) / allowed / self._usual
        ).tolist()
        return lost, gained


def unlike_strokes(first: Grey, second: Grey) -> Mask:
    """As `Screening.suspect` for two captures, whose strokes never have the same weight."""
    apart = cv2.subtract(_strokes(first), _strokes(second))
    residual = cv2.GaussianBlur(halved(apart * apart), (7, 7), 1.2)
    return np.asarray(_maxima((residual > _UNLIKE).view(np.uint8), STRIDE_PX // 2) > 0)


def _strokes(image: Grey) -> Array:
    fine = softened(image, 1)
    detail = cv2.subtract(fine, cv2.blur(fine, (9, 9)), dtype=cv2.CV_32F)
    energy = cv2.blur(halved(halved(detail * detail)), (7, 7))
    return cv2.multiply(detail, cv2.resize((energy + 65) ** -0.5, image.shape[::-1]))


def _apart(expected: Grey, scan: Grey) -> tuple[tuple[Grey, Grey], Grey]:
    """Where the scan is lighter, and where darker; and the expected contrast."""
    lightest, darkest = cv2.dilate(expected, square(3)), cv2.erode(expected, square(3))
    above = cv2.subtract(scan, cv2.addWeighted(expected, 1 - _SLIP, lightest, _SLIP, 0))
    below = cv2.subtract(cv2.addWeighted(expected, 1 - _SLIP, darkest, _SLIP, 0), scan)
    # A shifted stroke is too light on one side and too dark on the other; an edit is not.
    above, below = cv2.blur(above, (4, 4)), cv2.blur(below, (4, 4))
    return (cv2.subtract(above, below), cv2.subtract(below, above)), cv2.subtract(lightest, darkest)


def _as_captured(original: Grey, scan: Grey) -> Grey:
    """The original through the blur and the tone curve that best explain the scan."""
    rows = np.arange(len(original)) % _SAMPLE_EVERY < _SAMPLE_ROWS
    rows |= len(original) < 4 * _SAMPLE_EVERY
    sample, seen = original[rows], scan[rows][::2, ::3].ravel()
    fits = []
    for blur_px in _BLURS_PX:
        tones: Array = softened(sample, blur_px)[::2, ::3].ravel()
        bins = tones >> 3
        counts = np.bincount(bins, minlength=32)
        known = counts > 8
        if not known.any():
            return original
        centres, means = (np.bincount(bins, v, 32)[known] / counts[known] for v in (tones, seen))
        curve = np.interp(np.arange(256), centres, means).round().astype(np.uint8)
        fits.append((cv2.norm(curve[tones], seen), blur_px, curve))
    _, blur_px, curve = min(fits, key=lambda fit: fit[0])
    return cv2.LUT(softened(original, blur_px), curve)


def _maxima(image: Grey, side: int = CELL_PX) -> Grey:
    rows = image.reshape(-1, side, image.shape[1]).max(axis=1)
    return np.ascontiguousarray(
        cv2.dilate(rows, np.ones((1, side), np.uint8), anchor=(0, 0))[:, ::side]
    )
