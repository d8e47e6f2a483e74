"""How far a page's print has shifted from that of the other pages.

An author changes some lines of a page, by colour or by type, and another printer changes them all.
So the shift of the page's commonest ink counts only if no other lines show that it is the author's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scanproof.age.inks import Ink, Printing
from scanproof.pixels import Array

# For each measure of a letter: the words for less and for more, and a difference that just shows.
PRINT = (
    ("thinner strokes", "thicker strokes", 0.025),
    ("paler ink", "darker ink", 0.02),
    ("lighter letters", "heavier letters", 0.02),
    ("smoother edges", "rougher edges", 0.02),
    ("softer edges", "sharper edges", 0.012),
    ("cleaner outlines", "more ragged outlines", 0.04),
    ("straighter outlines", "wavier outlines", 0.02),
)
LEAST = np.array([*(least for *_, least in PRINT), 0.03])  # the last measure is a letter's size
# The ways in which pages of one simulated printer and scanner differ most, by toner, scale and
# blur: principal components, each one deviation long. In grey, and in black and white.
_DRIFTS = 0.01 * np.array(
    [
        [
            [0.4, 0.8, 1.0, -0.4, -0.5, -1.3, -0.5, 0.7],
            [0.1, 0.6, 0.6, 0.1, 0.0, 0.5, 0.3, -0.4],
            [0.4, -0.1, -0.2, -0.1, -0.1, -0.3, 0.3, -0.4],
        ],
        [
            [0.6, 0.0, 0.6, -0.6, 0.0, -1.0, -0.8, 0.6],
            [0.0, 0.0, 0.0, 0.1, 0.0, 0.5, -0.5, 0.4],
            [0.5, 0.0, 0.3, -0.1, 0.0, 0.3, 0.3, 0.0],
        ],
    ]
)
# How many deviations a page may lie off: of that drift, of the other pages, and of its own error.
_DRIFT_DEVIATIONS, _PAGE_DEVIATIONS, _ERROR_DEVIATIONS = 2.4, 4.0, 4.0
_MISMATCHED = 1.6  # letters in another type pass for known ones, the more where few are known
# Two typefaces from one printer differ by up to this much, and fit each other as badly as this.
BETWEEN_TYPEFACES, _OTHER_TYPEFACE = np.array([0.5, 0.28, 0.42, 0.21, 0.14, 0.63, 0.42, 1]), 0.016
_ROUNDING = 64  # storing a page in 16 greys moves a measure by up to four times its LEAST
_FEWEST_LETTERS, _FEWEST_OTHERS = 20, 2
_SAME_LINE = 0.5  # the share of two lines' letters that both have


class Shift(NamedTuple):
    distance: float  # 1 is as far as a page of the same printer goes
    measures: Array  # those of PRINT, each on its own, in the same unit


class _Difference(NamedTuple):
    values: Array  # [measure]
    errors: Array


def print_shift(
    page: Printing, others: Sequence[Printing], *, is_bilevel: bool, rounding: float
) -> Shift | None:
    """None if it has too few letters in common with them, or another typeface.

    `rounding` is how much its step between grey levels differs from theirs.
    """
    others = [other for other in others if other.inks]
    if not page.inks or len(page.inks[0].letters) < _FEWEST_LETTERS or len(others) < _FEWEST_OTHERS:
        return None
    # Noise keeps the other pages from fitting each other exactly, too.
    misfit = max(page.misfit - float(np.median([other.misfit for other in others])), 0)
    if (strangeness := misfit / _OTHER_TYPEFACE) >= 1:
        return None
    usual, deviations = _usual_ink(others)
    main = page.inks[0]
    shift, allowed = main.effects - usual, _allowed(main, deviations, _DRIFTS[int(is_bilevel)])
    allowed += np.diag(strangeness**2 * BETWEEN_TYPEFACES) ** 2
    allowed += np.diag(_ROUNDING * rounding * LEAST) ** 2
    measures = shift / np.sqrt(np.diag(allowed))
    # Mahalanobis's distance, given the size of the letters, which an author may choose.
    distance = float(np.sqrt(max(shift @ np.linalg.solve(allowed, shift) - measures[-1] ** 2, 0)))
    if distance >= 1:
        tolerance = np.hypot(_PAGE_DEVIATIONS * spread(deviations), 0.7 * LEAST)
        distance = min([distance, *_alibis(page, others, usual, _Test(shift, tolerance))])
    return Shift(distance, measures[:-1])


def _usual_ink(pages: Sequence[Printing]) -> tuple[Array, Array]:
    """Its effects, and [page, measure] how each page's differ, damped where they are unsure."""
    mains = np.array([page.inks[0].effects for page in pages])
    sizes = np.sqrt([len(page.inks[0].letters) for page in pages])
    central = mains[(np.linalg.norm((mains[:, None] - mains) / LEAST, axis=2) @ sizes).argmin()]

    def gap(ink: Ink) -> float:
        return float(np.linalg.norm((np.abs(ink.effects - central) + 2 * ink.errors) / LEAST))

    inks = [min(page.inks, key=gap) for page in pages]
    effects = np.array([ink.effects for ink in inks])
    sureness = 1 / (np.square([ink.errors for ink in inks]) + np.square(LEAST / 4))
    weights = sureness / (1 + np.square((effects - np.median(effects, axis=0)) / LEAST)) ** 2
    usual = np.average(effects, axis=0, weights=weights)
    return usual, (effects - usual) * np.sqrt(sureness / sureness.max(0))


