"""Punch holes, which show the scanner's lid and so have another grain than the paper."""

import cv2
import numpy as np

from scanproof.layout.glyphs import sampled_letter_height
from scanproof.layout.ink import resized
from scanproof.pixels import Grey, Rect

_MARGIN = 0.13  # of the shorter side, as are the next two
_NARROWEST, _WIDEST = 0.02, 0.09  # 5 to 8 mm, on A4 and on a receipt
_LETTERS = 1.6  # heights; a nought is smaller
_ROUND = 0.85
_SEARCH_PX = 24  # the narrowest hole is looked for at this size


def is_a_punch_hole(page: Grey, place: Rect) -> bool:
    """The place is in the margin, and lies on one clean circle of the right size."""
    side, (x, y) = min(page.shape), place.centre
    from_edge = min(x, y, page.shape[1] - x, len(page) - y)
    if from_edge > _MARGIN * side or max(place.width, place.height) > 1.5 * _WIDEST * side:
        return False
    view = place.grown(round(_WIDEST * side)).within(Rect.of(page))
    zoom = min(_SEARCH_PX / (_NARROWEST * side), 2)
    soft = cv2.GaussianBlur(resized(page[view.window], zoom), (0, 0), 1.2)
    least, most = (round(share * side * zoom / 2) for share in (_NARROWEST, _WIDEST))
    circles = cv2.HoughCircles(
        soft, cv2.HOUGH_GRADIENT_ALT, 1.5, least, None, 40, _ROUND, least, most
    )
    for across, down, radius in np.reshape([] if circles is None else circles, (-1, 3)) / zoom:
        reach = 1.3 * radius + 12  # the network's outline is coarse
        hole = Rect.sized(view.left + across - reach, view.top + down - reach, 2 * reach, 2 * reach)
        if place.within(hole) == place:
            return bool(2 * radius > _LETTERS * (sampled_letter_height(page) or 0))
    return False
