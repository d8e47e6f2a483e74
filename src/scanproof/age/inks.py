"""How each page's letters differ from the same letters on the other pages.

A measure of a letter is what that letter usually gives, plus what its line adds. Lines that add the
same are in one ink: black, a grey, a colour, or a bolder type.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scanproof.age.impressions import Impression
from scanproof.age.same_letters import letter_numbers, turned_alike
from scanproof.age.typefaces import misfits
from scanproof.pixels import Array

_FEWEST_IN_LINE, _FEWEST_IN_OUTER_LINE, _FEWEST_IN_INK = 3, 6, 12
_ROUNDS = 4
_ONE_INK = 3.0  # standard errors between two lines
_ERROR_OF_MEDIAN = 1.25  # times that of a mean
_DEVIATION = 1.48  # times the median distance from the middle


class Ink(NamedTuple):
    effects: Array  # [measure]
    errors: Array  # [measure]
    scatter: Array  # [measure, measure]: the covariance of its letters
    letters: Array  # the number of each
    known: float  # the share of its lines' letters that occur on other pages


class Printing(NamedTuple):
    inks: list[Ink]  # the commonest first; none if too few letters occur on other pages
    outer_lines: list[Ink]
    misfit: float  # of its typeface


class _Known(NamedTuple):
    """The letters of a page that occur on other pages."""

    apart: Array  # [letter, measure]: less what that letter usually gives
    numbers: Array
    lines: Array
    is_outer: Array
    shares: Array  # of the letters of its line, being known


def printings(pages: Sequence[Impression], least: Array) -> list[Printing]:
    """Lines that differ by less than `least` are in one ink."""
    pages = turned_alike(pages)
    numbers = letter_numbers(pages)
    pages_with = np.bincount(np.hstack([np.unique(own + 1) for own in numbers]))
    # Two pages that were swapped in together must not be each other's only yardstick.
    known = [(own >= 0) & (pages_with[own + 1] >= min(3, (len(pages) + 1) // 2)) for own in numbers]
    counts, is_known = [own.sum() for own in known], np.hstack(known)
    if not is_known.any():
        return [Printing([], [], 1) for _ in pages]
    lines = np.hstack([page.lines + np.int64(n << 32) for n, page in enumerate(pages)])
    lines = _renumbered(lines)
    shares = (np.bincount(lines, is_known) / np.bincount(lines))[lines][is_known]
    values = np.vstack([page.letters for page in pages])[is_known]
    is_outer = np.hstack([page.is_outer for page in pages])[is_known]
    letters, lines = _renumbered(np.hstack(numbers)[is_known]), _renumbered(lines[is_known])
    columns = _without_letters(values, letters, lines), letters, lines, is_outer, shares
    by_page = zip(*(np.split(own, np.cumsum(counts)[:-1]) for own in columns), strict=True)
    strange = misfits([page.looks for page in pages], numbers)
    return [
        Printing(*_inks(_Known(*own), least), misfit)
        for own, misfit in zip(by_page, strange, strict=True)
    ]


def _renumbered(groups: Array) -> Array:
    return np.unique(groups, return_inverse=True)[1]


def _medians(values: Array, groups: Array) -> Array:
    """[group, measure]. The groups are numbered from 0 without a gap."""
    counts = np.bincount(groups)
    starts = counts.cumsum() - counts
    offsets = (np.ptp(values) + 1) * np.arange(len(counts), dtype=float)[:, None]
    ordered = np.sort(values + offsets[groups], axis=0)  # the offsets keep groups apart
    middles = ordered[starts + counts // 2] + ordered[starts + (counts - 1) // 2]
    return np.asarray(middles / 2 - offsets)


def _without_letters(values: Array, letters: Array, lines: Array) -> Array:
    """Less what each letter usually gives, by Tukey's median polish."""
    apart = values - _medians(values, letters)[letters]
    for _ in range(_ROUNDS):
        apart -= _medians(apart - _medians(apart, lines)[lines], letters)[letters]
    return np.asarray(apart)


def _inks(known: _Known, least: Array) -> tuple[list[Ink], list[Ink]]:
    """With those of its outer lines."""
    if len(known.apart) < _FEWEST_IN_INK:
        return [], []
    lines = _renumbered(known.lines)
    effects, counts = _medians(known.apart, lines), np.bincount(lines)
    in_long_lines = counts[lines] >= min(int(counts.max()), 5)  # a short one fits itself too well
    noise = _DEVIATION * np.median(np.abs(known.apart - effects[lines])[in_long_lines], axis=0)
    allowed = np.hypot(_ONE_INK * _ERROR_OF_MEDIAN * noise / np.sqrt(counts)[:, None], least)
    alike = (np.abs(effects[:, None] - effects) < allowed).all(2)
    inks, left = [], counts * (counts >= _FEWEST_IN_LINE)
    while (support := alike @ left * (left > 0)).max() >= _FEWEST_IN_INK:
        members = alike[support.argmax()] & (left > 0)
        inks.append(_ink(known, members[lines]))
        left[members] = 0
    outer = np.flatnonzero(np.bincount(lines, known.is_outer) >= _FEWEST_IN_OUTER_LINE)
    return inks, [_ink(known, lines == line) for line in outer]


def _ink(known: _Known, chosen: Array) -> Ink:
    own = known.apart[chosen]
    low, middle, high = np.percentile(own, [25, 50, 75], axis=0)
    errors = _ERROR_OF_MEDIAN * _DEVIATION * (high - low) / 2 / np.sqrt(len(own))
    scatter = np.cov(own.clip(2 * low - high, 2 * high - low).T)
    return Ink(middle, errors, scatter, known.numbers[chosen], float(known.shares[chosen].mean()))
