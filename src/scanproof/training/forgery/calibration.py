"""Fitting the weights by which `inspect` joins its detectors, on pages that no network has seen."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from scanproof.simulation.fields import pick
from scanproof.simulation.forgeries import Forgery
from scanproof.simulation.saving import Jpeg, as_delivered, passed_on, saved
from scanproof.tampering.places import Place, survey
from scanproof.tampering.weighing import MEASURES, Calibration, measures
from scanproof.training.forgery.examples import traces_of
from scanproof.training.forgery.unseen import UnseenPages
from scanproof.training.logistic import logistic_weights
from scanproof.verdicts import Kind

SHEETS = 150
FALSE_ALARMS = 0.01  # of genuine pages
_SHRINKAGE = 0.3


@dataclass(frozen=True)
class Surveyed:
    is_edited: bool
    places: list[tuple[Place, dict[str, float], bool]]  # with its measures, and if it is an edit


def surveyed(pages: UnseenPages, number: int, seed: int) -> Surveyed:
    """A quarter are as scanned, a quarter only saved again, and half have one to three edits."""
    rng = np.random.default_rng([seed, number])
    kinds = [pick(rng, list(Forgery)) for _ in range(number % 2 * pick(rng, [1, 1, 2, 3]))]
    capture = pages.capture(number // 2, rng)
    if number % 4:
        file = passed_on(*pages.forged(as_delivered(capture, rng), kinds, rng), rng)
    else:
        file = saved(*pages.forged(capture, [], rng), [Jpeg.random(rng, 50, 95)])
    page = survey(traces_of(file))

    def is_edit(place: Place) -> bool:
        return any(file.edited[box.window].any() for box in (place.box, place.twin) if box)

    return Surveyed(
        bool(file.edited.any()), [(p, measures(p, page), is_edit(p)) for p in page.places]
    )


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
