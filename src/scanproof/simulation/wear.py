"""What filing and scanning add to a genuine sheet, and an editor could be blamed for."""

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.pixels import Array, Rect
from scanproof.simulation import lighting
from scanproof.simulation.fields import blurred, pick, smooth_noise


def wear(sheet: Array, rng: Generator) -> None:
    """Changes `sheet`, which is the reflectance of red, green and blue at SHEET_DPI."""
    if rng.random() < 0.08:
        sheet *= rng.uniform(0.65, 1, 3).astype(np.float32)  # coloured paper
    lid = pick(rng, [0.03, 0.3, *rng.uniform(0.8, 1.06, 4)])
    for mark in (_punch_hole, _punch_hole, _smudge, _smudge, _staple, _streak):
        if rng.random() < 0.25:
            left, top = rng.uniform(0, np.subtract(sheet.shape[1::-1], 160)).astype(int)
            mark(sheet, Rect.sized(left, top, 160, 160), lid, rng)
    for _ in range(pick(rng, [0, 0, 1, 2])):
        _edge(np.rot90(sheet, int(rng.integers(4))), lid, rng)


def _punch_hole(sheet: Array, box: Rect, lid: float, rng: Generator) -> None:
    hole = np.zeros((box.height, box.width), np.float32)
    cv2.circle(hole, (80, 80), int(rng.integers(26, 44)), 1, cv2.FILLED)
    hole = blurred(blurred(hole, 2) + 0.08 * smooth_noise(rng, hole.shape, 6) * hole, 1).clip(0, 1)
    shadow = 1 - np.roll(blurred(hole, 2), rng.integers(-4, 5, 2), (0, 1))
    seen = lid * (1 - rng.uniform(0, 0.5) * shadow)
    sheet[box.window] += hole[..., None] * (seen[..., None] - sheet[box.window])


def _smudge(sheet: Array, box: Rect, _lid: float, rng: Generator) -> None:
    """Dirt, or a patch where thermal print has faded."""
    spot: Array = np.zeros((box.height, box.width), np.float32)
    cv2.ellipse(
        spot, ((80, 80), rng.uniform(15, 100, 2).tolist(), rng.uniform(0, 180)), 1, cv2.FILLED
    )
    spot = blurred(spot, rng.uniform(3, 12)) * (1 + 0.3 * smooth_noise(rng, spot.shape, 9))
    part = sheet[box.window]
    if rng.random() < 0.5:
        part *= 1 - rng.uniform(0.05, 0.35) * spot[..., None]
    else:
        paper = np.percentile(part, 80, axis=(0, 1))
        part += (paper - part) * (rng.uniform(0.3, 0.8) * spot[..., None]).clip(0, 0.85)


def _staple(sheet: Array, box: Rect, _lid: float, rng: Generator) -> None:
    wire = np.zeros((box.height, box.width), np.float32)
    cv2.polylines(wire, [rng.integers(10, 150, (2, 2), np.int32)], False, 1, 6)
    sheet[box.window] *= 1 - rng.uniform(0.3, 0.9) * blurred(wire, 1.5)[..., None]


def _streak(sheet: Array, box: Rect, _lid: float, rng: Generator) -> None:
    """From dust on a sheet feeder's glass."""
    sheet[:, box.left : box.left + int(rng.integers(1, 5))] *= rng.uniform(0.75, 1.03, 3)


def _edge(sheet: Array, lid: float, rng: Generator) -> None:
    """The sheet ends near the top, and the scanner's lid or a desk shows."""
    band = sheet[:260]
    ragged = pick(rng, [0, 0, 4]) * smooth_noise(rng, (2, band.shape[1]), 14)[0]
    left, right = rng.uniform(30, 220) + rng.normal(0, 12, 2)
    ends = np.linspace(left, right, band.shape[1]) + ragged
    inside = (np.arange(len(band))[:, None] - ends).astype(np.float32)
    beyond = lighting.desk(rng, band.shape) if rng.random() < 0.4 else lid + 0 * inside
    beyond = beyond * (1 - rng.uniform(0, 0.5) * np.exp(-abs(inside) / rng.uniform(1, 8)))
    band += (0.5 - inside / 2).clip(0, 1)[..., None] * (beyond[..., None] - band)
