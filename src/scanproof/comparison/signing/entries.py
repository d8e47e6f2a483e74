"""What a returned page has at the original's places to sign."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.comparison.form_fields import only_adds
from scanproof.comparison.machine_text import is_a_statement
from scanproof.comparison.outcomes import SigningPlace
from scanproof.comparison.wording import entered
from scanproof.difference.differences import Difference
from scanproof.difference.observation import Observation
from scanproof.difference.phrases import PRINT
from scanproof.layout.glyphs import labelled
from scanproof.layout.ink import square
from scanproof.pixels import Rect
from scanproof.recognition.reader import read
from scanproof.recognition.words import SURE, strip_of
from scanproof.verdicts import Kind

_SLACK_PX = 14
_LEAST_INK = 60  # pixels; two small initials have more
_ON_IT = 0.3  # of a stroke
_WRITTEN = Kind.MARK, Kind.FILLED, Kind.OVERWRITTEN


@dataclass(frozen=True)
class Located:
    place: SigningPlace
    box: Rect  # on the overlay, where the text around it was found


def with_entries(
    differences: list[Difference], seen: Observation, places: Sequence[Located]
) -> list[Difference]:
    """A name that is typed on its line is an entry. A statement there is still a change."""
    for own in places:
        area = own.box.grown(_SLACK_PX)
        typed = [
            d
            for d in differences
            if d.kind in PRINT
            and d.box.within(area).area > 0.8 * d.box.area
            and not any(g.height > _SLACK_PX / 2 for g in seen.layout.glyphs_at(d.box))
            and only_adds(d, seen.pair)
        ]
        if not typed:
            continue
        box = Rect.around(part.box for part in typed)
        reading = read(strip_of(seen.pair.scan, box)[1])
        text = reading.spaced_text.strip("_ ")
        if not is_a_statement(text):
            value = text if text and reading.least_chance > SURE else None
            entry = Difference(Kind.FILLED, box, 1.0, entered(own.place.label, value), value=value)
            differences = [*(d for d in differences if d not in typed), entry]
    return differences


def filled(
    differences: list[Difference], seen: Observation, places: Sequence[Located]
) -> list[bool | None]:
    """None where that could not be checked. A stroke counts for the place that has most of it."""
    ink = np.zeros(len(places))
    for mark in (own for own in differences if own.kind in _WRITTEN and places):
        box = mark.box.grown(_SLACK_PX).within(Rect.of(seen.pair.scan))
        new = seen.new_ink(box)
        strokes, _, _ = labelled(cv2.dilate(new.view(np.uint8), square(9)))
        areas = (own.box.grown(0, 4).shifted(-box.left, -box.top).window for own in places)
        sizes = np.bincount(strokes[new], minlength=strokes.max() + 1)
        shares = np.array([np.bincount(strokes[a][new[a]], minlength=len(sizes)) for a in areas])
        is_its = (shares == shares.max(axis=0)) | (shares > _ON_IT * sizes)
        ink += (shares * (is_its & (shares.sum(axis=0) > _ON_IT * sizes))).sum(axis=1)
    doubts = [own.box for own in differences if own.kind in (Kind.UNCHECKED, *PRINT)]
    return [
        True if amount > _LEAST_INK else None if _is_in_doubt(own.box, doubts) else False
        for own, amount in zip(places, ink.tolist(), strict=True)
    ]


def _is_in_doubt(place: Rect, doubts: list[Rect]) -> bool:
    return any(place.within(doubt).area > 0.05 * place.area for doubt in doubts)
