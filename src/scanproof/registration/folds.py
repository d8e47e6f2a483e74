"""Picking up the page again beyond a fold or a tight curl, where no smooth warp would look."""

from itertools import product

import cv2
import numpy as np

from scanproof.pixels import Array, Points

_HALF_WIDTH, _HALF_HEIGHT = 24, 13
_RADIUS = 44
_SURE = (
    0.68  # correlation; higher than for plain patches, since so many shapes and places are tried
)
_MOST_TRIED = 36
# Paper that turns away is squeezed along one axis and sheared along the other.
_SHAPES = [
    np.array(shape)
    for squeeze, shear in product(
        (0.55, 0.7, 0.85, 1.0, 1.2), (-0.5, -0.33, -0.16, 0, 0.16, 0.33, 0.5)
    )
    for shape in ([[squeeze, 0], [shear, 1]], [[1, shear], [0, squeeze]])
]
_CORNERS = np.array([[-14, -7], [14, -7], [-14, 7], [14, 7]], float)


def find_deformed(original: Array, scan: Array, lost: Array, found: Array) -> tuple[Points, Points]:
    """Points of lost patches that are on the scan in another shape, and their offsets.

    Each patch gives four points, so that the warp learns its slant as well as its place.
    """
    nearness = np.linalg.norm(lost[:, None] - found, axis=2).min(axis=1)
    points, offsets = [np.empty((0, 2))], [np.empty((0, 2))]
    side = 2 * (_RADIUS + _HALF_WIDTH), 2 * (_RADIUS + _HALF_HEIGHT)
    half = np.array([_HALF_WIDTH, _HALF_HEIGHT]) - 0.5
    for centre in lost[np.argsort(nearness, kind="stable")[:_MOST_TRIED]]:
        area = cv2.getRectSubPix(scan, side, centre.astype(float).tolist())
        options = []
        for index, shape in enumerate(_SHAPES):
            pose = np.column_stack([shape, half - shape @ centre])
            patch = cv2.warpAffine(original, pose, (2 * _HALF_WIDTH, 2 * _HALF_HEIGHT))
            _, score, _, place = cv2.minMaxLoc(cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED))
            options.append((score, place, index))
        score, place, index = max(options)
        rival = max((s for s, p, _ in options if np.hypot(*np.subtract(p, place)) > 8), default=0)
        if score > max(_SURE, rival + 0.08):
            points.append(centre + _CORNERS)
            offsets.append(np.subtract(place, _RADIUS) + _CORNERS @ _SHAPES[index].T - _CORNERS)
    return np.vstack(points), np.vstack(offsets)
