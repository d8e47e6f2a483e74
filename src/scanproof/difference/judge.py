"""How likely it is that a region holds an edit: logistic models over its witnesses."""

import json
import math
from functools import cache

import numpy as np

from scanproof.difference.regions import Region
from scanproof.networks.pair_format import probability_of
from scanproof.networks.weights import judge_text
from scanproof.verdicts import Kind

EDIT, SAME = 0.4, 0.3  # probabilities; what lies between them is `unchecked`
SAME_IF_BARELY_LEGIBLE, UNMISTAKABLE = 0.02, 0.9
# The weights hold for a place picked at random. Of the gaps that changed, far more have an edit.
_ODDS_WHERE_SPACING_CHANGED = 100
_NOTABLE_RESIDUAL, _PLAIN_RESIDUAL = 4.5, 8
_GREY = 0.25
_QUIET = -6.0  # a logit; less evidence than this is simply none
Features = dict[str, float]


def is_an_edit(region: Region, chance: float) -> bool:
    """Scanners break up grey type and printers have their own fonts, so more is in doubt there."""
    is_frail = region.has_a_stand_in_font or (region.paleness > _GREY and not region.is_in_a_photo)
    return chance > (UNMISTAKABLE if is_frail else EDIT)


def probability(region: Region) -> float:
    logit = max(
        sum(_weights()[model][name] * value for name, value in own.items())
        for model, own in features(region).items()
    )
    logit += math.log(_ODDS_WHERE_SPACING_CHANGED) * region.has_moved_its_neighbours
    return float(probability_of(logit))


def features(region: Region) -> dict[str, Features]:
    """For each model. The residual is also heard alone, since it knows no script.

    So a look-alike that the network never learnt is still found on a clean scan.
    """
    first, *further = np.maximum(region.peaks, _QUIET).tolist()
    lost, gained = np.log(np.clip([region.lost, region.gained], 1, _PLAIN_RESIDUAL)).tolist()
    twins = _QUIET if region.twins is None else region.twins
    together = {
        "base": 1,
        "first look": first,
        "second looks": float(np.mean(further)),
        "size": math.log(min(region.cells, 40)),
        "only added": region.kind is Kind.ADDED,
        "dot on the line": region.is_a_dot_on_the_line,
        "lost": lost,
        "pale print": region.paleness,
        # Both are bounded, so that no crowd of edits can vouch for one that is plain to see.
        "twins": float(np.clip(twins, _QUIET, 2)) - _QUIET,
        "unease": math.log1p(min(region.unease, 10)),
        "stand-in font": region.has_a_stand_in_font,
        "photo": region.is_in_a_photo,
    }
    models = {"all witnesses": together}
    if (replaced := min(lost, gained) - math.log(_NOTABLE_RESIDUAL)) > 0 and not region.rivals:
        models["residual"] = {"base": 1, "replaced as nowhere else": replaced}
    return models


@cache
def _weights() -> dict[str, Features]:
    weights: dict[str, Features] = json.loads(judge_text())
    return weights
