"""A forger who paints out one character of a picture, and types another in a font like it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from scanproof.layout.ink import is_bilevel, square
from scanproof.pixels import Array, Grey, Rect
from scanproof.simulation import typefaces
from scanproof.simulation.fields import blurred, pick, smooth_noise

_EM_PX, _COMPARED_PX = 120, 20
_FINER = 4  # the new character is placed to a fraction of a pixel
_LIKEST = 3


def overtype(
    page: Grey,
    box: Rect,
    old: str,
    new: str,
    fonts: Sequence[Path],
    rng: Generator,
    *,
    is_careful: bool,
) -> None:
    """`box` holds the old character. A careful forger also matches its weight and its edges."""
    area = box.grown(box.height // 2).within(Rect.of(page))
    patch, own = page[area.window], box.shifted(-area.left, -area.top)
    paper, darkest = np.percentile(patch, 80), np.percentile(patch[own.window], 3)
    seen = ((paper - patch[own.window]) / max(paper - darkest, 1)).clip(0, 1).astype(np.float32)
    font = pick(rng, sorted(fonts, key=lambda font: _unlikeness(seen, font, old))[:_LIKEST])
    is_black_and_white = is_bilevel(page)
    ink = _typed(font, old, new, own, patch.shape, rng, seen.mean() if is_careful else None)
    if is_careful:
        ink = blurred(ink, rng.uniform(0.3, 0.5 + box.height / 40))
        grain = smooth_noise(rng, ink.shape, 1 + box.height / 15)
        ink = (ink + rng.uniform(0, 0.5) * grain * ink * (1 - ink)).clip(0, 1)
    patch[own.grown(1).window] = paper
    patch[:] = patch + (darkest - patch) * (ink > 0.5 if is_black_and_white else ink)


@cache
def _drawn(font: Path, letter: str) -> tuple[Array, Rect]:
    """Its ink, and the box of that. All characters of a font have the same baseline here."""
    image = Image.new("L", (2 * _EM_PX,) * 2)
    place = _EM_PX, 1.3 * _EM_PX
    ImageDraw.Draw(image).text(place, letter, 255, typefaces.load(font, _EM_PX), "ms")
    ink = np.asarray(image)
    return ink, Rect.sized(*cv2.boundingRect(ink))


def _unlikeness(seen: Array, font: Path, letter: str) -> float:
    ink, box = _drawn(font, letter)
    a, b = (
        blurred(cv2.resize(own, (_COMPARED_PX,) * 2, interpolation=cv2.INTER_AREA), 1)
        for own in (seen, ink[box.window].astype(np.float32))
    )
    slimmer = np.log(box.width / box.height * len(seen) / seen.shape[1])
    return float(1 - (a * b).sum() / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-6) + slimmer**2)


def _typed(
    font: Path,
    old: str,
    new: str,
    box: Rect,
    shape: tuple[int, ...],
    rng: Generator,
    inked: float | None,
) -> Array:
    """Sized so that the old character would fill `box`, with that share of it `inked`."""
    (ink, place), (model, size) = _drawn(font, new), _drawn(font, old)
    if inked is not None:
        brush = min(range(0, 9), key=lambda n: abs(_thickened(model, n, size) - inked))
        ink, size = cv2.dilate(ink, square(2 * brush + 1)), size.grown(brush)
    slip = pick(rng, [0.005, 0.02, 0.04])
    scale = _FINER * box.height / size.height * rng.normal(1, slip)
    ink = blurred(ink.astype(np.float32) / 255, 0.4 / scale)
    x, y = _FINER * (np.add(box.centre, rng.normal(0, slip * box.height, 2)))
    move = [[scale, 0, x - scale * place.centre[0]], [0, scale, y - scale * size.centre[1]]]
    fine = cv2.warpAffine(ink, np.array(move), (_FINER * shape[1], _FINER * shape[0]))
    return np.asarray(cv2.resize(fine, shape[::-1], interpolation=cv2.INTER_AREA))


def _thickened(ink: Array, brush: int, box: Rect) -> float:
    return float(cv2.dilate(ink[box.grown(brush).window], square(2 * brush + 1)).mean() / 255)
