"""Fits the judge's weights on whole pages whose originals were edited by program."""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium
from numpy.random import Generator

from scanproof.difference import judge
from scanproof.difference.observation import Observation
from scanproof.difference.regions import Region, regions
from scanproof.layout.ink import resized
from scanproof.networks.pair_format import Evidence
from scanproof.pixels import WORKING_DPI, Grey, Rect
from scanproof.registration.overlay import superposed
from scanproof.simulation import SHEET_DPI, captures
from scanproof.simulation.edits import Retoucher
from scanproof.simulation.fields import pick
from scanproof.simulation.printer import Printer
from scanproof.simulation.retyping import WRITINGS, retyped
from scanproof.simulation.sensor import Sensor
from scanproof.simulation.specimens import random_specimen
from scanproof.training.logistic import logistic_weights
from scanproof.training.pair import material
from scanproof.training.pair.material import Source, Zone
from scanproof.workers import Workers

_EDITS_A_PAGE = 10
_APART_PX, _SPECIMEN_PX = 100, 1200
Example = tuple[Region, bool]  # and whether it holds an edit


def fit_judge(folder: Path, pages: int, seed: int) -> str:
    """The text of judge.json, for the networks that are installed."""
    with Workers() as workers:
        surveys = [workers.submit(examples_on_a_page, folder, seed, n) for n in range(pages)]
        examples = [example for survey in surveys for example in survey.result()]
    return json.dumps(fitted(examples), indent=2) + "\n"


def fitted(examples: list[Example]) -> dict[str, judge.Features]:
    rows: dict[str, list[tuple[judge.Features, bool]]] = defaultdict(list)
    for region, is_edit in examples:
        for model, features in judge.features(region).items():
            rows[model].append((features, is_edit))
    models = {}
    for model, own in rows.items():
        values = np.array([list(features.values()) for features, _ in own], float)
        weights = logistic_weights(values, np.array([is_edit for _, is_edit in own]), shrinkage=1)
        models[model] = dict(zip(own[0][0], weights.round(3).tolist(), strict=True))
    return models


def examples_on_a_page(folder: Path, seed: int, number: int) -> list[Example]:
    rng = np.random.default_rng([seed, number])
    source = pick(rng, [Source.CAPTURED, Source.AVERAGED, Source.RENDERED, None, None, None])
    (original, scan, zones), edits = _edited_pair(rng, folder, source)
    pair = superposed(original, scan, zones & Zone.STAND_IN > 0)
    pair = replace(pair, is_flat=source is not Source.CAPTURED)
    seen = Observation(pair)
    found = [
        region
        for region in regions(seen)
        if not (zones[region.box.window] & ~np.uint8(Zone.STAND_IN)).any()
        and seen.at(Evidence.PEN, region.box).max() < 0
    ]
    at_edits = [[region for region in found if region.box.grown(4).overlaps(e)] for e in edits]
    others = [r for r in found if not any(r.box.grown(16).overlaps(edit) for edit in edits)]
    strongest = [own[0] for own in at_edits if own][:_EDITS_A_PAGE]
    return [(region, region in strongest) for region in (*strongest, *others)]


def _edited_pair(
    rng: Generator, folder: Path, source: Source | None
) -> tuple[list[Grey], list[Rect]]:
    """Original, capture and zones. Without real material it is a made-up page."""
    images = material.sample(folder, source, rng) if source else []
    if images and source is not Source.RENDERED:
        original, edits = _with_edits(rng, images[0])
        return [original, *images[1:]], edits
    if not images and rng.random() < 0.5:
        return _specimen_pair(rng)
    if not images:
        pdf = retyped(rng, pick(rng, list(WRITINGS)), 500).original
        drawn = pdfium.PdfDocument(pdf)[0].render(WORKING_DPI / 72, grayscale=True).to_numpy()
        images = [drawn.copy(), *captures.rasterised(pdf), np.zeros_like(drawn)]
    original, (page, edits) = images[0], _with_edits(rng, images[1])
    if rng.random() < 0.4:  # some lines are set in grey or in colour
        top, grey = rng.uniform(0.05, 0.4), rng.uniform(40, 140)
        for image in (original, page):
            rows = image[round(top * len(image)) : round((top + 0.08) * len(image))]
            rows[:] = grey + rows * (1 - grey / 255)
    scan = _scanned(rng, page, original)
    return [original, scan, images[2]], [box.scaled(len(scan) / len(page)) for box in edits]


def _specimen_pair(rng: Generator) -> tuple[list[Grey], list[Rect]]:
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
    return [original, _scanned(rng, specimen.printed, original), zones], edits


def _scanned(rng: Generator, page: Grey, original: Grey) -> Grey:
    scan = Sensor.scanner(rng).capture(captures.printed(page, rng, Printer.random(rng)), rng)
    scan = cv2.resize(scan, original.shape[::-1], interpolation=cv2.INTER_AREA)
    return cv2.convertScaleAbs(scan, alpha=255 / np.percentile(scan, 75))


def _with_edits(rng: Generator, original: Grey) -> tuple[Grey, list[Rect]]:
    retoucher, edited = Retoucher(original), original.copy()
    boxes: list[Rect] = []
    for glyph in (retoucher.glyphs[index] for index in rng.permutation(len(retoucher.glyphs))):
        if len(boxes) < _EDITS_A_PAGE and not any(map(glyph.grown(_APART_PX, 30).overlaps, boxes)):
            kind = pick(rng, ["replace", "replace", "replace", "remove", "add"])
            edit = retoucher.edit(edited, glyph, "remove" if glyph.height < 8 else kind, rng)
            boxes += [edit.box] if edit else []
    return edited, boxes
