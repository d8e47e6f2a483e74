"""A photo made to look like a scan: the sheet alone, seen from above, in even light."""

from typing import NamedTuple

import cv2
import numpy as np

from scanproof.layout.ink import is_bilevel, paper_level, resized, square
from scanproof.pixels import Array, Grey, Mask, Rect

_SMALL_PX = 500  # on the long side
_EDGE_CONTRAST = 0.07  # within three pixels; the edge of a shadow is softer than that of a sheet
_SMALLEST_SHEET = 0.08  # of the picture
_DESK_TONE = 0.8  # of the sheet's own, in its shadier part
_MOST_ASKEW = 0.5  # the cosine of a corner
_FOUR_CORNERED = 0.88  # the sheet's share of the four-cornered shape around it


class Flat(NamedTuple):
    picture: Grey
    to_page: Array  # a homography, from these pixels to those that were given
    is_a_photo: bool


def is_evenly_white(small: Grey) -> bool:
    darker, lighter = np.percentile(paper_level(resized(small, 0.5), 9), [30, 90])
    return bool(lighter > 200 and darker > 0.955 * lighter)


def flattened(page: Grey) -> Flat:
    small = resized(page, min(_SMALL_PX / max(page.shape), 1))
    if is_bilevel(page) or is_evenly_white(small):
        return Flat(page, np.eye(3), False)
    light = paper_level(small, 9)
    desk = _grainy_surround(small, light)
    outline = _outline(light, desk)
    inside = cv2.erode(cv2.fillConvexPoly(np.zeros_like(small), outline, (255,)) * ~desk, square(9))
    paper = cv2.resize(np.maximum(cv2.blur(light, (3, 3)), 20), page.shape[::-1])
    ink = cv2.divide(cv2.subtract(paper, page), paper, scale=255)
    ink = cv2.min(ink, cv2.resize(inside, page.shape[::-1]))
    to_page, size = _from_above(outline, page.shape[1] / small.shape[1])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return Flat(255 - cv2.warpPerspective(ink, to_page, size, flags=flags), to_page, True)


def sheet_view(page: Grey) -> Array:
    """A homography from the sheet, as seen from above, to the photo."""
    small = resized(page, min(_SMALL_PX / max(page.shape), 1))
    light = paper_level(small, 9)
    outline = _outline(light, _grainy_surround(small, light))
    return _from_above(outline, page.shape[1] / small.shape[1])[0]


def desk_around(page: Grey) -> Mask:
    """At a small size: what lies outside the sheet, and is too dark to be another one."""
    small = resized(page, min(_SMALL_PX / max(page.shape), 1))
    light = paper_level(small, 9)
    outline = _outline(light, _grainy_surround(small, light))
    sheet = cv2.fillConvexPoly(np.zeros_like(small), outline, (1,))
    is_dark = light < _DESK_TONE * np.percentile(light[sheet > 0], 25)
    return np.asarray(is_dark & (cv2.dilate(sheet, square(5)) == 0))


def paint_out_desk(page: Grey) -> Mask | None:
    """Make a photo's desk and its paper white, in place, and say where the desk was, if any."""
    if np.percentile(page[::8, ::8], 90) >= 250 or (small := desk_around(page)).mean() < 0.1:
        return None
    desk = cv2.resize(cv2.dilate(small.view(np.uint8), square(11)), page.shape[::-1]) > 0
    light = cv2.blur(paper_level(resized(page, 1 / 4), 11), (3, 3))
    page[:] = cv2.divide(page, cv2.resize(light, page.shape[::-1]), scale=255)
    page[desk] = 255
    return desk


def _grainy_surround(small: Grey, light: Grey) -> Mask:
    """Carpet and stone: they reach the picture's edge, and unlike print leave no bare paper."""
    marked = cv2.subtract(light, cv2.erode(small, square(3))) > 0.05 * light + 2
    grainy = cv2.morphologyEx(marked.view(np.uint8), cv2.MORPH_OPEN, square(15))
    count, labels = cv2.connectedComponents(cv2.morphologyEx(grainy, cv2.MORPH_CLOSE, square(9)))
    regions = np.asarray(labels, np.int32)
    rim = np.concatenate([regions[0], regions[-1], regions[:, 0], regions[:, -1]])
    is_outside = np.bincount(rim, minlength=count) > 0.05 * len(rim)
    is_outside[[0, regions[len(regions) // 2, regions.shape[1] // 2]]] = False
    return np.asarray(is_outside[regions])


def _outline(light: Grey, desk: Mask) -> Array:
    """Around all that can be reached from the middle without crossing a sharp edge."""
    smooth = cv2.blur(light, (3, 3))
    step = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, square(3))
    calm: Mask = (step < cv2.convertScaleAbs(smooth, alpha=_EDGE_CONTRAST, beta=2)).view(np.uint8)
    count, labels = cv2.connectedComponents(cv2.erode(calm * ~desk, square(3)), connectivity=4)
    height, width = light.shape
    middle = np.asarray(labels, np.int32)[height // 4 : -height // 4, width // 4 : -width // 4]
    reached = np.bincount(middle.ravel(), minlength=count) > 0.07 * middle.size
    reached[0] = False
    sheet = cv2.dilate(reached[np.asarray(labels, np.int32)].view(np.uint8), square(3))
    if sheet.mean() < _SMALLEST_SHEET:
        sheet[:] = 1
    return cv2.convexHull(cv2.findNonZero(sheet))


def _from_above(outline: Array, scale: float) -> tuple[Array, tuple[int, int]]:
    corners = cv2.boxPoints(cv2.minAreaRect(outline))
    if len(outline) >= 4:
        tight = cv2.approxPolyN(outline.astype(np.float32), 4).reshape(-1, 2)
        sides = tight - np.roll(tight, 1, axis=0)
        sides /= np.linalg.norm(sides, axis=1, keepdims=True) + 1e-6
        is_square = np.abs((sides * np.roll(sides, 1, axis=0)).sum(1)).max() < _MOST_ASKEW
        fills_it = cv2.contourArea(outline) > _FOUR_CORNERED * cv2.contourArea(tight)
        corners = tight if len(tight) == 4 and is_square and fills_it else corners
    if cv2.contourArea(corners, oriented=True) < 0:
        corners = corners[::-1]
    corners = (np.roll(corners, -corners.sum(1).argmin(), axis=0) + 0.5) * scale
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    width, height = max(round((top + bottom) / 2), 1), max(round((left + right) / 2), 1)
    upright = Rect(0, 0, width, height).corners.astype(np.float32)
    return cv2.getPerspectiveTransform(upright, corners.astype(np.float32)), (width, height)
