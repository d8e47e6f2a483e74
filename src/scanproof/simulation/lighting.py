"""Light and surroundings in a photo: shadows, creases, glare and the desk."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from scanproof.pixels import Array
from scanproof.simulation.fields import distance_to_line, pick, smooth_noise


def shadow(rng: Generator, shape: Sequence[int]) -> Array:
    """The share of light that reaches each pixel past a hand or a phone."""
    edge = distance_to_line(rng, shape) + 40 * smooth_noise(rng, shape, 300)
    depth = rng.uniform(0.1, 0.62)
    return np.asarray(1 - depth * (0.5 + 0.5 * np.tanh(edge / rng.uniform(4, 70))), np.float32)


def crease(rng: Generator, shape: Sequence[int]) -> Array:
    """The shading of a fold: a step in brightness, with a thin dark or bright ridge."""
    distance = distance_to_line(rng, shape) + rng.uniform(0, 3) * smooth_noise(rng, shape, 50)
    step = np.tanh(distance / rng.uniform(1, 6)) * np.exp(-abs(distance) / rng.uniform(15, 200))
    ridge = np.exp(-((distance / rng.uniform(1, 4)) ** 2))
    strength = 0.7 + 0.3 * np.tanh(smooth_noise(rng, shape, 80))
    shading = rng.uniform(0, 0.13) * step + rng.uniform(-0.3, 0.1) * ridge
    return np.asarray(1 + strength * shading, np.float32)


def with_glare(sheet: Array, rng: Generator, strength: float) -> Array:
    """Toner shines: under glare it turns pale and grainy, while the paper stays as it is."""
    patch = np.clip(0.6 + 0.5 * smooth_noise(rng, sheet.shape, 350), 0, 1)
    sparkle = 1 + rng.uniform(0, 0.3) * smooth_noise(rng, sheet.shape, 2.5)
    return np.asarray(sheet + (1 - sheet) * np.clip(strength * patch * sparkle, 0, 1), np.float32)


def desk(rng: Generator, shape: Sequence[int]) -> Array:
    """The reflectance of whatever lies around the sheet: stone, wood, cloth or a scanner's lid."""
    surface = np.full(shape[:2], pick(rng, [0.03, 0.2, 0.4, 0.6, 0.9, 0.95]), np.float32)
    for grain_px in (3, 9, 40, 150):
        surface *= 1 + rng.uniform(0, 0.13) * smooth_noise(rng, shape, grain_px)
    for _ in range(pick(rng, [0, 0, 10])):  # other papers, or cloth
        surface *= crease(rng, shape)
    for _ in range(rng.integers(3)):
        joint = abs(distance_to_line(rng, shape)) < rng.uniform(1, 7)
        surface[joint] *= rng.uniform(0.2, 0.8)
    return np.clip(surface, 0, 1)
