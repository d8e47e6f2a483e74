"""The dark bands that a scanner's lid or backing leaves along the sheet."""

import cv2
import numpy as np

from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.pixels import Grey, Rect

_DARK, _BARE = 110, 235  # greys
_RIM = 0.05  # of the page, inside its edges
_RUN_PX = 61  # longer than any stroke of a letter
_THINNEST_PX = 7  # a line by pen is thinner
_SHORTEST = 0.2  # of the page's side


def without_borders(scan: Grey, other: Grey, page: Rect, dark: int = _DARK) -> Grey:
    """They are painted white where `other` has bare paper, so writing that touches one comes free.

    Left in, a border also joins holes and staples into one scrawl.
    """
    inner = page.grown(-round(_RIM * page.width), -round(_RIM * page.height))
    cleaned = scan.copy()
    for turn, start, end, side in (
        (np.asarray, inner.top, inner.bottom, page.width),
        (np.transpose, inner.left, inner.right, page.height),
    ):
        for rows in (slice(0, max(start, 0)), slice(end, None)):
            _paint_out(turn(scan)[rows], turn(other)[rows], turn(cleaned)[rows], side, dark)
    return cleaned


def paint_out_bands(page: Grey) -> None:
    """Long dark bands with nothing on them, wherever they lie, become paper."""
    dark = (page[::2, ::2] < _DARK).view(np.uint8)
    runs = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((_THINNEST_PX, _RUN_PX // 2), np.uint8))
    for outline in cv2.findContours(runs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        hull = 2 * cv2.convexHull(outline)
        box = Rect.sized(*cv2.boundingRect(hull)).grown(6).within(Rect.of(page))
        if box.width > _SHORTEST * page.shape[1]:
            band = np.zeros((box.height, box.width), np.uint8)
            cv2.fillConvexPoly(band, hull - box[:2], (1,))
            inside = page[box.window][cv2.erode(band, square(9)) > 0]
            if np.count_nonzero(inside > 1.4 * _DARK) < _THINNEST_PX:
                page[box.window][cv2.dilate(band, square(9)) > 0] = np.percentile(
                    page[::16, ::16], 70
                )


def _paint_out(strip: Grey, other: Grey, cleaned: Grey, side_px: int, tone: int) -> None:
    """In a strip that lies level."""
    if not strip.size or (strip[::3, ::8] < tone).any(axis=0).sum() * 8 < _SHORTEST * side_px:
        return
    dark = np.ascontiguousarray(strip < tone).view(np.uint8)
    runs = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((1, _RUN_PX), np.uint8))
    is_bare = cv2.erode(np.ascontiguousarray(other), square(15)) > _BARE
    for band in components(runs):
        is_thick = runs[band.window].sum(axis=0).max() >= _THINNEST_PX
        if band.width > _SHORTEST * side_px and is_thick:
            around = band.grown(2).window
            cleaned[around][(cv2.dilate(runs[around], square(5)) > 0) & is_bare[around]] = 255
