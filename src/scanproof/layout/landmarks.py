"""Points on a page that can be recognised again after any turn and change of size."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.layout.ink import dark_ink, resized
from scanproof.pixels import Array, Grey, Ink, Points

_QUICK_PIXELS, _THOROUGH_PIXELS = 420_000, 1_000_000  # about 67 and 100 dpi
_BORDER_PX = 32  # ORB sees nothing this close to an edge, where headers and page numbers are


@dataclass(frozen=True)
class Landmarks:
    points: Points  # in the pixels of the page they were found on
    descriptors: Array
    spacing_px: float  # of the grid they were found on, and so roughly their error


def quick_landmarks(page: Grey) -> Landmarks:
    """ORB features: enough for flat scans, and a tenth of SIFT's time."""
    orb = cv2.ORB.create(1000, scaleFactor=1.25, nlevels=3, fastThreshold=14)
    return _detect(orb, page, _QUICK_PIXELS)


def thorough_landmarks(page: Grey) -> Landmarks:
    """SIFT features, which survive perspective, curl and a page that is small in its photo."""
    return _detect(cv2.SIFT.create(4000, contrastThreshold=0.03), page, _THOROUGH_PIXELS)


def matching_points(first: Landmarks, second: Landmarks) -> tuple[Points, Points]:
    """The best pairs first. Many are wrong, since text repeats itself."""
    if min(len(first.points), len(second.points)) < 2:
        return np.empty((0, 2)), np.empty((0, 2))
    norm = cv2.NORM_HAMMING if first.descriptors.dtype == np.uint8 else cv2.NORM_L2
    nearest = cv2.BFMatcher(norm).knnMatch(first.descriptors, second.descriptors, k=2)
    ranked = sorted((a.distance / (b.distance + 1e-6), a.queryIdx, a.trainIdx) for a, b in nearest)
    taken: dict[int, int] = {}
    for ratio, own, other in ranked:
        if ratio < 0.9:
            taken.setdefault(other, own)
    return first.points[list(taken.values())], second.points[list(taken)]


def _detect(detector: cv2.Feature2D, page: Grey, pixels: int) -> Landmarks:
    ink = _levelled_ink(resized(page, math.sqrt(pixels / page.size)))
    padded = cv2.copyMakeBorder(ink, *[_BORDER_PX] * 4, cv2.BORDER_CONSTANT)  # type: ignore[call-overload]
    keypoints, descriptors = detector.detectAndCompute(padded, None)
    spacing = np.divide(page.shape[::-1], ink.shape[::-1])
    points = np.array([keypoint.pt for keypoint in keypoints]).reshape(-1, 2) - _BORDER_PX
    return Landmarks((points + 0.5) * spacing - 0.5, descriptors, float(spacing[0]))


def _levelled_ink(small: Grey) -> Ink:
    """Ink with pale print raised, so that it gets as many landmarks as bold print does."""
    ink = cv2.GaussianBlur(dark_ink(small, 11), (3, 3), 0.6)
    strongest = cv2.blur(cv2.dilate(ink, np.ones((15, 15), np.uint8)), (15, 15))
    return cv2.divide(ink, np.maximum(strongest, 70), scale=230)
