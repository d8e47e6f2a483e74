"""How far each page lies from the others of its document.

A letter is held only against the same letter in the same size on the other pages, so what a page
says, and how much, does not count.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scanproof.age.impressions import Impression
from scanproof.pixels import Array

ODD = 1.0  # the distance from which a page is reported
# For each measure: the words for less and for more, and the least difference that may count.
PRINT = (
    ("thinner strokes", "thicker strokes", 0.02),
    ("paler ink", "darker ink", 0.025),
    ("smoother edges", "rougher edges", 0.012),
    ("softer edges", "sharper edges", 0.02),
    ("more even ink", "less even ink", 0.006),
)
SHEET = (
    ("darker paper", "lighter paper", 0.03),
    ("smoother paper", "grainier paper", 0.35),
    ("fewer pixels", "more pixels", 0.2),
    ("shades of grey", "only black and white", 0.5),
)
_MISMATCHED = 0.2  # letters in another typeface pass for known ones, the more where few are known
_FEWEST_IN_MARGIN, _MARGIN_DEVIATIONS = 8, 2.0
_FULL_PAGE = 400  # letters
# With no letters in common, the measures are compared outright, and are this uncertain.
_BETWEEN_TYPEFACES = np.array([0.04, 0.025, 0.02, 0.012, 0.012])
_DEVIATIONS = 5.0  # of the other pages; nine of them give only a rough idea of their spread
_SAME_LETTER, _SAME_SIZE = 0.96, 0.1
_MOST_MODELS, _FEWEST_MATCHES, _FEWEST_OTHERS = 200, 30, 3


@dataclass(frozen=True)
class Oddness:
    distance: float
    reasons: list[str]  # the measures that reach ODD, the farthest first
    has_known_letters: bool


def oddness(pages: Sequence[Impression]) -> list[Oddness]:
    printing, errors, is_matched = _print_effects(pages)
    values = np.hstack([printing, [page.sheet for page in pages]])
    errors = np.hstack([errors, np.zeros((len(pages), len(SHEET)))])
    measures, results = (*PRINT, *SHEET), []
    for number, own in enumerate(values):
        others = np.delete(values, number, axis=0)
        middle = _median(others)
        # The lesser of two estimates, so that a second odd page does not hide the first.
        deviations = np.abs(others - middle)
        counts = np.isfinite(others).sum(0)
        spread = np.sqrt(np.nansum(deviations**2, 0) / np.maximum(counts - 1, 1))
        spread = np.hypot(np.minimum(spread, 2.2 * _median(deviations)), errors[number])
        allowed = np.hypot(_DEVIATIONS * spread, [least for *_, least in measures])
        apart = np.nan_to_num((own - middle) / allowed) * (counts >= _FEWEST_OTHERS)
        farthest = np.argsort(-np.abs(apart))
        reasons = [
            measures[n][1] if apart[n] > 0 else measures[n][0]
            for n in farthest
            if abs(apart[n]) >= ODD
        ]
        results.append(
            Oddness(
                float(np.abs(apart).max()),
                reasons,
                bool(is_matched[number] and counts[0] >= _FEWEST_OTHERS),
            )
        )
    return results


def _median(values: Array) -> Array:
    """Down the first axis, of those that are known."""
    return np.asarray(np.nanmedian(np.where(np.isnan(values).all(0), 0, values), axis=0))


def _print_effects(pages: Sequence[Impression]) -> tuple[Array, Array, Array]:
    """[page, measure]: how its letters differ, and the error; and which pages had known letters."""
    models = _common_letters(pages)
    labels = [_nearest(page.looks, page.sizes, *models) for page in pages]
    means = np.full((len(pages), len(models[0]) + 1, len(PRINT)), np.nan)
    for row, page, own in zip(means, pages, labels, strict=True):
        for label in np.unique(own[own >= 0]):
            row[label] = page.glyphs[own == label].mean(0)
    usual = np.where(np.isfinite(means).sum(0) >= 3, _median(means), np.nan)
    typical = np.array([np.median(page.glyphs, axis=0) for page in pages])
    effects, errors = np.full((2, len(pages), len(PRINT)), np.nan)
    is_matched = np.zeros(len(pages), bool)
    for number, (page, own) in enumerate(zip(pages, labels, strict=True)):
        apart = page.glyphs - usual[own]
        margin, apart = (part[np.isfinite(part[:, 0])] for part in (apart[: page.in_margin], apart))
        # A few chance matches among large or bold letters would pass for another printer's.
        if len(apart) >= max(_FEWEST_MATCHES, 0.1 * len(own)):
            is_matched[number] = True
            low, effects[number], high = np.percentile(apart, [25, 50, 75], axis=0)
            errors[number] = (high - low) * np.hypot(
                0.93 / np.sqrt(len(apart)), _MISMATCHED * (1 - len(apart) / len(own))
            )
            if len(margin) >= _FEWEST_IN_MARGIN:
                effects[number] = _borne_out(effects[number], margin)
        elif len(own) >= _FULL_PAGE and len(typical) > _FEWEST_OTHERS:
            effects[number] = np.median(page.glyphs, axis=0) - np.median(typical, axis=0)
            errors[number] = _BETWEEN_TYPEFACES
    return effects, errors, is_matched


def _borne_out(effects: Array, margin: Array) -> Array:
    """Grey or coloured text changes a page's body. Another printer changes its header too."""
    low, middle, high = np.percentile(margin, [25, 50, 75], axis=0)
    slack = _MARGIN_DEVIATIONS * 0.93 * (high - low) / np.sqrt(len(margin))
    return np.asarray(
        np.clip(effects, np.minimum(middle - slack, 0), np.maximum(middle + slack, 0))
    )


def _common_letters(pages: Sequence[Impression]) -> tuple[Array, Array]:
    share = 3000 // len(pages) + 1
    looks = np.vstack([page.looks[:share] for page in pages]).astype(np.float32)
    sizes = np.vstack([page.sizes[:share] for page in pages])
    alike = _likeness(looks, sizes, looks, sizes) > _SAME_LETTER
    chosen: list[int] = []
    counts, is_free = alike.sum(1), np.ones(len(looks), bool)
    for n in np.argsort(-counts, kind="stable").tolist():
        if is_free[n] and len(chosen) < _MOST_MODELS:
            chosen.append(n)
            is_free &= ~alike[n]
    return looks[chosen], sizes[chosen]


def _nearest(looks: Array, sizes: Array, models: Array, model_sizes: Array) -> Array:
    """-1 for a letter that is like none."""
    likeness = _likeness(looks.astype(np.float32), sizes, models, model_sizes)
    return np.where(likeness.max(1) > _SAME_LETTER - 0.03, likeness.argmax(1), -1)


def _likeness(looks: Array, sizes: Array, others: Array, other_sizes: Array) -> Array:
    likeness = looks @ others.T
    for own, other in zip(sizes.T, other_sizes.T, strict=True):
        likeness *= np.abs(own[:, None] - other) <= 1 + _SAME_SIZE * other
    return np.asarray(likeness)
