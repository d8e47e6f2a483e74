"""Random fields and the small operations that the simulated devices share."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.pixels import Array, Picture


def pick[T](rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def smooth_noise(rng: Generator, shape: Sequence[int], grain_px: float) -> Array:
    """Noise of about unit deviation whose features are `grain_px` wide."""
    height, width = shape[:2]
    if grain_px <= 1:
        return rng.standard_normal((height, width), np.float32)
    coarse = rng.standard_normal(
        (int(height / grain_px) + 2, int(width / grain_px) + 2), np.float32
    )
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def coordinates(shape: Sequence[int]) -> tuple[Array, Array]:
    """A row of x and a column of y, which broadcast to `shape`."""
    return (
        np.arange(shape[1], dtype=np.float32)[None, :],
        np.arange(shape[0], dtype=np.float32)[:, None],
    )


def distance_to_line(rng: Generator, shape: Sequence[int]) -> Array:
    """Each pixel's signed distance to a random line across the image."""
    x, y = coordinates(shape)
    angle = float(rng.uniform(0, 2 * np.pi))
    along_x, along_y = float(np.cos(angle)), float(np.sin(angle))
    return (x - rng.uniform(0, shape[1])) * along_x + (y - rng.uniform(0, shape[0])) * along_y


def displaced(image: Array, dx: Array | float, dy: Array | float) -> Array:
    x, y = coordinates(image.shape)
    zero = np.zeros(image.shape[:2], np.float32)
    return cv2.remap(
        image, zero + x + dx, zero + y + dy, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def blurred(image: Array, sigma_px: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), max(sigma_px, 0.01))


def per_channel(field: Array, image: Array) -> Array:
    """A grey field, shaped to broadcast over `image`."""
    return field[..., None] if image.ndim == 3 else field


def to_bytes(reflectance: Array) -> Picture:
    return np.asarray(np.clip(reflectance * 255 + 0.5, 0, 255), np.uint8)
