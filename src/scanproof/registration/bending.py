"""A stiff, smooth field fitted to scattered shifts, with the ones that disagree left out.

It is Gaussian-process regression with a Matérn kernel, which bends much as a sheet of paper does.
"""

import cv2
import numpy as np

from scanproof.pixels import Array, Mask, Points, Rect
from scanproof.registration.warp import NODE_PX, cell_centres

_REACH_PX = 1400.0  # over which a bend carries on
_FOLD_REACH_PX = 260.0
_MATCH_ERROR_PX = 0.6
_OUTLIER_DEVIATIONS = 3.5


def fit_bending(
    points: Points, shifts: Points, bend_px: float, fold_px: float, nodes: tuple[int, ...]
) -> tuple[Array, Mask]:
    """Shifts at a warp's nodes, and which points were believed.

    `bend_px` and `fold_px` are the sizes to expect of wide and of tight deformations.
    """

    def kernel(first: Points, second: Points) -> Array:
        squares = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
        distance = np.sqrt(np.maximum(3 * squares, 0))
        wide = _matern(distance / _REACH_PX)
        return (
            wide + (fold_px / bend_px) ** 2 * _matern(distance / _FOLD_REACH_PX)
            if fold_px
            else wide
        )

    noise = (_MATCH_ERROR_PX / bend_px) ** 2
    precision = np.linalg.inv(kernel(points, points) + noise * np.eye(len(points)))
    believed = np.ones(len(points), bool)
    weights = precision @ shifts
    while believed.sum() > 3:
        # Each point's surprise when it is predicted from all the others.
        own = np.where(believed, precision.diagonal(), np.inf)
        surprise = np.linalg.norm(weights, axis=1) / np.sqrt(own) / bend_px
        worst = int(surprise.argmax())
        if surprise[worst] < _OUTLIER_DEVIATIONS:
            break
        column = precision[:, worst] / precision[worst, worst]
        weights -= np.outer(column, weights[worst])
        precision -= np.outer(column, precision[worst])
        believed[worst] = False
    every = 2 if fold_px else 4  # nodes; the field between them is interpolated
    step = every * NODE_PX
    grid = cell_centres(Rect(0, 0, nodes[1] * NODE_PX, nodes[0] * NODE_PX).grown(step), step)
    coarse = (kernel(grid.reshape(-1, 2), points) @ weights).reshape(grid.shape)
    field = cv2.resize(coarse, None, fx=every, fy=every)
    return field[every:, every:][: nodes[0], : nodes[1]], believed


def _matern(distance: Array) -> Array:
    return np.asarray((1 + distance) * np.exp(-distance))
