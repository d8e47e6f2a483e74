"""Fitting the weights by which `inspect` joins its detectors, on pages kept out of training."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from scanproof.simulation.fields import pick
from scanproof.simulation.forgeries import Forgery
from scanproof.simulation.saving import Saved, decoded, passed_on, reduced
from scanproof.tampering.places import Place, survey
from scanproof.tampering.weighing import MEASURES, Calibration, measures
from scanproof.training.forgery.examples import traces_of
from scanproof.training.forgery.sources import Sources
from scanproof.training.forgery.unseen import UnseenPages
from scanproof.training.logistic import logistic_weights
from scanproof.verdicts import Kind

SHEETS = 150
FALSE_ALARMS = 0.01  # of genuine pages
_SHRINKAGE = 0.3
_SMALL = 0.3  # the share of pages that is reduced, as by a messenger


@dataclass(frozen=True)
class Surveyed:
    is_edited: bool
    places: list[tuple[Place, dict[str, float], bool]]  # with its measures, and if it is an edit


def page_file(pages: UnseenPages, number: int, seed: int, real: Sources) -> Saved:
    """A quarter are as scanned, a quarter only saved again, and half have one to three edits.

    A third are office scans, and a third are made from the `real` pages if there are any.
    """
    rng, origin = np.random.default_rng([seed, number]), number // 4 % 3
    kinds = [pick(rng, list(Forgery)) for _ in range(number % 2 * pick(rng, [1, 1, 2, 3]))]
    if real.jpegs and origin == 0:
        jpeg = pick(rng, real.jpegs).read_bytes()
    else:
        scan = pages.office_scan(rng) if origin == 1 else pages.capture(number // 2, rng)
        jpeg = real.encoders(rng, 50, 97).encode(scan)
    picture = decoded(jpeg)
    if rng.random() < _SMALL:
        factor = min(rng.uniform(450, 900) / picture.shape[1], 0.9)
        jpeg = real.encoders(rng, 60, 95).encode(reduced(picture, factor, rng, real.encoders))
        picture = decoded(jpeg)
    if number % 4:
        return passed_on(*pages.forged(picture, kinds, rng), rng, real.encoders)
    return Saved(picture, jpeg, np.zeros(picture.shape[:2], np.uint8))


def surveyed(file: Saved) -> Surveyed:
    page = survey(traces_of(file))
    places = [] if page.is_drawn else page.places  # `inspect` leaves such a page unchecked

    def is_edit(place: Place) -> bool:
        return any(file.edited[box.window].any() for box in (place.box, place.twin) if box)

    return Surveyed(bool(file.edited.any()), [(p, measures(p, page), is_edit(p)) for p in places])


def fitted(pages: Sequence[Surveyed], detectors: Collection[Kind] = tuple(MEASURES)) -> Calibration:
    names = [name for detector in detectors for name in MEASURES[detector]]
    rows = [(measured, truth) for page in pages for _, measured, truth in page.places]
    values = np.array([[*(measured[name] for name in names), 1] for measured, _ in rows])
    truths = np.array([truth for _, truth in rows])
    *weights, bias = logistic_weights(values, truths, _SHRINKAGE).round(4).tolist()
    model = Calibration(dict(zip(names, weights, strict=True)), bias, 0)
    strongest = [
        max((model.score(measured) for _, measured, _ in page.places), default=0)
        for page in pages
        if not page.is_edited
    ]
    bar = max(round(float(np.quantile(strongest, 1 - FALSE_ALARMS)), 3), 0.5)
    return Calibration(model.weights, bias, bar)


def write(calibration: Calibration, path: Path) -> Path:
    path.write_text(json.dumps(asdict(calibration), indent=1) + "\n")
    return path
