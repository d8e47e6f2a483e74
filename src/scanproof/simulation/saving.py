"""The ways in which a page is saved, cropped and resized before and after someone edits it."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from PIL import Image

from scanproof.pixels import Array, Mask, Picture
from scanproof.simulation.fields import pick

_FILTERS = (Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS)


@dataclass(frozen=True)
class Jpeg:
    quality: int = 75
    table: tuple[int, ...] | None = None  # in place of the standard one
    subsampled: bool = True
    colour_table: tuple[int, ...] | None = None  # by default, `table` again

    @classmethod
    def random(cls, rng: Generator, lowest: int, highest: int = 100) -> Self:
        """One in four has a table of its own, as cameras, scanners and Photoshop do."""
        quality = int(rng.integers(lowest, highest + 1))
        quality = quality if rng.random() < 0.6 else 5 * round(quality / 5)
        if rng.random() < 0.75:
            return cls(quality, None, rng.random() < 0.75)
        frequency = np.hypot(*np.mgrid[:8, :8] * rng.uniform(0.8, 1.2, (2, 1, 1)))
        steps = 1 + rng.uniform(0, 7) * (frequency / 7) ** rng.uniform(0.7, 2.5)
        steps *= (101 - quality) * rng.uniform(0.15, 0.5) * rng.lognormal(0, 0.1, (8, 8))
        table = tuple(np.rint(steps).clip(1, 255).astype(int).ravel().tolist())
        return cls(quality, table, rng.random() < 0.5)

    def encode(self, picture: Picture) -> bytes:
        file = io.BytesIO()
        tables = [self.table, self.colour_table or self.table]
        strength = {"qtables": tables} if self.table else {"quality": self.quality}
        Image.fromarray(picture).save(file, "JPEG", subsampling=2 * self.subsampled, **strength)
        return file.getvalue()

    def applied(self, picture: Picture) -> Picture:
        return decoded(self.encode(picture))


Encoders = Callable[[Generator, int, int], Jpeg]  # picks one between two qualities


class RealTables:
    """Encoders of which four in ten have tables that were read from real files."""

    def __init__(self, luminance: Array, colour: Array) -> None:
        self._tables = [np.clip(tables, 1, 255) for tables in (luminance, colour)]
        self._qualities = [_quality_of(tables) for tables in self._tables]

    def __call__(self, rng: Generator, lowest: int, highest: int) -> Jpeg:
        usual = Jpeg.random(rng, lowest, highest)
        if rng.random() < 0.6:
            return usual
        table, colour_table = (
            tuple(tables[pick(rng, np.argsort(abs(own - usual.quality))[:40].tolist())].tolist())
            for tables, own in zip(self._tables, self._qualities, strict=True)
        )
        return Jpeg(usual.quality, table, usual.subsampled, colour_table)


def _quality_of(tables: Array) -> Array:
    """The standard quality whose lowest 4×4 steps are as large. At 50 their mean is 15.5."""
    percent = tables.reshape(-1, 8, 8)[:, :4, :4].mean((1, 2)) / 15.5 * 100
    return np.asarray(np.where(percent < 100, 100 - percent / 2, 5000 / percent))


@dataclass(frozen=True)
class Saved:
    """A page as the examiner gets it."""

    picture: Picture
    jpeg: bytes | None  # None if the last save lost nothing
    edited: Mask


def decoded(jpeg: bytes) -> Picture:
    return np.asarray(Image.open(io.BytesIO(jpeg)))


def scaled(picture: Picture, factor: float, resampling: Image.Resampling) -> Picture:
    size = round(picture.shape[1] * factor), round(picture.shape[0] * factor)
    return np.asarray(Image.fromarray(picture).resize(size, resampling))


def straightened(capture: Picture, rng: Generator) -> Picture:
    """Sheet feeders compress a page to send it, and their software then turns it and trims it."""
    image = Image.fromarray(Jpeg.random(rng, 70, 95).applied(capture))
    angle = rng.normal(0, pick(rng, [0.03, 0.15, 0.6]))
    turned = image.rotate(
        angle, pick(rng, [Image.Resampling.NEAREST, *_FILTERS[:2]]), fillcolor="white"
    )
    x, y = rng.integers(8, size=2)
    return np.asarray(turned)[y:, x:]


def reduced(capture: Picture, factor: float, rng: Generator, encoders: Encoders) -> Picture:
    """As a messenger or an upload form shrinks a device's file."""
    picture = encoders(rng, 60, 97).applied(capture) if rng.random() < 0.6 else capture
    return scaled(picture, factor, pick(rng, [*_FILTERS, *_FILTERS[1:], Image.Resampling.BOX]))


def as_delivered(capture: Picture, rng: Generator, encoders: Encoders = Jpeg.random) -> Picture:
    """What a forger starts from: the device's file, which may have been passed on since."""
    if rng.random() < 0.12:
        return capture
    picture = encoders(rng, 50, 97).applied(capture)
    if rng.random() < 0.25:
        if rng.random() < 0.3:
            picture = scaled(picture, rng.uniform(0.7, 1.2), pick(rng, _FILTERS))
        x, y = rng.integers(8, size=2)
        picture = encoders(rng, 85, 100).applied(picture[y:, x:])
    return picture


def saved(
    picture: Picture,
    edited: Mask,
    saves: list[Jpeg],
    *,
    crop: tuple[int, int] = (0, 0),
    factor: float = 1,
) -> Saved:
    """Through each of `saves` in turn; it is cropped and resized just before the last."""
    for save in saves[:-1]:
        picture = save.applied(picture)
    picture, edited = (image[crop[1] :, crop[0] :] for image in (picture, edited))
    if factor != 1:
        picture = scaled(picture, factor, Image.Resampling.BICUBIC)
        edited = scaled(edited, factor, Image.Resampling.NEAREST)
    if not saves:
        return Saved(picture, None, edited)
    jpeg = saves[-1].encode(picture)
    return Saved(decoded(jpeg), jpeg, edited)


def passed_on(
    picture: Picture, edited: Mask, rng: Generator, encoders: Encoders = Jpeg.random
) -> Saved:
    lowest = pick(rng, [75, 75, 75, 85, 50])
    saves = [encoders(rng, lowest, 100) for _ in range(pick(rng, [0, 1, 1, 1, 1, 2, 2, 3]))]
    x, y = rng.integers(8, size=2).tolist() if rng.random() < 0.22 else (0, 0)
    factor = rng.uniform(0.65, 1.25) if rng.random() < 0.07 else 1
    return saved(picture, edited, saves, crop=(x, y), factor=factor)
