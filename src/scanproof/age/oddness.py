"""How far each page lies from the others of its document, by its print and by its paper."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scanproof.age.impressions import Impression
from scanproof.age.inks import printings
from scanproof.age.print_shifts import BETWEEN_TYPEFACES, LEAST, PRINT, Shift, print_shift, spread
from scanproof.age.same_letters import repeated_share
from scanproof.pixels import Array

ODD = 1.0  # the distance from which a page is reported
# For each measure: the words for less and for more, and the least difference that may count.
SHEET = (
    ("darker paper", "lighter paper", 0.03),
    ("smoother paper", "grainier paper", 0.35),
    ("fewer pixels", "more pixels", 0.2),
    ("shades of grey", "only black and white", 0.5),
)
_FULL_PAGE, _REPEATED = 400, 0.5  # letters, and the share of them that it has more than once
_DEVIATIONS = 5.0  # of the other pages; nine of them give only a rough idea of their spread
_FEWEST_OTHERS, _MOST_OTHERS = 3, 24
_MOST_REASONS = 3  # about the print


@dataclass(frozen=True)
class Oddness:
    distance: float
    reasons: list[str]  # why it reaches ODD, the paper first
    has_known_letters: bool


def oddness(pages: Sequence[Impression]) -> list[Oddness]:
    printed, results = printings(pages, LEAST), []
    for number, page in enumerate(pages):
        others = _spread_out([n for n in range(len(pages)) if n != number])
        rounding = abs(page.grey_step - float(np.median([pages[n].grey_step for n in others])))
        matched = print_shift(
            printed[number],
            [printed[n] for n in others],
            is_bilevel=bool(page.sheet[-1]),
            rounding=rounding,
        )
        shift = matched or _outright(page, [pages[n] for n in others])
        least = np.hypot([least for *_, least in SHEET], page.sheet_errors)
        sheet = _apart(page.sheet, np.array([pages[n].sheet for n in others]), least)
        reasons = _named(SHEET, sheet, ODD)
        if shift and shift.distance >= ODD:
            # Measures can be odd together where none is alone.
            bar = min(ODD, 0.7 * np.abs(shift.measures).max())
            reasons += _named(PRINT, shift.measures, bar)[:_MOST_REASONS]
        distance = max(float(np.abs(sheet).max()), shift.distance if shift else 0)
        results.append(Oddness(distance, reasons, matched is not None))
    return results


def _spread_out(numbers: list[int]) -> list[int]:
    return numbers[:: (len(numbers) - 1) // _MOST_OTHERS + 1]


def _outright(page: Impression, others: Sequence[Impression]) -> Shift | None:
    """For a page in a typeface of its own. None if it or the others have too little text."""
    typical = [np.median(other.letters, axis=0) for other in others if _is_full(other)]
    if len(typical) < _FEWEST_OTHERS or not _is_full(page) or repeated_share(page) < _REPEATED:
        return None
    apart = _apart(np.median(page.letters, axis=0), np.array(typical), BETWEEN_TYPEFACES)[:-1]
    return Shift(float(np.abs(apart).max()), apart)


def _is_full(page: Impression) -> bool:
    return len(page.letters) >= _FULL_PAGE


def _apart(own: Array, others: Array, least: Array) -> Array:
    """For each measure, in units of what the spread of the other pages allows."""
    middle = np.median(others, axis=0)
    return np.asarray((own - middle) / np.hypot(_DEVIATIONS * spread(others - middle), least))


def _named(measures: Sequence[tuple[str, str, float]], apart: Array, bar: float) -> list[str]:
    """Those that reach the bar, the farthest first."""
    farthest = [n for n in np.argsort(-np.abs(apart)).tolist() if abs(apart[n]) >= bar]
    return [measures[n][1] if apart[n] > 0 else measures[n][0] for n in farthest]
