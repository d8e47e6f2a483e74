"""Fits the judge's weights on whole pages whose originals were edited by program."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scanproof.difference import coverage, judge
from scanproof.difference.observation import Observation
from scanproof.difference.reading import Readings, readings
from scanproof.difference.regions import Region, regions
from scanproof.networks.pair_format import Evidence
from scanproof.training.logistic import logistic_weights
from scanproof.training.pair.edited_pages import EDITS_A_PAGE, edited_page
from scanproof.training.pair.material import Zone
from scanproof.workers import Workers

_MOST_FLAWS_A_PAGE = 25  # or the few worst scans would have all the say


class Example(NamedTuple):
    region: Region
    read: Readings | None
    is_an_edit: bool


def fit_judge(folder: Path, pages: int, seed: int) -> str:
    """The text of judge.json, for the networks that are installed."""
    with Workers() as workers:
        surveys = [workers.submit(examples_on_a_page, folder, seed, n) for n in range(pages)]
        examples = [example for survey in surveys for example in survey.result()]
    return json.dumps(fitted(examples), indent=2) + "\n"


def fitted(examples: list[Example]) -> judge.Weights:
    """The pixels' models first, since the reader's builds on their answer."""
    weights = _models(
        (model, features, is_an_edit)
        for region, _, is_an_edit in examples
        for model, features in judge.pixel_features(region).items()
    )
    return weights | _models(
        ("reading", judge.reading_features(region, read, weights), is_an_edit)
        for region, read, is_an_edit in examples
        if read and judge.is_in_question(region, weights)
    )


def examples_on_a_page(folder: Path, seed: int, number: int) -> list[Example]:
    """Pen and illegible print are left out, since the judge does not decide on them."""
    pair, zones, edits = edited_page(np.random.default_rng([seed, number]), folder)
    seen = Observation(pair)
    illegible = [part.box for part in coverage.illegible(seen)]
    found = [
        region
        for region in regions(seen)
        if not (zones[region.box.window] & ~np.uint8(Zone.STAND_IN)).any()
        and seen.at(Evidence.PEN, region.box).max() < 0
        and not any(map(region.box.overlaps, illegible))
    ]
    at_edits = [[region for region in found if region.box.grown(4).overlaps(e)] for e in edits]
    flaws = [r for r in found if not any(r.box.grown(16).overlaps(edit) for edit in edits)]
    strongest = [own[0] for own in at_edits if own][:EDITS_A_PAGE]
    return [
        Example(region, readings(pair, region.box), region in strongest)
        for region in (*strongest, *flaws[:_MOST_FLAWS_A_PAGE])
    ]


def _models(rows: Iterable[tuple[str, judge.Features, bool]]) -> judge.Weights:
    by_model: dict[str, list[tuple[judge.Features, bool]]] = defaultdict(list)
    for model, features, is_an_edit in rows:
        by_model[model].append((features, is_an_edit))
    models = {}
    for model, own in by_model.items():
        values = np.array([list(features.values()) for features, _ in own], float)
        weights = logistic_weights(values, np.array([truth for _, truth in own]), shrinkage=1)
        models[model] = dict(zip(own[0][0], weights.round(3).tolist(), strict=True))
    return models
