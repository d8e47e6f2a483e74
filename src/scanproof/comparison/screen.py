"""A cheap first look that passes over what plainly agrees, so that the networks see little."""

import cv2
import numpy as np

from scanproof.layout.ink import halved, square
from scanproof.networks.pair_format import STRIDE_PX
from scanproof.pixels import Array, Grey

SUSPECT = 1.0  # a cell with a smaller residual holds no edit
_BLURS_PX = (0.5, 0.75, 1.0)  # a scan that is softer may hide edits, and must not be explained
_SLIP = 0.3  # of the tones within a pixel, which misplacement by part of a pixel may bring in
_ALLOWED_CONTRAST = 0.09  # of the print's own; the faintest look-alike edits leave more
_ALLOWED_GREYS = 5
_ALLOWED_ON_PAPER = 22
_SAMPLE_ROWS, _SAMPLE_EVERY = 32, 192


def residuals(original: Grey, scan: Grey) -> Array:
    """For each STRIDE_PX cell, how far the scan is from the original as this device renders it."""
    expected = _as_captured(original, scan)
    lightest, darkest = cv2.dilate(expected, square(3)), cv2.erode(expected, square(3))
    above = cv2.subtract(scan, cv2.addWeighted(expected, 1 - _SLIP, lightest, _SLIP, 0))
    below = cv2.subtract(cv2.addWeighted(expected, 1 - _SLIP, darkest, _SLIP, 0), scan)
    # A shifted stroke is too light on one side and too dark on the other; an edit is not.
    residual = _cell_maxima(cv2.absdiff(cv2.blur(above, (4, 4)), cv2.blur(below, (4, 4))))
    contrast = _cell_maxima(cv2.subtract(lightest, darkest)).astype(np.float32)
    allowed = np.maximum(_ALLOWED_CONTRAST * contrast, _ALLOWED_GREYS)
    printed = _cell_maxima(cv2.morphologyEx(halved(original), cv2.MORPH_GRADIENT, square(3)), 2)
    allowed[printed < 12] = _ALLOWED_ON_PAPER
    # Print that this device renders faintly or not at all cannot be vouched for here.
    faded = (printed >= 20) & (contrast < np.maximum(0.3 * printed, 30))
    return np.where(faded, np.inf, residual / allowed)


def _as_captured(original: Grey, scan: Grey) -> Grey:
    """The original through the blur and the tone curve that best explain the scan."""
    rows = np.arange(len(original)) % _SAMPLE_EVERY < _SAMPLE_ROWS
    rows |= len(original) < 4 * _SAMPLE_EVERY
    sample, seen = original[rows], scan[rows][::2, ::2].ravel()
    fits = []
    for blur_px in _BLURS_PX:
        tones: Array = cv2.GaussianBlur(sample, (5, 5), blur_px)[::2, ::2].ravel()
        bins = tones >> 3
        counts = np.bincount(bins, minlength=32)
        known = counts > 8
        if not known.any():
            return original
        centres, means = (np.bincount(bins, v, 32)[known] / counts[known] for v in (tones, seen))
        curve = np.interp(np.arange(256), centres, means).round().astype(np.uint8)
        fits.append((cv2.norm(curve[tones], seen), blur_px, curve))
    _, blur_px, curve = min(fits, key=lambda fit: fit[0])
    return cv2.LUT(cv2.GaussianBlur(original, (5, 5), blur_px), curve)


def _cell_maxima(image: Grey, pixel_px: int = 1) -> Grey:
    side = STRIDE_PX // pixel_px
    rows = image.reshape(-1, side, image.shape[1]).max(axis=1)
    return np.asarray(rows.reshape(len(rows), -1, side).max(axis=2))
