"""What stands on a page besides text: rules, tick boxes, bar codes and drawings."""

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.pixels import Array, Grey, Rect
from scanproof.simulation.fields import pick, smooth_noise, to_bytes


def tick_box(rng: Generator, side_px: int) -> Array:
    """Ink coverage of an empty square, circle or oval, or now and then a solid one."""
    width = int(side_px * pick(rng, [1, 1, 1, 1.5]))
    canvas = np.zeros((side_px, width), np.uint8)
    line = pick(rng, [1, 1, 2, 2, 3, 4, cv2.FILLED])
    if rng.random() < 0.65:
        cv2.rectangle(canvas, (2, 2), (width - 3, side_px - 3), 255, line)
    else:
        centre = (width // 2, side_px // 2)
        axes = (centre[0] - 3, centre[1] - 3)
        cv2.ellipse(canvas, centre, axes, 0, 0, 360, 255, line, cv2.LINE_AA)
    return canvas.astype(np.float32) / 255


def draw_rule(rng: Generator, page: Grey, y: int, heavier_px: int) -> None:
    """A solid or dotted line across the page; pass its transpose for an upright one."""
    x = np.arange(page.shape[1])
    on = (x > rng.uniform(-1, 0.5) * len(x)) & (x < rng.uniform(0.5, 2) * len(x))
    if rng.random() < 0.2:
        period = rng.integers(5, 22)
        on &= x % period < period * rng.uniform(0.25, 0.7)
    width = pick(rng, [1, 1, 2, 2, 3, 4, 6, 10]) + heavier_px
    page[y : y + width, on] = pick(rng, [0, 0, 0, 90, 160, 215])


def figure(rng: Generator, height: int, width: int) -> Grey:
    """A bar code, a matrix code, a photograph or a drawing."""
    kind = pick(rng, ["bars", "matrix", "photo", "drawing", "drawing", "drawing"])
    if kind in ("bars", "matrix"):
        module = int(pick(rng, [2, 3, 3, 4, 5, 6, 8, 12]))
        bits = rng.random((1 if kind == "bars" else height // module, width // module)) < 0.5
        return cv2.resize(to_bytes(bits), (width, height), interpolation=cv2.INTER_NEAREST)
    picture = np.full((height, width), 255, np.uint8)
    if kind == "photo":
        layers = (smooth_noise(rng, picture.shape, g) * rng.uniform(0, 0.2) for g in (6, 25, 90))
        picture = to_bytes(rng.uniform(0.2, 0.8) + np.sum(list(layers), axis=0))
    for _ in range(rng.integers(2, 10)):
        x, y = rng.uniform(0, (width, height))
        grey = pick(rng, [0, int(rng.integers(0, 235))])
        draw_shape(rng, picture, Rect.sized(x, y, 0, 0).grown(*rng.integers(8, 110, 2)), grey)
    return picture


def draw_shape(rng: Generator, page: Grey, box: Rect, grey: int) -> None:
    """A polygon or an ellipse, filled, outlined or both."""
    if rng.random() < 0.5:
        outline = rng.uniform(box[:2], box[2:], (rng.integers(3, 7), 2))
    else:
        turn = np.linspace(0, 2 * np.pi, 40)
        unit = np.column_stack([np.cos(turn), np.sin(turn)])
        outline = unit * (box.width / 2, box.height / 2) + box.centre
    paths = [outline.astype(np.int32)]
    filled = rng.random() < 0.65
    if filled:
        cv2.fillPoly(page, paths, grey, cv2.LINE_AA)
    if not filled or rng.random() < 0.4:
        line_grey = 0 if filled else min(grey, 120)
        cv2.polylines(page, paths, True, line_grey, int(rng.integers(1, 5)), cv2.LINE_AA)
