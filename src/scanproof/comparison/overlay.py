"""Original and scan in one frame and in the same light."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.comparison.alignment import Alignment
from scanproof.comparison.warp import Scan, cell_centres, outline_on_original
from scanproof.layout.borders import without_borders
from scanproof.layout.ink import extended, paper_level, resized, square
from scanproof.networks.pair_format import STRIDE_PX
from scanproof.pixels import Array, Grey, Mask, Rect

MAP_PX = 4  # the side of a cell in `captured` and `sheet`
# How far past the original's edges the scan is searched, as a share of the page. A scanner shows
# all of a sheet that the original was shrunk on to; in a photo the warp is a guess out there.
_FLAT_MARGIN, _PHOTO_MARGIN = 0.6, 0.08
_WIDEST_STROKE_PX = 44
_EDGE_CONTRAST = 0.085  # across a few cells; the edge of a shadow is softer than that of a sheet


@dataclass(frozen=True)
class Overlay:
    """Both images cover `area` of the original's frame, which may reach past its edges."""

    original: Grey
    scan: Grey
    area: Rect
    page: Rect  # where the original's page lies on the two images
    captured: Mask  # cells that lie inside the scan's picture
    sheet: Mask  # cells that show the paper, not the desk or the scanner's lid
    is_flat: bool


def overlay(original: Grey, scan: Scan, alignment: Alignment) -> Overlay:
    area = _area(Rect.of(original), scan, alignment)
    seen = scan.seen_through(alignment.warp, area)
    placed = extended(original, area)
    page = Rect.of(original).shifted(-area.left, -area.top)
    if alignment.is_flat:
        seen = without_borders(seen, placed, page)
    nodes = alignment.warp.to_scan(cell_centres(area, STRIDE_PX)).astype(np.float32)
    depth = np.minimum(nodes, np.subtract(scan.image.shape[::-1], nodes, dtype=np.float32))
    depth = cv2.resize(depth, None, fx=STRIDE_PX / MAP_PX, fy=STRIDE_PX / MAP_PX)
    captured = np.minimum(depth[..., 0], depth[..., 1]) > 0
    small_original, small_scan = (resized(image, 1 / MAP_PX) for image in (placed, seen))
    small_page = page.scaled(1 / MAP_PX)
    sheet = _sheet(small_scan, small_original, small_page, captured)
    is_a_capture = np.percentile(_light(small_original)[small_page.window][::4, ::4], 90) < 250
    if is_a_capture:
        placed = _lit_evenly(placed, _filled_in(_light(small_original), _is_paper(small_original)))
        small_original = resized(placed, 1 / MAP_PX)
    if is_a_capture or not alignment.is_flat:
        # Shading is not shadow, so it is given the tone that it has in the original.
        shading = np.maximum(_light(small_original), 128) / np.float32(255)
        known = _is_paper(small_original) & sheet
        seen = _lit_evenly(seen, _filled_in(_light(small_scan) / shading, known))
    else:  # shading keeps its tone, and so does a large black box that is not in the original
        level = (
            np.percentile(_light(small_scan)[::4, ::4][captured[::4, ::4]], 60)
            if captured[::4, ::4].any()
            else 255
        )
        seen = cv2.convertScaleAbs(seen, alpha=255 / max(float(level), 1))
        placed = _without_dropped_shading(placed, small_original, small_scan)
    return Overlay(placed, seen, area, page, captured, sheet, alignment.is_flat)


def _area(page: Rect, scan: Scan, alignment: Alignment) -> Rect:
    margin = _FLAT_MARGIN if alignment.is_flat else _PHOTO_MARGIN
    area = page.grown(round(margin * page.width), round(margin * page.height))
    if alignment.is_flat:
        whole = outline_on_original(Rect.of(scan.image), alignment.warp.homography)
        area = Rect.around([page, whole]).within(area)
    return area.snapped(STRIDE_PX)


def _without_dropped_shading(original: Grey, small_original: Grey, small_scan: Grey) -> Grey:
    """Where the scanner turned shading white, so is the original's, and only print differs."""
    light = _light(small_original)
    shaded = (light > 150) & (light < 245)
    if not shaded.any() or np.median(small_scan[shaded]) < 248:
        return original
    paper = paper_level(original, _WIDEST_STROKE_PX // 2)
    return np.where(paper > 150, cv2.divide(original, paper, scale=255), original)


def _is_paper(small: Grey) -> Mask:
    """The median keeps white letters on a dark band from passing for paper."""
    tone = cv2.min(cv2.medianBlur(small, 15), paper_level(small, 7))
    return np.asarray(tone > 0.62 * np.percentile(small[::4, ::4], 90))


def _light(small: Grey) -> Grey:
    """How bright blank paper is in each cell."""
    return paper_level(small, _WIDEST_STROKE_PX // MAP_PX)


def _filled_in(light: Array, known: Mask) -> Array:
    """With what is outside `known` replaced from around."""
    if known.all() or not known.any():
        return light
    weight = cv2.erode(known.view(np.uint8), square(3)).astype(np.float32)
    return _filled(light * weight, weight)


def _filled(weighted: Array, weight: Array) -> Array:
    if min(weight.shape) < 4:
        return np.full_like(weight, weighted.sum() / (weight.sum() + 1e-9))
    coarse = _filled(cv2.pyrDown(weighted), cv2.pyrDown(weight))
    guess = cv2.pyrUp(coarse, dstsize=weight.shape[::-1])
    return np.asarray((weighted + 0.02 * guess) / (weight + 0.02))


def _lit_evenly(image: Grey, light: Array) -> Grey:
    # No shadow is deeper than this, so anything darker is ink.
    floor = 0.22 * float(np.percentile(light[::4, ::4], 90))
    smooth = cv2.GaussianBlur(np.clip(light, min(floor + 1, 255), 255).astype(np.uint8), (3, 3), 0)
    return cv2.divide(image, cv2.resize(smooth, image.shape[::-1]), scale=255)


def _sheet(scan: Grey, original: Grey, page: Rect, captured: Mask) -> Mask:
    """All that can be reached from the middle of the page without crossing a sharp edge."""
    paper = cv2.blur(paper_level(scan, 7), (3, 3))
    step = cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, square(3))
    calm = (step < cv2.convertScaleAbs(paper, alpha=_EDGE_CONTRAST)) & captured
    middle = page.grown(-page.width // 8, -page.height // 8)
    count, labels = cv2.connectedComponents(calm.view(np.uint8), connectivity=4)
    reached = np.bincount(labels[middle.window].ravel(), minlength=count) > 0.004 * middle.area
    reached[0] = False
    sheet: Mask = reached[np.asarray(labels, np.int32)].view(np.uint8)
    sheet[middle.window] = 1
    printed = np.zeros_like(sheet)
    printed[page.window] = original[page.window] < 0.8 * float(original[middle.window].max())
    sheet = cv2.max(sheet, cv2.dilate(printed, square(5)))
    outlines = cv2.findContours(sheet, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    cv2.drawContours(sheet, outlines, -1, (1,), cv2.FILLED)
    return np.asarray(cv2.morphologyEx(sheet, cv2.MORPH_CLOSE, square(9)).view(bool) & captured)
