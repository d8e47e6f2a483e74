"""The first, rough answer to where the original lies on the scan: one homography."""

import cv2
import numpy as np

from scanproof.layout.landmarks import Landmarks, matching_points
from scanproof.pixels import Array, Rect
from scanproof.registration.warp import projected

_FEWEST_MATCHES = 7
_TOLERANCE = 2.0  # in landmark spacings; a paragraph that slid by a line lies well outside it


def placements(
    original: Landmarks, scan: Landmarks, shape: tuple[int, ...], sheet: Array | None = None
) -> list[Array]:
    """Homographies that the landmarks support, the likeliest first.

    `sheet` is the view that a photographed sheet's own corners give.
    """
    source, target = matching_points(original, scan)
    if len(source) < _FEWEST_MATCHES:
        return []
    tolerance = _TOLERANCE * scan.spacing_px
    affine = cv2.estimateAffine2D(source, target, None, cv2.RANSAC, tolerance, 3000)[0]
    free = cv2.findHomography(source, target, cv2.USAC_PROSAC, tolerance, maxIters=5000)[0]
    loose = cv2.findHomography(source, target, cv2.USAC_DEFAULT, 4 * tolerance, maxIters=5000)[0]

    def support(homography: Array) -> int:
        return int(
            (np.linalg.norm(projected(source, homography) - target, axis=1) < tolerance).sum()
        )

    # Perspective that is fitted to one corner of a page goes wild elsewhere, so it must earn more.
    options = [(1.0, free), (1.05, loose)]
    if affine is not None:
        options.append((1.25, np.vstack([affine, [0, 0, 1]])))
    if sheet is not None:
        level = projected(target, np.linalg.inv(sheet))
        if (
            on_it := cv2.estimateAffine2D(source, level, None, cv2.RANSAC, tolerance)[0]
        ) is not None:
            options.append((1.25, sheet @ np.vstack([on_it, [0, 0, 1]])))
    rated = [
        (bonus * count, homography)
        for bonus, homography in options
        if homography is not None
        and _is_a_view_of_a_sheet(homography, shape)
        and (count := support(homography)) >= _FEWEST_MATCHES - 2
    ]
    return [homography for _, homography in sorted(rated, key=lambda option: -option[0])]


def _is_a_view_of_a_sheet(homography: Array, shape: tuple[int, ...]) -> bool:
    height, width = shape
    corners = Rect(0, 0, width, height).corners
    depths = corners @ homography[2, :2] + homography[2, 2]
    if depths.min() * depths.max() <= 0:
        return False
    seen = projected(corners, homography)
    scales = np.linalg.norm(seen - np.roll(seen, -1, axis=0), axis=1) / ([width, height] * 2)
    area = cv2.contourArea(seen.astype(np.float32), oriented=True) / (width * height)
    return bool(scales.max() < 3 * scales.min() and area > max(0.5 * scales.mean() ** 2, 0.01))
