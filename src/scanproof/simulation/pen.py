"""Handwriting, ticks and stamps, drawn as ink coverage from 0 to 1."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from scanproof.pixels import Array, Points, Rect
from scanproof.simulation.fields import blurred, displaced, pick, smooth_noise

Strokes = list[Points]
_SUBPIXEL_BITS = 3
# Strokes through the keys of a telephone pad; a key given twice is a corner.
_HAND_LETTERS = (
    *("7229 46", "17 1344697", "31479", "17 1697", "311779 45", "3117 45", "3179665", "17 39 46"),
    *("28", "3984", "17 3449", "1779", "71155339", "711993", "2179324", "17 1364", "17 134499"),
    *("3146974", "13 28", "1793", "1883", "17755993", "19 37", "15 37", "133779", "428", "13779"),
    *("1355697", "2446 38", "3114697", "2479654", "1338", "31497312", "31463398", "6479669", "46"),
)


def cursive(rng: Generator, box: Rect) -> Strokes:
    """A joined-up scrawl: two coupled oscillations that drift to the right."""
    letters = max(2, int(box.width / box.height * rng.uniform(1.6, 3)))
    time = np.linspace(0, letters, letters * 24)

    def varying(values: Array) -> Array:
        return np.asarray(np.interp(time, np.linspace(0, letters, len(values)), values))

    phase = 2 * np.pi * (time + varying(rng.normal(0, 0.18, letters + 1)))
    height = varying(rng.choice([0.3, 0.35, 0.45, 1.0], letters + 1))
    y = -height * (np.sin(phase) + 0.6) + varying(rng.normal(0, 0.1, letters + 1))
    loops = varying(rng.uniform(0.05, 0.65, letters + 1))
    x = time + loops * np.cos(phase + varying(rng.normal(0, 0.6, letters + 1)))
    path = _fitted(np.column_stack([x - rng.uniform(-0.2, 0.7) * y, y]), box)
    lifts = np.sort(rng.integers(0, len(path), rng.integers(0, letters // 2 + 1)))
    return [stroke[3:] for stroke in np.split(path, lifts) if len(stroke) > 6]


def capitals(rng: Generator, box: Rect) -> Strokes:
    """Separate letters and digits, as people write on forms."""
    strokes, x, slant = [], float(box.left), rng.uniform(-0.1, 0.35)
    while x < box.right:
        height = box.height * rng.uniform(0.75, 1.1)
        top = box.bottom - height + rng.normal(0, 0.06 * height)
        letter = Rect.sized(x, top, height * rng.uniform(0.5, 0.85), height)
        for stroke in pick(rng, _HAND_LETTERS).split():
            keys = np.array([int(key) - 1 for key in stroke])
            path = _through(rng, letter, np.column_stack([keys % 3, keys // 3]) / 2, 0.06)
            path[:, 0] += slant * (box.bottom - path[:, 1])
            strokes.append(path)
        x = letter.right + height * rng.uniform(0.1, 0.6)
    return strokes


def cross(rng: Generator, box: Rect) -> Strokes:
    if rng.random() < 0.3:  # in one stroke, with a loop where the pen turns
        loop = [(1, 0), (0.5, 0.7), (0, 1.1), (-0.1, 0.2), (0.4, 0.35), (1, 1)]
        return [_through(rng, box, np.array(loop)[:, :: pick(rng, [1, 1, -1])])]
    return [
        _through(rng, box, [(0, 0), (0.5, 0.5), (1, 1)]),
        _through(rng, box, [(1, 0), (0.5, 0.5), (0, 1)]),
    ]


def tick(rng: Generator, box: Rect) -> Strokes:
    return [_through(rng, box, [(0, 0.5), (0.35, 1), (0.35, 1), (0.7, 0.3), (1.2, -0.2)])]


def ring(rng: Generator, box: Rect) -> Strokes:
    turn = rng.uniform(0, 6.3) + np.linspace(0, rng.uniform(6, 7.5), 12)
    return [_through(rng, box, 0.5 + 0.5 * np.column_stack([np.cos(turn), np.sin(turn)]), 0.03)]


def fill(rng: Generator, box: Rect) -> Strokes:
    """Back and forth until a box or an oval is more or less black."""
    across = np.linspace(-0.95, 0.95, int(rng.integers(4, 36)))
    along = np.sqrt(1 - across**2) * (-1) ** np.arange(len(across))
    turned = (across + 1j * along) * np.exp(1j * rng.uniform(0, np.pi))
    unit = 0.5 + 0.5 * np.column_stack([turned.real, turned.imag])
    return [_placed(unit + rng.normal(0, 0.03, unit.shape), box)]


def strike(rng: Generator, box: Rect) -> Strokes:
    return [_through(rng, box, [(0, 0.55), (0.35, 0.55), (0.7, 0.5), (1, 0.5)], 0.05)]


def slash(rng: Generator, box: Rect) -> Strokes:
    """One stroke across a word, from corner to corner or steeper."""
    lean = pick(rng, [1, 1, -1]) * min(rng.uniform(0.3, 3) * box.height / box.width, 0.55)
    return [_through(rng, box, [(0.5 - lean, 1), (0.5, 0.5), (0.5 + lean, 0)], 0.03)]


def scribble(rng: Generator, box: Rect) -> Strokes:
    """Up and down along a word."""
    turns = max(3, int(box.width / box.height * rng.uniform(1.5, 5)))
    return [_through(rng, box, [(i / turns, i % 2) for i in range(turns + 1) for _ in "ab"], 0.04)]


def drawn(strokes: Strokes, shape: Sequence[int], width_px: int) -> Array:
    canvas = np.zeros(shape[:2], np.uint8)
    paths = [np.rint(stroke * 2**_SUBPIXEL_BITS).astype(np.int32) for stroke in strokes]
    cv2.polylines(canvas, paths, False, 255, width_px, cv2.LINE_AA, _SUBPIXEL_BITS)
    return canvas.astype(np.float32) / 255


def written(
    rng: Generator, text: str, font: ImageFont.FreeTypeFont, at: Rect, shape: Sequence[int]
) -> Array:
    """Text in a thin or a handwriting font, with every letter turned, sized and bent on its own."""
    side, x = int(2.5 * font.size), float(at.left)
    origin = np.array([0.3, 0.65]) * side
    slant, drift, crowding = rng.normal(0.1, 0.2), rng.normal(0, 0.05), rng.uniform(0.85, 1.3)
    coverage = np.zeros(shape[:2], np.uint8)
    for letter in text:
        sort = Image.new("L", (side, side))
        ImageDraw.Draw(sort).text(tuple(origin), letter, 255, font, "ls")
        pose = np.array([[1, -slant], [0, 1]]) + rng.normal(0, 0.11, (2, 2))
        baseline = at.bottom + drift * (x - at.left) + rng.normal(0, 0.045 * font.size)
        placing = np.column_stack([pose, (x, baseline) - pose @ origin])
        np.maximum(
            coverage, cv2.warpAffine(np.asarray(sort), placing, coverage.shape[::-1]), out=coverage
        )
        x += font.getlength(letter) * pose[0, 0] * crowding
    dx, dy = (font.size / 26 * smooth_noise(rng, shape, font.size / 2.6) for _ in "xy")
    nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pick(rng, [1, 2, 3, 3, 4]),) * 2)
    strokes = cv2.dilate(displaced(coverage.astype(np.float32) / 255, dx, dy), nib)
    return np.asarray(np.clip(1.5 * blurred(strokes, 0.8), 0, 1))


def stamp(
    rng: Generator, text: str, font: ImageFont.FreeTypeFont, at: Rect, shape: Sequence[int]
) -> Array:
    """A framed word, askew and unevenly inked."""
    canvas = Image.new("L", (shape[1], shape[0]))
    draw = ImageDraw.Draw(canvas)
    draw.text(at.centre, text, 255, font, "mm")
    frame = Rect(*map(int, draw.textbbox(at.centre, text, font, "mm"))).grown(int(font.size / 2))
    if rng.random() < 0.4:
        draw.circle(at.centre, frame.width / 2, outline=255, width=int(rng.integers(3, 9)))
    else:
        draw.rectangle(frame, outline=255, width=int(rng.integers(3, 9)))
    angle = pick(rng, [-1, 1]) * rng.uniform(3, 35)
    turned = canvas.rotate(angle, Image.Resampling.BILINEAR, center=at.centre)
    patchy = 0.8 + 0.2 * smooth_noise(rng, shape, 60) + 0.2 * smooth_noise(rng, shape, 3)
    return blurred(np.asarray(turned, np.float32) / 255 * np.clip(patchy, 0, 1), 0.7)


def _through(
    rng: Generator, box: Rect, unit: Sequence[tuple[float, float]] | Points, wobble: float = 0.08
) -> Points:
    """A rounded path near points that are given in fractions of the box."""
    path = np.asarray(unit) + rng.normal(0, wobble, (len(unit), 2))
    for _ in range(3):
        corners = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]])
        path = np.vstack([path[:1], corners.transpose(1, 0, 2).reshape(-1, 2), path[-1:]])
    return _placed(path, box)


def _fitted(path: Points, box: Rect) -> Points:
    return _placed((path - path.min(axis=0)) / np.ptp(path, axis=0), box)


def _placed(unit: Points, box: Rect) -> Points:
    return np.asarray(unit * (box.width, box.height) + (box.left, box.top))
