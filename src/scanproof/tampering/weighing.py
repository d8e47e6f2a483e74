"""One score for a place from all detectors, by a logistic model that was fitted on unseen pages."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from scanproof.networks.weights import calibration_text
from scanproof.tampering.places import Place, Survey
from scanproof.verdicts import Kind

# The names of the measures that each detector contributes.
MEASURES = {
    Kind.EDITED_PIXELS: ("network", "network_extent", "network_unrest", "network_rivals"),
    Kind.JPEG_HISTORY: ("history",),
    Kind.COPY_MOVE: (
        *("clone", "clone_size", "clone_rarity", "clone_residual"),
        *("clone_rivals", "clone_among_repeats"),
    ),
    Kind.ALTERED_TEXT: ("altered_text",),
}


@dataclass(frozen=True)
class Calibration:
    weights: Mapping[str, float]
    bias: float
    suspect_from: float  # score

    def score(self, measured: Mapping[str, float]) -> float:
        logit = self.bias + sum(weight * measured[name] for name, weight in self.weights.items())
        return 0.5 + 0.5 * math.tanh(logit / 2)


@cache
def shipped() -> Calibration:
    return Calibration(**json.loads(calibration_text()))


def measures(place: Place, page: Survey) -> dict[str, float]:
    """Rivals and unrest keep a page on which a detector fires all over from being flagged."""
    rivals = sum(other.network > max(place.network - 2, 0) for other in page.places)
    values = {
        "network": max(place.network, -3),
        "network_extent": math.log1p(place.extent),
        "network_unrest": min(max(page.unrest, -6), 0),
        "network_rivals": math.log(max(rivals, 1)),
        "history": math.asinh(place.history / 20),
        "altered_text": min(max(place.altered_text, -4), 4),
    } | dict.fromkeys(MEASURES[Kind.COPY_MOVE], 0.0)
    if clone := place.clone:
        values |= {
            "clone": 1,
            "clone_size": math.log(min(clone.corners, 30) / 3),
            "clone_rarity": math.log(min(max(clone.rarity, 1), 10)),
            "clone_residual": min(max(clone.residual, 0.8), 3),
            "clone_rivals": math.log(page.clones or 1),
            "clone_among_repeats": clone.is_among_repeats,
        }
    return values
