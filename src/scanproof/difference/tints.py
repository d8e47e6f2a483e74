"""Print that differs from its background in colour but hardly in lightness.

It would vanish from a grey picture, and any edit to it would vanish too. So in such places the
original is given the colour channel that shows it best, and the scan a mixture to match.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from scanproof.layout.glyphs import components
from scanproof.layout.ink import square
from scanproof.pixels import Array, Grey, Picture, Rect

_STEP_PX = 2
_BAND_STEP_PX = 6
_SEAM_PX = 12
_SHOWN = 0.6  # correlation; a word with one changed letter has more
_LEAST_COLOUR = 40  # between a pixel's strongest and weakest channel
_CLEAR, _HIDDEN = 45, 16  # contrast in one channel, and in grey


def bands(original: Grey) -> list[Rect]:
    """Shaded areas, on which print of the same lightness could be added."""
    is_shaded = cv2.dilate(original[::_BAND_STEP_PX, ::_BAND_STEP_PX], square(3)) < 255 - _HIDDEN
    boxes = components(cv2.dilate(is_shaded.view(np.uint8), square(5)))
    return [box.scaled(_BAND_STEP_PX).within(Rect.of(original)) for box in boxes if box.area > 80]


def revealed(grey: Grey, colour: Picture, known: Sequence[Rect] = (), grain: int = 0) -> list[Rect]:
    """Make such print visible in `grey`, in place, and say where it is.

    `known` places are left alone, and `grain` is the contrast that a scan's noise has.
    """
    coarse = colour[::8, ::8].astype(np.int16)
    red, green, blue = (coarse[..., channel] for channel in range(3))
    coloured = np.maximum(abs(red - green), abs(green - blue)) > _LEAST_COLOUR
    if not coloured.any():
        return []
    tints = []
    for patch in components(cv2.dilate(coloured.view(np.uint8), square(3)), 24):
        area = patch.scaled(8).within(Rect.of(colour))
        small = np.ascontiguousarray(colour[area.window][::_STEP_PX, ::_STEP_PX])
        edges = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, square(3))
        in_grey = cv2.morphologyEx(
            cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, square(5)
        )
        hidden = (edges.max(axis=2) > _CLEAR + grain) & (in_grey < _HIDDEN + grain)
        words = cv2.morphologyEx(hidden.view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 15), np.uint8))
        # A thin strip is only the border between two colours.
        for box in (box for box in components(words, 30) if min(box.width, box.height) >= 5):
            if (
                np.percentile(in_grey[box.window], 85) >= _HIDDEN + grain
            ):  # a picture, with other detail
                continue
            channel = int(edges[box.window].mean(axis=(0, 1)).argmax())
            place = box.scaled(_STEP_PX).grown(_SEAM_PX + 2, 4).shifted(area.left, area.top)
            if any(box.scaled(_STEP_PX).shifted(area.left, area.top).overlaps(k) for k in known):
                continue
            reveal(grey[place.window], colour[*place.window, channel])
            tints.append(place.within(Rect.of(colour)))
    return tints


def reveal(grey: Grey, detail: Array) -> None:
    """Give `grey` other detail, on its own background so that no seam shows."""
    x = np.arange(grey.shape[1])
    share = np.clip(np.minimum(x, x[::-1]) / _SEAM_PX, 0, 1)
    level = np.median(grey[:, share < 1]) - np.median(detail[:, share < 1])
    # The box may reach past the band, on to paper or other print, which stays as it is.
    share = share * (abs(grey - np.median(grey)) < _CLEAR)
    grey[:] = np.clip(share * (detail + level) + (1 - share) * grey, 0, 255)


def is_shown(original: Grey, scan: Grey, box: Rect) -> bool:
    """A grey scan or a dim photo keeps too little of the colours to compare the print."""
    soft = (cv2.GaussianBlur(image[box.window], (0, 0), 1) for image in (original, scan))
    own, seen = (cv2.subtract(s, cv2.blur(s, (15, 1)), dtype=cv2.CV_32F) for s in soft)
    return bool(cv2.matchTemplate(own, seen, cv2.TM_CCOEFF_NORMED).item() > _SHOWN)


def likest_mixture(channels: list[Grey], original: Grey) -> Array:
    """Cameras blur some colours and light tints others, so the scan's best mixture is fitted."""
    layers = [image.astype(np.float32) for image in (*channels, original)]
    lightness = cv2.cvtColor(np.dstack(channels), cv2.COLOR_RGB2GRAY)
    on_band = abs(lightness - np.median(lightness)) < _CLEAR
    causes = np.dstack([*layers[:-1], np.ones_like(layers[0])])
    weights = np.linalg.lstsq(causes[on_band], layers[-1][on_band])[0]
    return np.asarray(causes @ weights)
