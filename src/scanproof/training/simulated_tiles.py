"""Training tiles from the simulator: a specimen, printed, written on, captured and aligned."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.networks.pair_format import Evidence
from scanproof.pixels import WORKING_DPI, Array, Grey, Rect
from scanproof.simulation import SHEET_DPI, lighting, pen, typefaces
from scanproof.simulation.fields import (
    blurred,
    displaced,
    distance_to_line,
    pick,
    smooth_noise,
    to_bytes,
)
from scanproof.simulation.printer import Printer, add_dust
from scanproof.simulation.sensor import Sensor
from scanproof.simulation.specimens import Edit, Specimen, random_specimen
from scanproof.training import labels as labelling
from scanproof.training.labels import Tile

TILE_PX = 384
_SHRINK = WORKING_DPI / SHEET_DPI


def simulated_tile(rng: Generator) -> Tile:
    specimen = random_specimen(rng, round(TILE_PX / _SHRINK))
    off_sheet = _cut_edge(rng, specimen) if rng.random() < 0.05 else None
    is_written_on = rng.random() < (0.65 if specimen.tick_boxes else 0.3)
    if is_written_on and rng.random() < 0.4:
        _clear_a_field(rng, specimen)
    shape = specimen.printed.shape
    # What alignment leaves over.
    slack_px = pick(rng, [0.15, 0.3, 0.5, 0.9])
    dx, dy = (slack_px * smooth_noise(rng, shape, rng.uniform(50, 250)) for _ in "xy")
    printed = displaced(specimen.printed, dx, dy)
    is_photo = rng.random() < 0.4
    sensor = _random_sensor(rng, is_photo)
    if rng.random() < 0.04:  # a returned file that never was on paper
        sheet, sensor = printed / np.float32(255), Sensor(blur_px=0, noise=0, sharpen=0, black=0)
    else:
        sheet = _handled(rng, Printer.random(rng).print(printed, rng), is_photo)
    if off_sheet is not None:
        sheet = np.where(off_sheet, lighting.desk(rng, shape), sheet)
    light = _light(rng, shape) if is_photo else np.ones(shape, np.float32)
    scan = _captured(rng, sheet, light, sensor)

    labels = labelling.blank_labels(scan.shape)
    edits = [
        Edit(e.before and e.before.scaled(_SHRINK), e.after and e.after.scaled(_SHRINK))
        for e in specimen.edits
    ]
    labelling.label_edits(labels, _working(specimen.original), _working(specimen.printed), edits)
    unedited = _working(displaced(specimen.original, dx, dy))
    labelling.forgive_unseen_edits(labels, unedited, _working(printed), scan, edits)
    words = [(box.scaled(_SHRINK), em_px * _SHRINK) for box, em_px in specimen.words]
    labelling.label_legibility(labels, _working(printed), scan, words, sensor.softness_px * _SHRINK)
    if is_written_on:
        coverage = _pen_marks(rng, specimen)
        darkness = rng.uniform(0.75 if sensor.mode == "threshold" else 0.4, 0.97)
        unmarked, scan = scan, _captured(rng, sheet * (1 - darkness * coverage), light, sensor)
        visible = cv2.dilate(blurred(cv2.subtract(unmarked, scan), 1), np.ones((3, 3))) > 20
        labelling.label_pen(labels, _working(coverage))
        marked = labels[Evidence.PEN]
        marked[(marked == labelling.YES) & ~visible] = labelling.EITHER
    return Tile(_as_supplied(rng, specimen.original), scan, labelling.to_cells(labels))


def _working(image: Array) -> Array:
    return cv2.resize(image, (TILE_PX, TILE_PX), interpolation=cv2.INTER_AREA)


def _cut_edge(rng: Generator, specimen: Specimen) -> Array:
    """End the sheet at a line, with a margin before it. Returns where there is no paper."""
    distance = distance_to_line(rng, specimen.printed.shape)
    margin = distance > -rng.uniform(20, 120)
    specimen.original[margin] = specimen.printed[margin] = 255
    specimen.tick_boxes.clear()
    specimen.words = [word for word in specimen.words if not margin[word[0].window].any()]
    return distance > 0


def _clear_a_field(rng: Generator, specimen: Specimen) -> None:
    """Most handwriting stands on blank paper."""
    field = Rect.sized(0, rng.uniform(-100, 400), len(specimen.printed), rng.uniform(200, 450))
    specimen.original[field.window] = specimen.printed[field.window] = 255
    specimen.tick_boxes = [box for box in specimen.tick_boxes if not box.overlaps(field)]
    specimen.words = [word for word in specimen.words if not word[0].overlaps(field)]


def _random_sensor(rng: Generator, is_photo: bool) -> Sensor:
    sensor = Sensor.camera(rng) if is_photo else Sensor.scanner(rng)
    if rng.random() > 0.12:
        return sensor
    poor = [
        replace(sensor, blur_px=rng.uniform(2, 7)),
        replace(sensor, dpi=(rng.uniform(40, 110),) * 2),
        replace(sensor, shake_px=rng.uniform(5, 18))
        if is_photo
        else replace(sensor, dpi=(204, 98), mode="threshold"),
    ]
    return pick(rng, poor)


def _handled(rng: Generator, sheet: Array, is_photo: bool) -> Array:
    if rng.random() < 0.12:  # the other side shows through
        sheet = sheet * (1 - rng.uniform(0.03, 0.16) * blurred(1 - sheet[::-1], 2))
    if rng.random() < (0.35 if is_photo else 0.1):
        sheet = sheet * lighting.crease(rng, sheet.shape)
    if is_photo and rng.random() < 0.25:
        sheet = lighting.with_glare(sheet, rng, rng.uniform(0.3, 1.15))
    if not is_photo and rng.random() < 0.08:  # dirt on a feeder's glass draws a streak
        x = int(rng.integers(len(sheet)))
        sheet[:, x : x + pick(rng, [1, 1, 2])] *= rng.uniform(0.4, 0.9)
    return add_dust(sheet, rng, pick(rng, [0, 3, 10, 30, 60]))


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
    if chance < 0.07:
        sensor = replace(Sensor.scanner(rng), mode="grey", white=0.92)
        original = sensor.capture(Printer.random(rng).print(original, rng), rng)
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


def _pen_marks(rng: Generator, specimen: Specimen) -> Array:
    shape = specimen.printed.shape
    strokes: pen.Strokes = []
    layers = []
    for box in specimen.tick_boxes:
        if rng.random() < 0.5:
            reach = box.grown(int(box.height * rng.triangular(-0.35, -0.15, 0.45)))
            shapes = [pen.cross, pen.cross, pen.cross, pen.tick, pen.fill, pen.fill, pen.ring]
            strokes += pick(rng, shapes)(rng, reach)
            if rng.random() < 0.12:
                strokes += [stroke for _ in range(4) for stroke in pen.fill(rng, box)]
    for _ in range(rng.integers(1, 5)):
        box = _emptiest(rng, specimen.printed, pick(rng, [1, 12, 30]))
        word = pick(rng, specimen.words)[0] if specimen.words else box
        text = " ".join(typefaces.random_word(rng, typefaces.LATIN) for _ in range(2))
        hand = pick(rng, typefaces.styles(pick(rng, typefaces.HANDWRITING)))
        kind = pick(
            rng,
            ["scrawl", "writing", "writing", "capitals"] * 2 + ["sign", "strike", "digit", "stamp"],
        )
        if kind == "scrawl":
            strokes += pen.cursive(rng, box)
        elif kind == "writing":
            layers.append(
                pen.written(rng, text, typefaces.load(hand, 1.1 * box.height), box, shape)
            )
        elif kind == "capitals":
            strokes += pen.capitals(rng, box._replace(bottom=box.top + int(0.6 * box.height)))
        elif kind == "sign":
            square = Rect.sized(box.left, box.top, box.height * 0.7, box.height * 0.7)
            strokes += pick(rng, [pen.cross, pen.tick, pen.ring, pen.fill])(rng, square)
        elif kind == "strike":
            strokes += pick(rng, [pen.strike, pen.strike, pen.cursive, pen.ring])(
                rng, word.grown(4)
            )
        elif kind == "digit":
            after = Rect.sized(word.right + 4, word.top, word.height * 0.7, word.height)
            strokes += pick(rng, [pen.ring, pen.capitals])(rng, after)
        else:
            font = typefaces.load(typefaces.random_style(rng, "Roboto-*"), rng.uniform(35, 80))
            layers.append(pen.stamp(rng, text[:8].upper(), font, box, shape))
    layers.append(pen.drawn(strokes, shape, pick(rng, [1, 2, 2, 3, 3, 4, 4, 5, 6, 7])))
    pressure = np.clip(0.95 + rng.uniform(0, 0.2) * smooth_noise(rng, shape, 12), 0.3, 1)
    return np.asarray(np.max(layers, axis=0) * pressure, np.float32)


def _emptiest(rng: Generator, page: Grey, tries: int) -> Rect:
    boxes = [
        Rect.sized(*rng.uniform(0, len(page) - 100, 2), *rng.uniform((90, 40), (380, 120)))
        for _ in range(tries)
    ]
    return max(boxes, key=lambda box: page[box.window].mean())
