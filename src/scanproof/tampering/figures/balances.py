"""A statement's balances: each is the one before, with the payments between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from math import prod

from scanproof.tampering.figures.labels import BALANCE, BALANCES, Role, plain
from scanproof.tampering.figures.numbers import Number
from scanproof.tampering.figures.sums import Sum, added
from scanproof.tampering.figures.table import Column, Table

_FEWEST_STEPS, _MOSTLY = 3, 0.6  # that hold, before a column is taken for a balance
_MOST_WAYS = 1024  # to take the payments between two balances as in or out
_MOST_COLUMNS = 4
_SUMMARY_ROWS = 10


@dataclass(frozen=True)
class _Step:
    before: Number
    rows: list[list[Number]]  # the amounts of each, of which one is its payment
    after: Number


def running_balances(table: Table, column: Column) -> list[Sum]:
    """The newest entry may stand last or first. Nothing, if the column is no balance."""
    balances = [*filter(table.is_amount, column.numbers)]
    fewest = 1 if BALANCE.fullmatch(plain(column.head)) else _FEWEST_STEPS
    if len(balances) <= fewest:
        return []
    ways = (_checked(table, [*_steps(table, balances, back)]) for back in (False, True))
    sums = max(ways, key=lambda sums: sum(own.holds for own in sums))
    holding = sum(own.holds and len(own.terms) > 1 for own in sums)
    is_mostly_right = sum(own.holds for own in sums) >= _MOSTLY * len(sums)
    return sums if holding >= fewest and is_mostly_right else []


def opening_to_closing(table: Table) -> Iterator[Sum]:
    """For a summary, and for a statement with no running balance."""
    labelled = [own for own in table.labels if own.is_money and table.role(own) in BALANCES]
    for before, after in pairwise(labelled):
        roles = table.role(before), table.role(after)
        if roles[0] is Role.CLOSING or roles[1] is Role.OPENING or before.row is after.row:
            continue
        if not all(map(table.on_page, range(before.row.page, after.row.page))):
            continue  # a page between them was left out
        rows = [*map(table.amounts, table.rows[before.row.number + 1 : after.row.number])]
        column = table.column_of[after]
        is_a_summary = len(rows) <= _SUMMARY_ROWS and table.column_of[before] is column
        payments = [own for row in rows for own in row if table.column_of[own] is column]
        # In a summary each line may be in or out. In a list, each column is one or the other.
        groups: Sequence[object] = payments
        if not (is_a_summary and payments) or BALANCE.fullmatch(plain(column.head)):
            payments = [own[-1] for row in rows if (own := _payments(table, row))]
            groups = [table.column_of[own] for own in payments]
            is_directed = len(set(groups)) > 1 or any(own.is_signed for own in payments)
            if len(set(groups)) > _MOST_COLUMNS or not (
                is_directed or roles == (Role.CARRIED,) * 2
            ):
                continue
        kinds = [*dict.fromkeys(groups)]
        # A balance that stands among the debits or the credits takes its sign from there.
        ways = [
            _sum((first, before), [signs[kinds.index(own)] for own in groups], payments, after)
            for first, *signs in product((1, -1), repeat=len(kinds) + 1)
        ]
        nearest = min(ways[: len(ways) // 2], key=lambda own: abs(own.expected - after.value))
        as_printed = ways[0] if any(own.is_signed for own in payments) else nearest
        yield next((own for own in ways if own.holds), as_printed)


def _sum(
    start: tuple[int, Number], signs: Sequence[int], payments: list[Number], end: Number
) -> Sum:
    terms = [start, *(term for term in zip(signs, payments, strict=True) if term[0])]
    return added(end, terms, is_rounded=False)


def _steps(table: Table, balances: list[Number], is_reversed: bool) -> Iterator[_Step]:
    for upper, lower in pairwise(balances):
        first = upper.row.number + (not is_reversed)
        rows = table.rows[first : first + lower.row.number - upper.row.number]
        left = ([own for own in table.amounts(row) if own.box[2] < lower.box[0]] for row in rows)
        payments = [own for row in left if (own := _payments(table, row))]
        before, after = (lower, upper) if is_reversed else (upper, lower)
        is_restated = table.role(after) in (Role.CARRIED, Role.CLOSING)
        is_another_account = table.role(after) is Role.OPENING or table.role(before) is Role.CLOSING
        if (payments or is_restated) and not is_another_account:
            yield _Step(before, payments, after)


def _payments(table: Table, amounts: list[Number]) -> list[Number]:
    """“Deposits” may name one, but “Total deposits” does not."""
    return [
        own
        for own in amounts
        if table.role(own) in (None, Role.TAX, Role.MOVEMENTS)
        and "total" not in plain(table.labels[own])
    ]


def _checked(table: Table, steps: list[_Step]) -> list[Sum]:
    """Which columns are paid in or out is learnt from the steps that hold."""
    votes = Counter(
        (table.column_of[own], sign)
        for step in steps
        for own in (step.rows[0] if len(step.rows) == 1 else ())
        for sign in (1, -1)
        if step.before.value + sign * own.value == step.after.value
    )

    def weight(amount: Number) -> int:
        return votes[table.column_of[amount], 1] + votes[table.column_of[amount], -1]

    chosen = [[max(reversed(row), key=weight) for row in step.rows] for step in steps]
    is_signed = any(own.is_signed for payments in chosen for own in payments)
    shows_direction = is_signed or len({column for column, _ in votes}) > 1

    def signs_of(payment: Number) -> tuple[int, ...]:
        column = table.column_of[payment]
        likelier = 1 if votes[column, 1] >= votes[column, -1] else -1
        if shows_direction and votes[column, likelier] > 5 * votes[column, -likelier] + 1:
            return (likelier,)
        # It may be only a remark, such as the price in another currency.
        is_doubtful = not weight(payment) and (
            len(column.numbers) < 3 or not payment.fills_its_cell
        )
        return (likelier, -likelier, 0) if is_doubtful else (likelier, -likelier)

    sums = []
    for step, payments in zip(steps, chosen, strict=True):
        choices = [*map(signs_of, payments)]
        if prod(map(len, choices)) <= _MOST_WAYS:
            ways = [_sum((1, step.before), own, payments, step.after) for own in product(*choices)]
            sums.append(next((own for own in ways if own.holds), ways[0]))
    return sums
