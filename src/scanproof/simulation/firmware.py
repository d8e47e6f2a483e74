"""What scanners, cameras and apps do to a capture before anyone gets the file."""

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.layout.ink import resized, square
from scanproof.pixels import Picture
from scanproof.simulation.fields import blurred, pick


def processed(picture: Picture, rng: Generator) -> Picture:
    """Each step is taken by a few devices only."""
    steps = ((_fringed, 0.3), (_denoised, 0.2), (_levelled, 0.15), (_whitened, 0.1))
    for step, share in (*steps, (_thresholded, 0.04)):
        if rng.random() < share:
            picture = step(picture, rng)
    return picture


def stretched(picture: Picture, rng: Generator) -> Picture:
    """A little wider or narrower, turned and slanted, so that a real page is never the same."""
    centre = np.divide(picture.shape[1::-1], 2)
    move = np.eye(2) * rng.uniform(0.85, 1.1, 2) + rng.normal(0, 0.015, (2, 2))
    move = np.column_stack([move, centre - move @ centre])
    size = picture.shape[1::-1]
    return cv2.warpAffine(picture, move, size, None, cv2.INTER_CUBIC, cv2.BORDER_REFLECT)


def _fringed(picture: Picture, rng: Generator) -> Picture:
    """The rows of a colour sensor do not see quite the same place."""
    if picture.ndim == 2:
        return picture
    red, green, blue = cv2.split(picture)
    across, down = ([max(d, 0), 1 - abs(d), max(-d, 0)] for d in rng.normal(0, (0.12, 0.25)))
    kernel = np.outer(down, across)
    return cv2.merge([cv2.filter2D(red, -1, kernel), green, cv2.filter2D(blue, -1, kernel[::-1])])


def _denoised(picture: Picture, rng: Generator) -> Picture:
    return cv2.bilateralFilter(picture, pick(rng, [3, 5]), rng.uniform(5, 40), 2)


def _levelled(picture: Picture, rng: Generator) -> Picture:
    """Scanning apps divide by the paper's tone nearby."""
    paper = blurred(cv2.dilate(resized(picture, 1 / 8), square(5)), rng.uniform(1, 5))
    paper = np.maximum(cv2.resize(paper, picture.shape[1::-1]), 90)
    return cv2.divide(picture, paper, scale=rng.uniform(240, 290))


def _whitened(picture: Picture, rng: Generator) -> Picture:
    """All that is nearly as light as the paper becomes white, and the rest stays as it was."""
    cut = np.percentile(picture[::9, ::9], 60) * rng.uniform(0.8, 0.99)
    levels = np.arange(256)
    return cv2.LUT(picture, np.where(levels > cut, 255, levels).astype(np.uint8))


def _thresholded(picture: Picture, rng: Generator) -> Picture:
    """A black-and-white scan, which became grey again when it was reduced."""
    grey = picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    bilevel = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 41, 25
    )
    return resized(bilevel, rng.uniform(0.5, 0.9))
