"""How likely it is that a region holds an edit: logistic models over its witnesses."""

import json
import math
from functools import cache

import numpy as np

from scanproof.difference.reading import Readings
from scanproof.difference.regions import Region
from scanproof.networks.pair_format import probability_of
from scanproof.networks.weights import judge_text
from scanproof.verdicts import Kind

EDIT, SAME = 0.5, 0.4  # probabilities; what lies between them is `unchecked`
SAME_IF_BARELY_LEGIBLE, UNMISTAKABLE = 0.02, 0.9
# The weights hold for a place picked at random. Of the gaps that changed, far more have an edit.
_ODDS_WHERE_SPACING_CHANGED = 100
_NOTABLE_RESIDUAL, _PLAIN_RESIDUAL = 4.5, 8
_GREY = 0.25
_QUIET = -6.0  # a logit; less evidence than this is simply none
_IN_QUESTION = 4.0  # a logit, either way; beyond it the pixels have spoken and nothing is read
_SUREST_READING = 12  # log odds
Features = dict[str, float]
Weights = dict[str, Features]  # by model


def is_an_edit(region: Region, chance: float) -> bool:
    """Scanners drop hairlines and grey type, and printers have their own fonts."""
    is_thin = region.paleness > _GREY or region.kind is Kind.REMOVED
    may_be_dropped = is_thin and not region.is_in_a_photo
    is_frail = region.has_a_stand_in_font or region.is_between_captures or may_be_dropped
    return chance > (UNMISTAKABLE if is_frail else EDIT)


def is_in_question(region: Region, weights: Weights | None = None) -> bool:
    """Between two captures the reader was measured to add nothing."""
    logit = _by_pixels(region, weights or _shipped())
    return abs(logit) < _IN_QUESTION and not region.is_between_captures


def probability(region: Region, read: Readings | None = None) -> float:
    logit = _by_pixels(region, _shipped())
    if read:
        logit = _logit(_shipped()["reading"], reading_features(region, read, _shipped()))
    return float(probability_of(logit))


def pixel_features(region: Region) -> dict[str, Features]:
    """For each model. The residual is also heard alone, since it knows no script.

    So a look-alike that the network never learnt is still found on a clean scan.
    """
    first, *further = np.maximum(region.peaks, _QUIET).tolist()
    lost, gained = np.log(np.clip([region.lost, region.gained], 1, _PLAIN_RESIDUAL)).tolist()
    together = {
        "base": 1,
        "first look": first,
        "second looks": float(np.mean(further)),
        "size": math.log(min(region.cells, 40)),
        "longer than a letter": not region.is_letter_sized,
        "only added": region.kind is Kind.ADDED,
        "dot on the line": region.is_a_dot_on_the_line,
        "lost": lost,
        "gained": gained,
        "lost and gained": min(lost, gained),
        "pale print": region.paleness,
        # Bounded, so that no crowd of edits can vouch for one that is plain to see.
        "unease": math.log1p(min(region.unease, 10)),
        "stand-in font": region.has_a_stand_in_font,
        "photo": region.is_in_a_photo,
    }
    if region.is_between_captures:
        return {"pixels of two captures": together}
    models = {"pixels": together}
    if (replaced := min(lost, gained) - math.log(_NOTABLE_RESIDUAL)) > 0 and not region.rivals:
        models["residual"] = {"base": 1, "replaced as nowhere else": replaced}
    return models


def reading_features(region: Region, read: Readings, weights: Weights) -> Features:
    """The reader passes over dots and styles, so its agreement counts most on a whole letter."""
    is_alike = not read.characters_apart
    odds = math.log1p(np.clip(read.log_odds, 0, _SUREST_READING))
    return {
        "base": 1,
        "pixels": _by_pixels(region, weights),
        "read alike": is_alike,
        "letter read alike": is_alike and read.is_sure and region.kind is Kind.REPLACED,
        "one character differs": odds * (read.characters_apart == 1),
    }


def _by_pixels(region: Region, weights: Weights) -> float:
    models = pixel_features(region).items()
    logit = max(_logit(weights[model], own) for model, own in models if model in weights)
    return logit + math.log(_ODDS_WHERE_SPACING_CHANGED) * region.has_moved_its_neighbours


def _logit(weights: Features, features: Features) -> float:
    return sum(weights[name] * value for name, value in features.items())


@cache
def _shipped() -> Weights:
    weights: Weights = json.loads(judge_text())
    return weights
