"""Turning a page until its lines are level."""

import cv2
import numpy as np

from scanproof.pixels import Array, Grey, Rect

_MOST_POINTS = 20_000
_CLEARLY = 1.5  # times as crowded


def skew_of(page: Grey) -> float:
    """Degrees anticlockwise that make its lines level, upright or upside down."""
    ys, xs = np.nonzero(page[::2, ::2] < 150)
    if not len(xs):
        return 0
    some = np.random.default_rng(0).integers(len(xs), size=_MOST_POINTS)
    points = np.array([xs[some], ys[some]], np.float32)

    def crowding(degrees: float) -> float:
        """Of the ink into rows, beyond what the outline of the text gives."""
        turn = np.radians(degrees)
        rows = np.array([-np.sin(turn), np.cos(turn)], np.float32) @ points
        counts = np.pad(np.bincount((rows - rows.min()).astype(np.intp)), 25)
        return float(np.square(counts - np.convolve(counts, np.ones(25) / 25, "same")).sum())

    level, sideways = (max(np.arange(-5, 5.1, 0.5) + turn, key=crowding) for turn in (0, 90))
    rough = sideways if crowding(sideways) > _CLEARLY * crowding(level) else level
    return float(max(rough + np.arange(-0.3, 0.31, 0.04), key=crowding))


def turned(page: Grey, degrees: float) -> tuple[Grey, Array]:
    """With a homography back to the page. None of it is cut off."""
    turn: Array = cv2.getRotationMatrix2D(Rect.of(page).centre, degrees, 1)
    corners = Rect.of(page).corners @ turn[:, :2].T + turn[:, 2]
    turn[:, 2] -= corners.min(axis=0)
    size = np.ptp(corners, axis=0).round().astype(int).tolist()
    paper = float(np.percentile(page[::16, ::16], 70))
    level = cv2.warpAffine(page, turn, size, None, cv2.INTER_CUBIC, cv2.BORDER_CONSTANT, (paper,))
    return level, np.vstack([cv2.invertAffineTransform(turn), [0, 0, 1]])
