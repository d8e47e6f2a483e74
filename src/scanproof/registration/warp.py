"""Where each point of the original lies on the scan."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from scanproof.layout.ink import halved
from scanproof.pixels import Array, Grey, Points, Rect

NODE_PX = 16
_BAND_NODES = 8  # rows that are resampled at once; their maps then stay in the cache


@dataclass(frozen=True)
class Warp:
    """A point of the original is first shifted a little, then projected on to the scan."""

    homography: Array
    shifts: Array  # [row, column, (x, y)] at the centres of NODE_PX cells of the original

    @classmethod
    def flat(cls, homography: Array, original_shape: tuple[int, ...]) -> Warp:
        rows, columns = (math.ceil(side / NODE_PX) for side in original_shape)
        return cls(homography, np.zeros((rows, columns, 2), np.float32))

    def shifted(self, extra: Array) -> Warp:
        return replace(self, shifts=(self.shifts + extra).astype(np.float32))

    def shift_at(self, points: Points) -> Points:
        nodes = ((points + 0.5) / NODE_PX - 0.5).astype(np.float32)
        grid = nodes if nodes.ndim == 3 else nodes[None]
        shifts = cv2.remap(
            self.shifts, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )
        return np.asarray(shifts.reshape(points.shape))

    def to_scan(self, points: Points) -> Points:
        return projected(points + self.shift_at(points), self.homography)

    def scale_at(self, point: tuple[float, float]) -> float:
        """Scan pixels for each pixel of the original."""
        steps = projected(np.add(point, [[0, 0], [1, 0], [0, 1]]), self.homography)
        return math.sqrt(abs(np.linalg.det(steps[1:] - steps[0])))


def projected(points: Points, homography: Array) -> Points:
    flat = np.asarray(points, np.float64).reshape(1, -1, 2)
    return np.asarray(cv2.perspectiveTransform(flat, homography).reshape(points.shape))


def outline_on_original(scan: Rect, homography: Array) -> Rect:
    """The box around the scan's corners, in the original's frame."""
    seen = projected(scan.corners, np.linalg.inv(homography)).clip(-1e6, 1e6).round().astype(int)
    return Rect(*seen.min(axis=0).tolist(), *seen.max(axis=0).tolist())


def cell_centres(area: Rect, cell_px: int) -> Points:
    """[row, column, (x, y)] of the cells that cover `area`."""
    xs = np.arange(area.left, area.right, cell_px) + (cell_px - 1) / 2
    ys = np.arange(area.top, area.bottom, cell_px) + (cell_px - 1) / 2
    return np.stack(np.meshgrid(xs, ys), axis=-1)


class Scan:
    """A captured page, with the reduced copies that let it be resampled without aliasing."""

    def __init__(self, image: Grey) -> None:
        self.image = image
        self._levels = [image]

    def level(self, index: int) -> Grey:
        while len(self._levels) <= index:
            self._levels.append(halved(self._levels[-1]))
        return self._levels[index]

    def seen_through(self, warp: Warp, area: Rect, step_px: int = 1) -> Grey:
        """The scan in the original's frame, with one pixel for every `step_px` of `area`."""
        density = warp.scale_at(area.centre) * step_px
        index = max(math.floor(math.log2(density / 0.9)), 0)
        source = self.level(index)
        if density / 2**index > 1.25:
            source = cv2.GaussianBlur(source, (3, 3), 0.4 * density / 2**index)
        mesh = warp.to_scan(cell_centres(area.grown(NODE_PX), NODE_PX))
        across, down = cv2.split(((mesh + 0.5) / 2**index - 0.5).astype(np.float32))
        node = NODE_PX // step_px
        height, width = math.ceil(area.height / step_px), math.ceil(area.width / step_px)
        method = cv2.INTER_CUBIC if density < 0.7 else cv2.INTER_LINEAR
        bands = []
        for row in range(0, math.ceil(height / node), _BAND_NODES):
            xs, ys = (
                cv2.resize(axis[row : row + _BAND_NODES + 2], None, fx=node, fy=node)
                for axis in (across, down)
            )
            band = np.s_[node : (_BAND_NODES + 1) * node, node : node + width]
            bands.append(
                cv2.remap(source, xs[band], ys[band], method, None, cv2.BORDER_CONSTANT, (255,))
            )
        return np.vstack(bands)[:height]
