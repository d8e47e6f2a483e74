"""Original and scan in one frame and in the same light."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.layout.analysis import PageAnalysis
from scanproof.layout.borders import without_borders
from scanproof.layout.ink import extended, paper_level, resized, square
from scanproof.networks.pair_format import STRIDE_PX
from scanproof.pixels import Array, Grey, Mask, Rect
from scanproof.registration.alignment import Alignment
from scanproof.registration.warp import Scan, Warp, cell_centres, outline_on_original

MAP_PX = 4  # the side of a cell in `captured` and `sheet`
# How far past the original's edges the scan is searched, as a share of the page. A scanner shows
# all of a sheet that the original was shrunk on to; in a photo the warp is a guess out there.
_FLAT_MARGIN, _PHOTO_MARGIN = 0.6, 0.08
_UNPRINTED_RIM = 0.03  # of the page's width, which is about a quarter of an inch
_EDGE_CELLS = 11
_SHADOW = 215  # grey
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
    warp: Warp
    stand_in: Mask  # where the original's font is not embedded
    unlit: tuple[Grey, Grey]  # original and scan before their light was evened out
    is_between_captures: bool = False  # the original is a scan too, with flaws of its own

    def scale_at(self, box: Rect) -> float:
        """Pixels of the scan's own picture for each of these."""
        return self.warp.scale_at(box.shifted(*self.area[:2]).centre)


def superposed(original: Grey, returned: Grey, stand_in: Mask) -> Overlay:
    """Two pictures of one size, which need no registration and no light."""
    page = Rect.of(original)
    area = page.snapped(STRIDE_PX)
    placed, seen = extended(original, area), extended(returned, area)
    whole = np.ones(np.floor_divide(placed.shape, MAP_PX), bool)
    warp, stand_in = Warp.flat(np.eye(3), original.shape), _padded(stand_in, area)
    return Overlay(placed, seen, area, page, whole, whole, True, warp, stand_in, (placed, seen))


def overlay(original: PageAnalysis, scan: Scan, alignment: Alignment) -> Overlay:
    area, is_flat = _area(Rect.of(original.image), scan, alignment), alignment.is_flat
    placed, seen = extended(original.image, area), scan.seen_through(alignment.warp, area)
    page = Rect.of(original.image).shifted(-area.left, -area.top)
    captured = _captured(area, scan, alignment.warp)
    if is_flat:
        seen = without_borders(seen, placed, page)
        _trim_bleed(placed, seen, page)
    tones = resized(placed, 1 / MAP_PX), resized(seen, 1 / MAP_PX)
    small_page = page.scaled(1 / MAP_PX)
    sheet = _sheet(tones[1], tones[0], small_page, captured)
    if is_flat:  # a dark band at the edge is no desk
        sheet[small_page.window] = captured[small_page.window]
    else:  # the sheet's own edge casts a shadow
        inner = small_page.grown(-round(_UNPRINTED_RIM * small_page.width)).window
        sheet, whole = cv2.erode(sheet.view(np.uint8), square(_EDGE_CELLS)).view(bool), sheet
        sheet[inner] = whole[inner]
    if original.desk is not None:
        desk = extended(original.desk.view(np.uint8), area, 1)[::MAP_PX, ::MAP_PX] > 0
        sheet, captured = sheet & ~desk, captured | desk
    unlit = placed, seen
    is_evenly_lit = is_flat and original.desk is None
    placed, seen = _in_one_light(placed, seen, tones, sheet, small_page, is_evenly_lit)
    unlit = unlit if original.desk is None else (placed, seen)  # a photo's shading is lost
    if not is_flat:  # a strip of desk, or the shadow of the sheet's edge
        seen = without_borders(seen, placed, page, _SHADOW)
    # Where the picture ends there is nothing to compare; `coverage` says what that leaves out.
    beyond = cv2.dilate((~captured).view(np.uint8), square(3))
    cv2.copyTo(placed, cv2.resize(beyond, seen.shape[::-1], interpolation=cv2.INTER_NEAREST), seen)
    stand_in = _padded(original.stand_in, area)
    return Overlay(
        placed, seen, area, page, captured, sheet, is_flat, alignment.warp, stand_in, unlit
    )