def spread(deviations: Array) -> Array:
    """The lesser of two estimates, so that a second odd page does not hide the first."""
    plain = np.sqrt(np.square(deviations).sum(0) / (len(deviations) - 1))
    return np.asarray(np.minimum(plain, 2.2 * np.median(np.abs(deviations), axis=0)))


def _allowed(ink: Ink, deviations: Array, drifts: Array) -> Array:
    """[measure, measure]: a covariance that reaches as far as an honest page may lie."""
    count, reach = len(deviations), spread(deviations)
    inliers = deviations.clip(-2 * reach, 2 * reach)
    # So few pages miss some ways in which pages differ, hence the diagonal.
    between_pages = inliers.T @ inliers / (count - 1) + 0.1 * np.diag(reach**2)
    of_type = 1 / len(np.unique(ink.letters)) + (_MISMATCHED * (1 - ink.known)) ** 2
    return np.asarray(
        _PAGE_DEVIATIONS**2 * between_pages
        + (_DRIFT_DEVIATIONS * (1 + 1 / count)) ** 2 * drifts.T @ drifts
        + of_type * ink.scatter
        + np.diag((_ERROR_DEVIATIONS * ink.errors) ** 2 + (LEAST / 2) ** 2)
    )


class _Test(NamedTuple):
    """Whether a difference between two inks is none, or is the page's shift."""

    shift: Array
    tolerance: Array  # between pages of one printer

    def share(self, found: _Difference) -> tuple[float, float]:
        """The least and the most of the shift that it can show."""
        errors = np.hypot(found.errors, LEAST / 10)
        weights = self.shift / (errors**2 + (self.tolerance / 4) ** 2)
        weights[-1] = 0  # a scanner's scale, which is the same for every ink
        weights /= weights @ self.shift + 1e-12
        share, slack = weights @ found.values, 2.5 * np.linalg.norm(weights * errors)
        return float(share - slack), float(share + slack)

    def distance(self, found: _Difference, most_share: float) -> float:
        """Under 1 if it is as good as none, and surely less than that share of the shift."""
        if self.share(found)[1] >= most_share:
            return np.inf
        return float(np.abs(found.values / np.hypot(self.tolerance, 3 * found.errors)).max())


def _alibis(page: Printing, others: Sequence[Printing], usual: Array, test: _Test) -> list[float]:
    """The distances of those lines that speak against the shift."""
    alibis = []
    # A running header is the same text in the same type and colour, so it has the last word.
    if running := _running_lines_apart(page, others):
        alibis.append(test.distance(running, 1))
        if test.share(running)[0] > 0.4:
            return alibis
    # Thin bold type is much like thick regular type, so other lines must be nearer to none.
    main, *lesser = page.inks
    alibis += [test.distance(_Difference(ink.effects - usual, ink.errors), 0.5) for ink in lesser]
    # The page's own ink may be a lesser one of most other pages, as black is among blue lines.
    elsewhere = sorted(
        min([np.inf, *(test.distance(_apart(main, [ink]), 0.6) for ink in other.inks[1:])])
        for other in others
    )
    return [*alibis, elsewhere[max((len(elsewhere) - 1) // 2, 1)]]


def _running_lines_apart(page: Printing, others: Sequence[Printing]) -> _Difference | None:
    """How its header and footer differ from the same lines on other pages, if it has any."""
    lines = [(line, set(line.letters.tolist())) for other in others for line in other.outer_lines]
    found = []
    for own in page.outer_lines:
        ours = set(own.letters.tolist())
        same = [line for line, its in lines if len(ours & its) >= _SAME_LINE * len(ours | its)]
        found += [_apart(own, same)] if same else []
    if not found:
        return None
    weights = 1 / (np.square([own.errors for own in found]) + 1e-6)
    values = np.average([own.values for own in found], axis=0, weights=weights)
    return _Difference(values, weights.sum(0) ** -0.5)


def _apart(ink: Ink, others: Sequence[Ink]) -> _Difference:
    variance = np.square([other.errors for other in others]).mean(0) / len(others)
    middle = np.median([other.effects for other in others], axis=0)
    return _Difference(ink.effects - middle, np.sqrt(variance + ink.errors**2))
