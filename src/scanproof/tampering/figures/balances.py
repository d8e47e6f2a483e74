"""A statement's balances: each is the one before, with the payments between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from scanproof.tampering.figures.labels import BALANCES, TOTALS, Role
from scanproof.tampering.figures.numbers import Number
from scanproof.tampering.figures.sums import Sum, added
from scanproof.tampering.figures.table import Column, Table

_FEWEST_STEPS, _MOSTLY = 3, 0.6  # that hold, before a column is taken for a balance
_MOST_UNSIGNED = 10  # payments between two balances, of which each may be in or out
_MOST_COLUMNS = 4


@dataclass(frozen=True)
class _Step:
    before: Number
    payments: list[Number]
    after: Number

    def sum(self, signs: Sequence[int]) -> Sum:
        terms = [(1, self.before), *zip(signs, self.payments, strict=True)]
        return added(self.after, terms, is_rounded=False)


def running_balances(table: Table, column: Column) -> list[Sum]:
    """The newest entry may stand last or first. Nothing, if the column is no balance."""
    balances = [number for number in column.numbers if table.is_amount(number)]
    if len(balances) <= _FEWEST_STEPS:
        return []
    ways = (
        _checked(table, [*_steps(table, balances, is_reversed)]) for is_reversed in (False, True)
    )
    sums = max(ways, key=lambda sums: sum(own.holds for own in sums))
    holding = sum(own.holds and len(own.terms) > 1 for own in sums)
    return sums if holding >= max(_FEWEST_STEPS, _MOSTLY * len(sums)) else []


def opening_to_closing(table: Table) -> Iterator[Sum]:
    """For a statement with no running balance. Each column is all in, or all out."""
    labelled = [
        own[-1]
        for row in table.rows
        if (own := table.amounts(row)) and table.role(own[-1]) in BALANCES
    ]
    for before, after in pairwise(labelled):
        if table.role(before) is Role.CLOSING or table.role(after) is Role.OPENING:
            continue
        rows = table.rows[before.row.number + 1 : after.row.number]
        payments = [own[-1] for row in rows if (own := _payments(table, table.amounts(row)))]
        if not payments:  # a summary, which gives the sums in and out
            payments = [
                n for r in rows for n in table.amounts(r) if table.role(n) is Role.MOVEMENTS
            ]
        groups = [own if table.role(own) else table.column_of[own] for own in payments]
        kinds = list(dict.fromkeys(groups))
        if len(kinds) > _MOST_COLUMNS or not (payments or table.role(before) is Role.CARRIED):
            continue
        # A balance that stands among the debits or the credits takes its sign from there.
        sums = [
            added(
                after,
                [
                    (own, before),
                    *((signs[kinds.index(g)], p) for g, p in zip(groups, payments, strict=True)),
                ],
                is_rounded=False,
            )
            for own, *signs in product((1, -1), repeat=len(kinds) + 1)
        ]
        best = min(sums, key=lambda own: abs(own.expected - after.value))
        if best.holds or len(kinds) != 1 or any(own.is_signed for own in payments):
            yield best


def _steps(table: Table, balances: list[Number], is_reversed: bool) -> Iterator[_Step]:
    for upper, lower in pairwise(balances):
        first = upper.row.number + (not is_reversed)
        rows = table.rows[first : first + lower.row.number - upper.row.number]
        own = (
            _payments(table, [n for n in table.amounts(r) if n.box[2] < lower.box[0]]) for r in rows
        )
        payments = [nearest[-1] for nearest in own if nearest]
        before, after = (lower, upper) if is_reversed else (upper, lower)
        # Otherwise another account begins, or a payment could not be read.
        is_restated = table.role(after) in (Role.CARRIED, Role.CLOSING)
        if (
            table.role(after) is not Role.OPENING
            and table.role(before) is not Role.CLOSING
            and (payments or is_restated)
        ):
            yield _Step(before, payments, after)


def _payments(table: Table, amounts: list[Number]) -> list[Number]:
    return [own for own in amounts if table.role(own) not in TOTALS | BALANCES]


def _checked(table: Table, steps: list[_Step]) -> list[Sum]:
    """Whether a column is paid in or out is learnt from the steps that hold."""
    votes = Counter(
        (table.column_of[step.payments[0]], sign)
        for step in steps
        for sign in (1, -1)
        if len(step.payments) == 1 and step.sum([sign]).holds
    )
    payments = [own for step in steps for own in step.payments]
    shows_direction = any(own.is_signed for own in payments) or len({c for c, _ in votes}) > 1

    def signs_of(payment: Number) -> tuple[int, ...]:
        column = table.column_of[payment]
        likelier = 1 if votes[column, 1] >= votes[column, -1] else -1
        is_known = shows_direction and votes[column, likelier] > 5 * votes[column, -likelier] + 1
        return (likelier,) if is_known else (likelier, -likelier)

    sums = []
    for step in steps:
        choices = [*map(signs_of, step.payments)]
        if sum(len(own) > 1 for own in choices) <= _MOST_UNSIGNED:
            each = [*map(step.sum, product(*choices))]
            sums.append(next((own for own in each if own.holds), each[0]))
    return sums
