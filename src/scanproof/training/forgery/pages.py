"""Forged and genuine pages for training, from simulated and real sheets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from scanproof.layout.ink import resized
from scanproof.pixels import Mask, Picture
from scanproof.simulation import firmware, typefaces
from scanproof.simulation.fields import blurred, pick
from scanproof.simulation.forgeries import Forgery, Material
from scanproof.simulation.retouching import Retoucher
from scanproof.simulation.saving import (
    Jpeg,
    Saved,
    as_delivered,
    passed_on,
    reduced,
    saved,
    straightened,
)
from scanproof.simulation.sheets import office_scan, readjusted, sheet_of
from scanproof.simulation.stationery import random_stationery
from scanproof.training.forgery.sources import Sources

TEXT_KINDS = (Forgery.COPY_MOVE, Forgery.SPLICE, Forgery.RETYPE)  # those that leave text
_KINDS = (*Forgery, *TEXT_KINDS, *TEXT_KINDS)
_LARGEST_SIDE_PX = 1024
_USES = 4  # of a sheet, which costs more than a page
_UNTOUCHED, _SAVED_AGAIN = 0.12, 0.08  # the shares of pages without an edit
_SMALL = 0.33  # the share that is reduced, to letters from 5 pixels
_OFFICE = 0.25  # the share of typeset sheets that good devices print and scan
_typing_fonts = cache(typefaces.typing_fonts)


class Label(IntEnum):
    PASTED_TEXT = 1
    ERASED = 2
    GENUINE_TEXT = 3  # as many pieces as were pasted, for the classifier


@dataclass(frozen=True)
class _Sheet:
    picture: Picture
    fonts: Sequence[Path] = ()  # those of its print, if they are known
    save: Jpeg | None = None  # of a real file
    is_pristine: bool = False


def is_edited(labels: Mask) -> Mask:
    return np.asarray((labels > 0) & (labels < Label.GENUINE_TEXT)).view(np.uint8)


def lot_of_pages(sources: Sources, rng: Generator) -> Iterator[tuple[Saved, Saved | None]]:
    """Each page as it arrives and, if it was edited, before it was saved. Masks hold `Label`s."""
    sheets = [_typeset(rng), _typeset(rng) if rng.random() < 0.4 else _reprinted(sources, rng)]
    sheets *= _USES
    if sources.jpegs:  # two of one folder, so that a splice can be from the same device
        first = pick(rng, sources.jpegs)
        second = pick(rng, [path for path in sources.jpegs if path.parent == first.parent])
        sheets += [_real(first, rng), _real(second, rng)] * (_USES // 2)
    pages = []
    for sheet in sheets:
        is_as_stored = sheet.save is not None and rng.random() < 0.3
        capture, zoom = (sheet.picture, 1) if is_as_stored else _captured(sheet, sources, rng)
        capture = _cropped(capture, rng, _LARGEST_SIDE_PX)
        if rng.random() < _UNTOUCHED:
            # Saving a real file with its own table changes next to nothing.
            save = sheet.save if sheet.save and is_as_stored else sources.encoders(rng, 50, 97)
            yield saved(capture, np.zeros(capture.shape[:2], np.uint8), [save]), None
        else:
            delivered = capture if is_as_stored else as_delivered(capture, rng, sources.encoders)
            pages.append((Material(delivered, zoom), sheet.fonts))
    for page, fonts in pages:
        others = [other for other, _ in pages if other is not page] or [page]
        picture, labels = _forged(page, _donor(page, others, rng), fonts, rng)
        yield passed_on(picture, labels, rng, sources.encoders), Saved(picture, None, labels)


def _donor(page: Material, others: Sequence[Material], rng: Generator) -> Material:
    """Mostly one with like paper, as a forger would choose."""
    options = [pick(rng, others) for _ in range(pick(rng, [1, 4, 10]))]
    own, *papers = (np.median(each.picture[::32, ::32], axis=(0, 1)) for each in (page, *options))
    return options[int(np.abs(np.subtract(papers, own)).sum(1).argmin())]


def _forged(
    page: Material, other: Material, own_fonts: Sequence[Path], rng: Generator
) -> tuple[Picture, Mask]:
    fonts = own_fonts if own_fonts and rng.random() < 0.25 else _typing_fonts()
    forger, labels = Retoucher(page, other, fonts, rng), np.zeros_like(page.ink)
    # Denser edits would blur the page's own histograms, and hide which font is its own.
    wanted = min(len(page.words) // int(rng.integers(7, 20)) + 1, 20) * (
        rng.random() > _SAVED_AGAIN
    )
    pasted = 0
    for kind in (pick(rng, _KINDS) for _ in range(3 * wanted)):
        if wanted and (box := forger.forge(kind)):
            labels[box.window] = Label.PASTED_TEXT if kind in TEXT_KINDS else Label.ERASED
            wanted, pasted = wanted - 1, pasted + (kind in TEXT_KINDS)
    for box in (page.piece(rng) for _ in range(4 * pasted)):
        if pasted and not labels[box.grown(8).window].any():
            labels[box.window] = Label.GENUINE_TEXT
            pasted -= 1
    return forger.picture, labels


def _typeset(rng: Generator) -> _Sheet:
    own = random_stationery(rng)
    if rng.random() < _OFFICE:
        return _Sheet(office_scan(own.page, rng, own.inks), own.fonts, is_pristine=True)
    return _Sheet(sheet_of(own.page, rng, own.inks, is_worn=True), own.fonts)


def _reprinted(sources: Sources, rng: Generator) -> _Sheet:
    if not sources.bilevel:
        return _typeset(rng)
    with Image.open(pick(rng, sources.bilevel)) as image:
        scan = np.asarray(image.convert("L"))
    parts = [_cropped(scan, rng, scan.shape[1] // 2) for _ in range(4)]
    part = min(parts, key=lambda part: max(part[::4, ::4].mean(), 225))  # one with print on it
    part = cv2.resize(part, (1200, 1200), interpolation=cv2.INTER_LINEAR)
    # Rounding the steps of its pixels off makes it print again.
    part = cv2.convertScaleAbs(
        np.clip(blurred(part, rng.uniform(0.6, 1.3)), 64, 191) - 64, alpha=2.01
    )
    return _Sheet(sheet_of(part, rng, is_worn=True))


def _real(path: Path, rng: Generator) -> _Sheet:
    with Image.open(path) as image:
        save = Jpeg(table=tuple(image.quantization[0]))  # type: ignore[attr-defined]
        return _Sheet(_cropped(np.asarray(image), rng, 1500), save=save)


def _captured(sheet: _Sheet, sources: Sources, rng: Generator) -> tuple[Picture, int]:
    """From another device, and not compressed yet. With the zoom at which its words are found."""
    is_small = rng.random() < _SMALL
    picture = sheet.picture if is_small else _cropped(sheet.picture, rng, 1150)
    if sheet.save:
        picture = cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB) if picture.ndim == 2 else picture
        picture = firmware.stretched(picture, rng) if rng.random() < 0.6 else picture
    if is_small:  # the last step is the app's, with its own filter
        width = rng.uniform(300, 640)
        picture = resized(picture, min(2 * width / picture.shape[1], 1))
    if sheet.is_pristine and rng.random() < 0.7:
        picture = firmware.processed(picture, rng)
    elif not (sheet.save and is_small and rng.random() < 0.4):
        picture = firmware.processed(readjusted(picture, rng), rng)
    picture = np.rot90(picture).copy() if rng.random() < 0.04 else picture
    if is_small:
        return reduced(picture, min(width / picture.shape[1], 0.9), rng, sources.encoders), 2
    return straightened(picture, rng) if rng.random() < 0.15 else picture, 1


def _cropped(picture: Picture, rng: Generator, side: int) -> Picture:
    """On the JPEG grid, colour included."""
    room = np.maximum(np.subtract(picture.shape[1::-1], side), 0)
    x, y = ((rng.uniform(-0.15, 1.15, 2) * room).clip(0, room) // 16 * 16).astype(int)
    return np.ascontiguousarray(picture[y : y + side + 15, x : x + side + 15])
