"""Whole pages with known edits, each laid over its original or over another capture."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2 as pdfium
from numpy.random import Generator

from scanproof.layout.ink import levelled, resized
from scanproof.pixels import WORKING_DPI, Grey, Rect
from scanproof.registration.overlay import Overlay, superposed
from scanproof.simulation import SHEET_DPI, captures
from scanproof.simulation.edits import Retoucher
from scanproof.simulation.fields import blurred, displaced, pick, smooth_noise
from scanproof.simulation.printer import Printer
from scanproof.simulation.retyping import WRITINGS, retyped
from scanproof.simulation.sensor import Sensor
from scanproof.simulation.specimens import random_specimen
from scanproof.training.pair import material
from scanproof.training.pair.material import Source, Zone

EDITS_A_PAGE = 10
_APART_PX, _SPECIMEN_PX = 100, 1200
_SOURCES = [Source.CAPTURED, Source.AVERAGED, *[Source.RENDERED] * 2, *[None] * 3]
_BETWEEN_CAPTURES, _IN_A_PHOTO = 0.3, 0.2  # shares of the pages


class EditedPage(NamedTuple):
    pair: Overlay
    zones: Grey
    edits: list[Rect]


class _Draft(NamedTuple):
    original: Grey
    printed: Grey  # with the edits, at any resolution
    zones: Grey
    edits: list[Rect]  # on the original


def edited_page(rng: Generator, folder: Path) -> EditedPage:
    """Without real material in `folder`, it is a made-up page."""
    is_between_captures = rng.random() < _BETWEEN_CAPTURES
    source = pick(
        rng, [Source.AVERAGED, Source.AVERAGED, None] if is_between_captures else _SOURCES
    )
    images = material.sample(folder, source, rng) if source else []
    is_a_photo = source is Source.CAPTURED
    if images and source is not Source.RENDERED:
        original, scan, zones = images
        if is_between_captures:
            original, scan = scan, _copied(rng, scan)
        original, edits = _with_edits(rng, original)
    else:
        original, printed, zones, edits = _draft(rng, images)
        is_a_photo = rng.random() < _IN_A_PHOTO
        scan = _captured(rng, printed, original, is_a_photo)
        if is_between_captures:
            original = _captured(rng, resized(original, SHEET_DPI / WORKING_DPI), original, False)
    if is_between_captures:
        original, scan = (levelled(image) for image in (original, scan)[:: pick(rng, [1, -1])])
        zones = zones & np.uint8(Zone.DOUBTFUL)
    pair = superposed(original, scan, zones & Zone.STAND_IN > 0)
    pair = replace(pair, is_flat=not is_a_photo, is_between_captures=is_between_captures)
    return EditedPage(pair, zones, edits)


def _draft(rng: Generator, rendered: list[Grey]) -> _Draft:
    if not rendered and rng.random() < 0.6:
        return _specimen(rng)
    if not rendered:
        pdf = retyped(rng, pick(rng, list(WRITINGS)), 500).original
        drawn = pdfium.PdfDocument(pdf)[0].render(WORKING_DPI / 72, grayscale=True).to_numpy()
        rendered = [drawn.copy(), *captures.rasterised(pdf), np.zeros_like(drawn)]
    original, (printed, edits) = rendered[0], _with_edits(rng, rendered[1])
    if rng.random() < 0.4:  # some lines are set in grey or in colour
        top, grey = rng.uniform(0.05, 0.4), rng.uniform(40, 140)
        for image in (original, printed):
            rows = image[round(top * len(image)) : round((top + 0.08) * len(image))]
            rows[:] = grey + rows * (1 - grey / 255)
    edits = [box.scaled(len(original) / len(printed)) for box in edits]
    return _Draft(original, printed, rendered[2], edits)


def _specimen(rng: Generator) -> _Draft:
    """Its edits are look-alikes, dots and narrow characters, in many scripts."""
    specimen, shrink = random_specimen(rng, _SPECIMEN_PX), WORKING_DPI / SHEET_DPI
    original = resized(specimen.original, shrink)
    zones = np.zeros_like(original)
    for boxes, zone in ((specimen.stand_ins, Zone.STAND_IN), (specimen.strikes, Zone.DOUBTFUL)):
        for box in boxes:
            zones[box.scaled(shrink).grown(8).window] |= np.uint8(zone)
    edits = [
        specimen.edits[index].box.scaled(shrink) for index in rng.permutation(len(specimen.edits))
    ]
    return _Draft(original, specimen.printed, zones, edits)


def _captured(rng: Generator, page: Grey, like: Grey, is_a_photo: bool) -> Grey:
    sensor = Sensor.camera(rng) if is_a_photo else Sensor.scanner(rng)
    scan = sensor.capture(captures.printed(page, rng, Printer.random(rng)), rng)
    scan = cv2.resize(scan, like.shape[::-1], interpolation=cv2.INTER_AREA)
    scan = _slipped(rng, scan, 0.6 if is_a_photo else 0.25)
    return cv2.convertScaleAbs(scan, alpha=255 / np.percentile(scan, 75))


def _copied(rng: Generator, scan: Grey) -> Grey:
    """A real scan through a copier or a fax, which breaks or fills its letters."""
    factor = pick(rng, [1, 1.5, 1.5])
    large = resized(scan, factor).astype(np.float32)
    soft = blurred(large, rng.uniform(0.3, 0.9) * factor)
    soft += rng.uniform(3, 18) * smooth_noise(rng, soft.shape, 1)
    bar = np.interp(rng.uniform(0.35, 0.8), (0, 1), (np.percentile(scan, 0.5), 255))
    copy = (soft > bar).astype(np.uint8) * 255
    return _slipped(rng, cv2.resize(copy, scan.shape[::-1], interpolation=cv2.INTER_AREA), 0.25)


def _slipped(rng: Generator, image: Grey, slack_px: float) -> Grey:
    """What registration leaves over."""
    return displaced(image, *(slack_px * smooth_noise(rng, image.shape, 150) for _ in "xy"))


def _with_edits(rng: Generator, original: Grey) -> tuple[Grey, list[Rect]]:
    retoucher, edited = Retoucher(original), original.copy()
    boxes: list[Rect] = []
    for glyph in (retoucher.glyphs[index] for index in rng.permutation(len(retoucher.glyphs))):
        if len(boxes) < EDITS_A_PAGE and not any(map(glyph.grown(_APART_PX, 30).overlaps, boxes)):
            kind = pick(rng, ["replace", "replace", "replace", "remove", "add"])
            edit = retoucher.edit(edited, glyph, "remove" if glyph.height < 8 else kind, rng)
            boxes += [edit.box] if edit else []
    return edited, boxes
