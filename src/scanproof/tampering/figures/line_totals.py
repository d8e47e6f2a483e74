"""What most rows of a table agree on: quantity times price, or net plus tax."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from scanproof.tampering.figures.labels import PRICE, QUANTITY, plain
from scanproof.tampering.figures.numbers import Number
from scanproof.tampering.figures.sums import Sum, rounding
from scanproof.tampering.figures.table import Column, Table

_FEWEST_ROWS, _MOSTLY = 2, 0.65  # that hold
_MOST_COLUMNS = 6  # to the left of a result
_SAMPLE = 12  # rows, on which each formula is tried first


class _Formula(NamedTuple):
    shown: str
    value: Callable[..., Decimal]

    @property
    def terms(self) -> int:
        return self.shown.count("{")

    def sum(self, terms: Sequence[Number], result: Number) -> Sum:
        slack = rounding(result)
        if self.shown.startswith("{} × {}") and not any(own.is_rate for own in terms[:2]):
            # A price or an hour is often shown with fewer places than it has.
            a, b = terms[:2]
            slack += sum(abs(x.value) * y.unit / 2 for x, y in ((a, b), (b, a)) if y.unit < 1)
        shown = self.shown.format(*(own.text for own in terms))
        return Sum(result, terms, shown, self.value(*(own.value for own in terms)), slack)


_PRODUCT = _Formula("{} × {}", lambda a, b: a * b)
# Each is tried on each choice of columns, in the order in which they stand.
_FORMULAS = (
    _PRODUCT,
    _Formula("{} + {}", lambda a, b: a + b),
    _Formula("{} − {}", lambda a, b: a - abs(b)),
    _Formula("{} plus {}", lambda a, b: a + a * b / 100),
    _Formula("{} less {}", lambda a, b: a - a * abs(b) / 100),
    _Formula("{} × {}", lambda a, b: a * b / 100),
    _Formula("{} + {} + {}", lambda a, b, c: a + b + c),
    _Formula("{} × {} less {}", lambda a, b, c: a * b - a * b * abs(c) / 100),
    _Formula("{} × {} plus {}", lambda a, b, c: a * b + a * b * c / 100),
    _Formula("{} × {} − {}", lambda a, b, c: a * b - abs(c)),
    _Formula("{} × {} + {}", lambda a, b, c: a * b + c),
    _Formula("{} × {} × {}", lambda a, b, c: a * b * c),
    _Formula("{} × {} / {}", lambda a, b, c: a * b / (c or 1)),
)


def line_totals(table: Table, column: Column) -> Iterator[Sum]:
    rows = {
        result: {table.column_of[own]: own for own in left[-_MOST_COLUMNS - 2 :]}
        for result in filter(table.is_amount, column.numbers)
        if len(left := [own for own in table.numbers[result.row] if own.end <= result.start]) > 1
    }
    uses = Counter(own for row in rows.values() for own in row)
    columns = sorted(dict(uses.most_common(_MOST_COLUMNS)), key=lambda c: c.numbers[0].box[0])

    def sums(formula: _Formula, chosen: Sequence[Column], *, most: int | None = None) -> list[Sum]:
        whole = [(result, row) for result, row in rows.items() if row.keys() >= set(chosen)]
        return [formula.sum([row[own] for own in chosen], result) for result, row in whole[:most]]

    tried = [(own, chosen) for own in _FORMULAS for chosen in combinations(columns, own.terms)]
    tried = [own for own in tried if _is_plain(*own) and _support(sums(*own))] or sorted(
        tried, key=lambda own: not _is_plain(*own)
    )
    if not tried:
        return
    formula, chosen = max(tried, key=lambda own: _support(sums(*own, most=_SAMPLE)))
    checked = [_amended(own, [*rows[own.result].values()]) for own in sums(formula, chosen)]
    holding = sum(own.holds for own in checked)
    is_a_pattern = _support(checked) >= _FEWEST_ROWS and holding >= _MOSTLY * len(checked)
    if is_a_pattern or (_is_plain(formula, chosen) and holding >= len(checked) - 1):
        yield from checked
    else:
        yield from (own for own in checked if _support([own]))


def _is_plain(formula: _Formula, columns: Sequence[Column]) -> bool:
    """By their heads, they are a quantity and its price."""
    if formula is not _PRODUCT:
        return False
    return any(
        QUANTITY.fullmatch(plain(count.head))
        and PRICE.fullmatch(plain(price.head))
        and price.numbers[0].is_money
        for count, price in (columns, columns[::-1])
    )


def _amended(plainly: Sum, row: list[Number]) -> Sum:
    """A row may have a discount or a tax that the others lack."""
    if plainly.holds:
        return plainly
    ways = (
        formula.sum(terms, plainly.result)
        for formula in _FORMULAS
        for terms in combinations(row, formula.terms)
        if set(terms) > set(plainly.terms)
    )
    return next((own for own in ways if own.holds), plainly)


def _support(sums: list[Sum]) -> int:
    """A row of noughts would fit anything."""
    return sum(own.holds and abs(own.result.value) > 10 * own.slack for own in sums)
