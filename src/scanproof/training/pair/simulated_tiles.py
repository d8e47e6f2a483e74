"""Training tiles from the simulator: a specimen, printed, written on, captured and aligned."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.networks.pair_format import Evidence
from scanproof.pixels import WORKING_DPI, Array, Grey, Mask, Rect
from scanproof.simulation import SHEET_DPI, lighting
from scanproof.simulation.fields import (
    blurred,
    displaced,
    distance_to_line,
    pick,
    smooth_noise,
    to_bytes,
)
from scanproof.simulation.printer import Printer, add_dust
from scanproof.simulation.sensor import Mode, Sensor
from scanproof.simulation.specimens import Edit, Specimen, random_specimen
from scanproof.training.pair import labels as labelling
from scanproof.training.pair import material, pen_layers
from scanproof.training.pair.labels import TILE_PX, Tile

_SHRINK = WORKING_DPI / SHEET_DPI


def simulated_tile(rng: Generator, folder: Path) -> Tile:
    return captured_specimen(rng, random_specimen(rng, round(TILE_PX / _SHRINK)), folder)


def captured_specimen(
    rng: Generator, specimen: Specimen, folder: Path, *, is_whole: bool = False
) -> Tile:
    """Unless it `is_whole`, parts of the specimen may be cleared for a margin or a field."""
    off_sheet = _cut_edge(rng, specimen) if rng.random() < 0.07 and not is_whole else None
    is_written_on = rng.random() < (0.65 if specimen.tick_boxes or specimen.combs else 0.27)
    if is_written_on and rng.random() < 0.35 and not is_whole:
        _clear_a_field(rng, specimen)
    shape, is_photo = specimen.printed.shape, rng.random() < 0.3
    dx, dy = _slack(rng, shape, is_photo)
    printed = displaced(specimen.printed, dx, dy)
    sensor = _random_sensor(rng, is_photo)
    if rng.random() < 0.05:  # a returned file that never was on paper
        sheet, sensor = printed / np.float32(255), Sensor(blur_px=0, noise=0, sharpen=0, black=0)
    else:
        sheet = _handled(rng, Printer.random(rng).print(printed, rng), is_photo, folder)
    if off_sheet is not None:
        sheet = np.where(off_sheet, lighting.desk(rng, shape), sheet)
    light = _light(rng, shape) if is_photo else np.ones(shape, np.float32)
    scan = _captured(rng, sheet, light, sensor)
    labels = _labels(specimen, (dx, dy), scan, sensor.softness_px * _SHRINK)
    if is_written_on:
        coverage, cancelling = pen_layers.written(rng, specimen, folder)
        darkness = rng.uniform(0.75 if sensor.mode == "threshold" else 0.4, 0.97)
        unmarked, scan = scan, _captured(rng, sheet * (1 - darkness * coverage), light, sensor)
        visible = cv2.dilate(blurred(cv2.subtract(unmarked, scan), 1), np.ones((3, 3))) > 20
        labelling.label_pen(labels, _working(coverage))
        marked = labels[Evidence.PEN]
        marked[(marked == labelling.YES) & ~visible] = labelling.EITHER
        labelling.label_strikes(labels, _working(cancelling), _working(printed), visible)
    stand_in = _boxes_mask([box.scaled(_SHRINK) for box in specimen.stand_ins])
    return Tile(_as_supplied(rng, specimen.original), scan, stand_in, labelling.to_cells(labels))


def _labels(specimen: Specimen, slack: tuple[Array, Array], scan: Grey, blur_px: float) -> Array:
    labels = labelling.blank_labels(scan.shape)
    edits = [
        Edit(e.before and e.before.scaled(_SHRINK), e.after and e.after.scaled(_SHRINK))
        for e in specimen.edits
        if e.box.within(Rect.of(specimen.original)).area
    ]
    original = _working(specimen.original)
    labelling.label_edits(labels, original, _working(specimen.printed), edits)
    unedited, printed = (
        _working(displaced(p, *slack)) for p in (specimen.original, specimen.printed)
    )
    labelling.forgive_unseen_edits(labels, unedited, printed, scan, edits)
    words = [(box.scaled(_SHRINK), em_px * _SHRINK) for box, em_px in specimen.words]
    labelling.label_legibility(labels, printed, scan, words, blur_px)
    if specimen.strikes:
        lines = _boxes_mask([box.scaled(_SHRINK).grown(0, 1) for box in specimen.strikes])
        is_bare = cv2.erode(unedited, np.ones((3, 3))) > cv2.dilate(unedited, np.ones((9, 9))) * 0.9
        is_darker = cv2.morphologyEx(scan, cv2.MORPH_BLACKHAT, np.ones((7, 1), np.uint8)) > 25
        labelling.label_strikes(labels, lines, original, lines & is_bare & is_darker)
    labelling.label_misplacement(labels, printed, _working(np.hypot(*slack)) * _SHRINK)
    return labels


def _boxes_mask(boxes: list[Rect]) -> Mask:
    mask = np.zeros((TILE_PX, TILE_PX), bool)
    for box in boxes:
        mask[box.window] = True
    return mask


def _slack(rng: Generator, shape: tuple[int, ...], is_photo: bool) -> tuple[Array, Array]:
    """What registration leaves over."""
    slack_px = pick(rng, [0.15, 0.3, 0.5, 0.7, 0.9, 1.3, *([0.9, 1.8, 4.5] if is_photo else [])])
    grain_px = rng.uniform(50, 250) + 30 * slack_px
    dx, dy = (slack_px * smooth_noise(rng, shape, grain_px) for _ in "xy")
    return dx, dy


def _working(image: Array) -> Array:
    return cv2.resize(image, (TILE_PX, TILE_PX), interpolation=cv2.INTER_AREA)


def _cut_edge(rng: Generator, specimen: Specimen) -> Array:
    """End the sheet at a line, with a margin before it. Returns where there is no paper."""
    distance = distance_to_line(rng, specimen.printed.shape)
    margin_px = rng.uniform(20, 260)
    _clear(specimen, distance > -margin_px)
    rows, columns = np.nonzero(abs(distance[::8, ::8] + margin_px / 2) < 10)
    if margin_px > 130 and len(rows):
        x, y = pick(rng, (8 * np.column_stack([columns, rows])).tolist())
        grey = int(pick(rng, [0, 0, 60, 150, 220]))
        if rng.random() < 0.6:  # a punch hole, which the lid may show through
            width = pick(rng, [cv2.FILLED, cv2.FILLED, 2, 4])
            arc = 360 if width < 0 else rng.uniform(120, 360)
            axes = (int(rng.uniform(30, 48)),) * 2
            cv2.ellipse(specimen.printed, (x, y), axes, rng.uniform(0, 360), 0, arc, (grey,), width)
        else:  # a staple
            reach = 65 * np.exp(1j * rng.uniform(0, np.pi))
            start, end = [(int(x + way * reach.real), int(y + way * reach.imag)) for way in (1, -1)]
            cv2.line(specimen.printed, start, end, (grey,), int(rng.integers(4, 9)), cv2.LINE_AA)
    return distance > 0


def _clear_a_field(rng: Generator, specimen: Specimen) -> None:
    """Most handwriting stands on blank paper."""
    field = np.zeros(specimen.printed.shape, bool)
    field[Rect.sized(0, rng.uniform(-100, 400), len(field), rng.uniform(200, 450)).window] = True
    _clear(specimen, field)


def _clear(specimen: Specimen, area: Mask) -> None:
    specimen.original[area] = specimen.printed[area] = 255
    specimen.words = [word for word in specimen.words if not area[word[0].window].any()]
    for boxes in (specimen.tick_boxes, specimen.combs, specimen.strikes):
        boxes[:] = [box for box in boxes if not area[box.window].any()]


def _random_sensor(rng: Generator, is_photo: bool) -> Sensor:
    sensor = Sensor.camera(rng) if is_photo else Sensor.scanner(rng)
    if not is_photo and rng.random() < 0.1:  # a fine fax
        return replace(sensor, dpi=(204, 196), mode="threshold", white=min(sensor.white, 0.95))
    if rng.random() > 0.1:
        return sensor
    poor = [
        replace(sensor, blur_px=rng.uniform(2, 7)),
        replace(sensor, dpi=(rng.uniform(40, 110),) * 2),
        replace(sensor, shake_px=rng.uniform(5, 18))
        if is_photo
        else replace(sensor, dpi=(204, 98), mode="threshold"),
    ]
    return pick(rng, poor)


def _handled(rng: Generator, sheet: Array, is_photo: bool, folder: Path) -> Array:
    if rng.random() < 0.12:  # the other side shows through
        sheet = sheet * (1 - rng.uniform(0.03, 0.16) * blurred(1 - sheet[::-1], 2.5))
    if rng.random() < (0.35 if is_photo else 0.1):
        sheet = sheet * lighting.crease(rng, sheet.shape)
    if is_photo and rng.random() < 0.25:
        sheet = lighting.with_glare(sheet, rng, rng.uniform(0.3, 1.15))
    if not is_photo and rng.random() < 0.08:  # dirt on a feeder's glass draws a streak
        x = int(rng.integers(len(sheet)))
        sheet[:, x : x + pick(rng, [1, 1, 2])] *= rng.uniform(0.4, 0.9)
    if rng.random() < 0.06 and (real := material.sample(folder, material.Source.DIRT, rng)):
        centre = rng.uniform(0, real[0].shape[::-1]).tolist()
        sheet = sheet * (1 - cv2.getRectSubPix(real[0], sheet.shape, centre) / np.float32(270))
    return add_dust(sheet, rng, pick(rng, [0, 0, 3, 6, 12, 30]))


def _light(rng: Generator, shape: tuple[int, ...]) -> Array:
    light = 1 + 0.04 * smooth_noise(rng, shape, 200)
    return light * lighting.shadow(rng, shape) if rng.random() < 0.35 else light


def _captured(rng: Generator, sheet: Array, light: Array, sensor: Sensor) -> Grey:
    """The capture as the comparison sees it: resampled, and with most of the lighting removed."""
    image = sensor.capture((sheet * light).astype(np.float32), rng)
    if len(image) > 1.2 * TILE_PX:
        image = blurred(image, rng.uniform(0.5, 0.85))
    else:
        image = blurred(image, rng.uniform(0.2, 0.55))
    image = cv2.resize(image, (TILE_PX, TILE_PX), interpolation=cv2.INTER_LINEAR)
    if sensor.mode != "grey":
        return image
    estimate = blurred(cv2.resize(light, (48, 48)), rng.uniform(0.3, 2))
    paper: Array = np.clip((estimate - sensor.black) / (sensor.white - sensor.black), 0.05, 1)
    paper = cv2.resize(paper**sensor.gamma, (TILE_PX, TILE_PX))
    return to_bytes(image / (255 * paper * rng.uniform(0.97, 1.07)))


def _as_supplied(rng: Generator, original: Grey) -> Grey:
    """Originals are rendered PDFs, but also small JPEGs and scans."""
    chance = rng.random()
    if chance < 0.1:
        mode: Mode = "grey" if rng.random() < 0.5 else "threshold"
        sensor = replace(
            Sensor.scanner(rng), mode=mode, white=0.92, threshold=rng.uniform(0.5, 0.7)
        )
        sheet = add_dust(Printer.random(rng).print(original, rng), rng, pick(rng, [0, 3, 15]))
        is_pale = mode == "threshold" and ((original > 90) & (original < 240)).mean() > 0.1
        original = original if is_pale else sensor.capture(sheet, rng)
    elif chance < 0.2:
        dpi = rng.uniform(130, 220)
        plain = Sensor((dpi, dpi), blur_px=0.2, noise=0, sharpen=0, black=0, jpeg_quality=75)
        original = plain.capture(original / np.float32(255), rng)
    elif chance < 0.3:  # drawn without smoothing, so that every pixel a stroke touches is black
        size = (round(len(original) * rng.uniform(0.6, 1)),) * 2
        original = cv2.resize(original, size, interpolation=cv2.INTER_AREA)
        edges = cv2.morphologyEx(original, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 200
        original = np.where(edges, to_bytes(original > rng.uniform(130, 235)), original)
    elif chance < 0.6:  # renderers embolden text, and widen hairlines to a whole pixel
        weight = rng.uniform(0, 0.9)
        bolder = cv2.erode(original, np.ones((2, 2), np.uint8))
        original = cv2.addWeighted(original, 1 - weight, bolder, weight, 0)
    if len(original) < TILE_PX:
        return cv2.resize(original, (TILE_PX, TILE_PX), interpolation=cv2.INTER_CUBIC)
    return _working(original)
