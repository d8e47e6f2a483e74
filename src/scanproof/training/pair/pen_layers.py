"""What people write on a specimen, as ink coverage from 0 to 1."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.layout.ink import resized
from scanproof.pixels import Array, Grey, Rect
from scanproof.simulation import pen, typefaces
from scanproof.simulation.fields import pick, smooth_noise
from scanproof.simulation.specimens import Specimen
from scanproof.training.pair import material

_KINDS = ("scrawl", "writing", "writing", "capitals", "signature", "signature") * 2 + (
    *("sign", "ring", "underline", "digit", "stamp"),
)


def written(rng: Generator, specimen: Specimen, folder: Path) -> tuple[Array, Array]:
    """All the pen's ink, and the part of it that cancels words."""
    shape, width_px = specimen.printed.shape, pick(rng, [1, 2, 2, 3, 3, 4, 4, 5, 6, 7])
    strokes, layers = _ticks(rng, specimen), []
    for _ in range(rng.integers(1, 4)):
        box = _emptiest(rng, specimen.printed, pick(rng, [1, 12, 30]))
        word = pick(rng, specimen.words)[0] if specimen.words else box
        text = " ".join(typefaces.random_word(rng, typefaces.LATIN) for _ in range(2))
        match pick(rng, _KINDS):
            case "signature" if real := material.sample(folder, material.Source.SIGNATURE, rng):
                layers.append(_placed(resized(real[0], rng.uniform(0.6, 1.5)), box, shape))
            case "scrawl" | "signature":
                strokes += pen.cursive(rng, box)
            case "writing":
                hand = pick(rng, typefaces.styles(pick(rng, typefaces.HANDWRITING)))
                font = typefaces.load(hand, 1.1 * box.height)
                layers.append(pen.written(rng, text, font, box, shape))
            case "capitals":
                strokes += pen.capitals(rng, box._replace(bottom=box.top + int(0.6 * box.height)))
            case "sign":
                square = Rect.sized(box.left, box.top, box.height * 0.7, box.height * 0.7)
                strokes += pick(rng, [pen.cross, pen.tick, pen.ring, pen.fill])(rng, square)
            case "ring":
                strokes += pen.ring(rng, word.grown(word.height // 2 + word.width // 8, 18))
            case "underline":
                strokes += pen.strike(rng, word.shifted(0, int(0.62 * word.height) + 3))
            case "digit":
                after = Rect.sized(word.right + 4, word.top, word.height * 0.7, word.height)
                strokes += pick(rng, [pen.ring, pen.capitals])(rng, after)
            case _:
                font = typefaces.load(typefaces.random_style(rng, "Roboto-*"), rng.uniform(35, 80))
                layers.append(pen.stamp(rng, text[:8].upper(), font, box, shape))
    cancelling = pen.drawn(_cancellations(rng, specimen), shape, min(width_px, 5))
    layers += [pen.drawn(strokes, shape, width_px), cancelling]
    pressure = np.clip(0.95 + rng.uniform(0, 0.2) * smooth_noise(rng, shape, 12), 0.3, 1)
    return np.asarray(np.max(layers, axis=0) * pressure, np.float32), cancelling


def _ticks(rng: Generator, specimen: Specimen) -> pen.Strokes:
    strokes: pen.Strokes = []
    for box in specimen.tick_boxes:
        if rng.random() < 0.5:
            reach = box.grown(int(box.height * rng.triangular(-0.35, -0.15, 0.45)))
            shapes = [pen.cross, pen.cross, pen.cross, pen.tick, pen.fill, pen.fill, pen.ring]
            strokes += pick(rng, shapes)(rng, reach)
            if rng.random() < 0.25:
                strokes += [stroke for _ in range(4) for stroke in pen.fill(rng, box)]
    for box in specimen.combs:
        if rng.random() < 0.7:
            inner = box.grown(-box.width // 5)
            strokes += pen.capitals(rng, inner._replace(right=inner.left + 1))
    return strokes


def _cancellations(rng: Generator, specimen: Specimen) -> pen.Strokes:
    strokes: pen.Strokes = []
    words = [word for word, em_px in specimen.words if min(word.width, word.height) > em_px / 2]
    for _ in range(pick(rng, [0, 1, 2, 3, 4]) if words else 0):
        word = pick(rng, words)
        way = pick(rng, [pen.strike, pen.strike, *[pen.slash] * 3, pen.cross, pen.scribble])
        reach = (0, 10) if way is pen.strike else (-2, 14)
        strokes += way(rng, word.grown(*rng.integers(*reach, size=2).tolist()))
    return strokes


def _placed(ink: Grey, at: Rect, shape: tuple[int, ...]) -> Array:
    pose = np.column_stack([np.eye(2), np.subtract(at.centre, Rect.of(ink).centre)])
    return cv2.warpAffine(ink, pose, shape[::-1]) / np.float32(255)


def _emptiest(rng: Generator, page: Grey, tries: int) -> Rect:
    boxes = [
        Rect.sized(*rng.uniform(0, len(page) - 100, 2), *rng.uniform((90, 40), (380, 120)))
        for _ in range(tries)
    ]
    return max(boxes, key=lambda box: page[box.window][::3, ::3].mean())