def _padded(mask: Mask, area: Rect) -> Mask:
    return extended(mask.view(np.uint8), area, 0).view(bool)


def _captured(area: Rect, scan: Scan, warp: Warp) -> Mask:
    nodes = warp.to_scan(cell_centres(area, STRIDE_PX)).astype(np.float32)
    depth = np.minimum(nodes, np.subtract(scan.image.shape[::-1], nodes, dtype=np.float32))
    depth = cv2.resize(depth, None, fx=STRIDE_PX / MAP_PX, fy=STRIDE_PX / MAP_PX)
    return np.asarray(np.minimum(depth[..., 0], depth[..., 1]) > 0)


def _trim_bleed(original: Grey, scan: Grey, page: Rect) -> None:
    """Printers leave a rim free. Bands that run into it end where the scan's do; letters stay."""
    rim = round(_UNPRINTED_RIM * page.width)
    edges = ("right", page.left + rim), ("left", page.right - rim)
    for side, at in (*edges, ("bottom", page.top + rim), ("top", page.bottom - rim)):
        strip = page._replace(**{side: at}).window
        if (behind := paper_level(original[strip], 13)).min(initial=255) < 235:
            bare = paper_level(scan[strip], 13)
            is_lettered = (
                cv2.subtract(behind, cv2.morphologyEx(original[strip], cv2.MORPH_OPEN, square(13)))
                > 40
            )
            is_trimmed = (bare > np.percentile(scan[::16, ::16], 90) - 20) & ~is_lettered
            original[strip][is_trimmed] = np.maximum(behind, bare)[is_trimmed]


def _in_one_light(
    original: Grey, scan: Grey, tones: tuple[Grey, Grey], sheet: Mask, page: Rect, is_flat: bool
) -> tuple[Grey, Grey]:
    """`page` is in cells, as `tones` and `sheet` are."""
    small_original, small_scan = tones
    is_a_capture = np.percentile(_light(small_original)[page.window][::4, ::4], 90) < 250
    if is_a_capture:
        light = _filled_in(_light(small_original), _is_paper(small_original))
        original = _lit_evenly(original, light)
        small_original = resized(original, 1 / MAP_PX)
    if is_a_capture or not is_flat:
        # Shading is not shadow, so it is given the tone that it has in the original.
        shading = np.maximum(_light(small_original), 128) / np.float32(255)
        known = _is_paper(small_original) & sheet
        return original, _lit_evenly(scan, _filled_in(_light(small_scan) / shading, known))
    # Shading keeps its tone, and so does a large black box that is not in the original.
    bare = sheet[::4, ::4] & (small_original[::4, ::4] > 250)
    level = np.percentile(_light(small_scan)[::4, ::4][bare], 60) if bare.any() else 255
    scan = cv2.convertScaleAbs(scan, alpha=255 / max(float(level), 1))
    return _without_dropped_shading(original, small_original, small_scan), scan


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
    inside = np.asarray(labels[middle.window], np.int32)
    reached = np.bincount(inside.ravel(), minlength=count) > 0.004 * middle.area
    reached[0] = False
    sheet: Mask = reached[np.asarray(labels, np.int32)].view(np.uint8)
    sheet[middle.window] = 1
    printed = np.zeros_like(sheet)
    printed[page.window] = original[page.window] < 0.8 * float(original[middle.window].max())
    sheet = cv2.max(sheet, cv2.dilate(printed, square(5)))
    outlines = cv2.findContours(sheet, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    cv2.drawContours(sheet, outlines, -1, (1,), cv2.FILLED)
    return np.asarray(cv2.morphologyEx(sheet, cv2.MORPH_CLOSE, square(9)).view(bool) & captured)
