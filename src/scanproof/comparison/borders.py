"""The dark bands that a scanner's lid or backing leaves along the sheet."""

import cv2
import numpy as np

from scanproof.comparison.differences import in_cells
from scanproof.comparison.overlay import Overlay
from scanproof.layout.ink import resized, square
from scanproof.networks.pair_format import CELL_PX
from scanproof.pixels import Mask

_BORDER_GREY, _BARE_GREY = 90, 245


def dark_borders(pair: Overlay) -> Mask:
    """The cells of long, straight, dark bands at the sheet's edge, and bare paper beside them."""
    is_dark = (resized(pair.scan, 1 / CELL_PX) < _BORDER_GREY).view(np.uint8)
    page = in_cells(pair.page)
    is_dark[page.grown(-page.width // 20, -page.height // 20).window] = 0
    upright, level = (
        np.ones((page.height // 8, 1), np.uint8),
        np.ones((1, page.width // 8), np.uint8),
    )
    soft = cv2.dilate(is_dark, square(3))  # a border lies askew
    bands = [cv2.morphologyEx(soft, cv2.MORPH_OPEN, run) for run in (upright, level)]
    is_thick = cv2.erode(cv2.max(*bands), square(5))  # and no line by pen is
    if not is_thick.any():
        return np.zeros(is_thick.shape, bool)
    is_bare = cv2.erode(resized(pair.original, 1 / CELL_PX), square(7)) > _BARE_GREY
    return np.asarray((cv2.dilate(is_thick, square(11)) > 0) & is_bare)
