"""A labelled total, held against the lines above it.

Any way of reckoning that gives the printed figure clears it. If none does, the total is reported
only where the labels leave no doubt about what it sums.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, product

from scanproof.tampering.figures.labels import (
    ADJUSTMENT,
    AMOUNTS,
    BALANCES,
    PRICE,
    TOTALS,
    Role,
    plain,
)
from scanproof.tampering.figures.numbers import Number
from scanproof.tampering.figures.sums import CENT, Sum, Term, added, rounding
from scanproof.tampering.figures.table import Column, Table

_MOST_ADJUSTMENTS = 6
_MOST_LINES = 2000  # that are summed
_ROWS_APART = 3  # within which a heading or a total still belongs to a table
# What each is reckoned from, if that stands above it.
_FOLLOWS = {
    Role.TOTAL: (Role.SUBTOTAL, Role.SECTION),
    Role.DUE: (Role.SUBTOTAL, Role.TOTAL),
    Role.NET_PAY: (Role.GROSS_PAY,),
}
_TAKEN_OFF = (
    "discount",
    "less",
    "paid",
    "deposit",
    "rabatt",
    "skonto",
    "remise",
    "abz",
    "anzahl",
    "acompte",
    "payment",
    "advance",
)


def column_totals(table: Table, column: Column, *, has_line_totals: bool) -> Iterator[Sum]:
    amounts = [*filter(table.is_amount, column.numbers)]
    if has_line_totals and not any(table.role(own) in TOTALS for own in amounts):
        below = table.rows[amounts[-1].row.number + 1 :][:_ROWS_APART]
        others = (
            own
            for row in below
            for own in table.amounts(row)
            if table.column_of[own].numbers[0] is own
        )
        amounts += [own for own in others if table.role(own) is Role.SUBTOTAL][:1]
    is_headed = has_line_totals or bool(AMOUNTS.search(plain(column.head)))
    start = 0  # the last total or balance
    for at, total in enumerate(amounts):
        role, last = table.role(total), table.role(amounts[start])
        if at and role in TOTALS - {Role.CLOSING}:
            above = amounts[max(at - _MOST_LINES, 0) : at]
            ways = (*_of_a_run(table, total, above), *_adjusted(table, total, above))
            if not (ways or has_line_totals) and PRICE.fullmatch(plain(column.head)):
                ways = (*_by_quantity(table, total, amounts[start:at]),)
            if ways:
                yield ways[0]
            elif last in _FOLLOWS.get(role, ()) or (
                is_headed and _ends_a_list(table, total, amounts[start])
            ):
                wrong = added(total, _as_labelled(table, amounts[start:at], role))
                yield from [] if is_explained(table, wrong) else [wrong]
            if role is Role.SECTION and not ways:
                continue
        start = at if role in TOTALS | BALANCES else start


def _ends_a_list(table: Table, total: Number, first: Number) -> bool:
    role, opening = table.role(total), table.role(first)
    if opening is not Role.CARRIED and table.may_have_begun_before(first):
        return False
    if role in (Role.SECTION, Role.MOVEMENTS):  # it repeats the list's heading
        heading = table.rows[max(first.row.number - _ROWS_APART, 0) : first.row.number]
        name = plain(table.labels[total]).removeprefix("total ").removesuffix(" total")
        return opening is None and any(name in plain(row.text) for row in heading)
    return role is not Role.NET_PAY and (opening is Role.CARRIED or opening not in TOTALS)


def is_explained(table: Table, wrong: Sum) -> bool:
    """What it is off by is itself on the page, as a tax, a discount, a payment or the like."""
    off = abs(wrong.expected - wrong.result.value)
    others = [
        abs(own.value)
        for own in table.on_page(wrong.result.row.page)
        if own.is_money
        and own not in wrong.numbers
        and ADJUSTMENT.search(plain(f"{own.row.text} {table.column_of.get(own, Column('')).head}"))
    ][-12:]
    pairs = [value for a, b in combinations(others, 2) for value in (a + b, abs(a - b))]
    return any(abs(value - off) <= CENT for value in (*others, *pairs))


def _of_a_run(table: Table, total: Number, above: Sequence[Number]) -> Iterator[Sum]:
    """The last lines add up to it: all of them, those that are no totals, or the totals."""
    subtotals = [own for own in above if table.role(own) in TOTALS]
    items = [own for own in above if table.role(own) not in TOTALS]
    for lines in (above, items, subtotals):
        running = Decimal(0)
        for count, line in enumerate(reversed(lines), 1):
            running += line.value
            # A total that merely equals the last line is no sum of several.
            is_a_sum = count > 1 or len(lines) == 1 or table.role(line) in TOTALS
            if is_a_sum and abs(abs(running) - abs(total.value)) <= rounding(total, count):
                sign = -1 if running * total.value < 0 else 1
                yield added(total, [(sign, own) for own in lines[-count:]])
                return


def _adjusted(table: Table, total: Number, above: Sequence[Number]) -> Iterator[Sum]:
    """The last few lines are each added, taken off or only mentioned, and a rate may apply."""
    totals = [at for at, own in enumerate(above) if table.role(own) in TOTALS]
    last, items_end = max(totals, default=0), len(above)
    while items_end > last + 1 and ADJUSTMENT.search(plain(table.labels[above[items_end - 1]])):
        items_end -= 1
    rates = [own.value / 100 for own in table.on_page(total.row.page) if own.is_rate][-3:]
    factors = Decimal(1), *(1 + sign * rate for rate in rates for sign in (1, -1))
    for first, end in (*((at, at + 1) for at in totals[::-1][:3]), (last, items_end)):
        base, rest = sum(own.value for own in above[first:end]), above[end:]
        are_few = len(rest) <= _MOST_ADJUSTMENTS
        for signs in product((1, -1, 0), repeat=len(rest)) if are_few else [(-1,) * len(rest)]:
            taken = [(sign, own) for sign, own in zip(signs, rest, strict=True) if sign]
            value = base + sum((sign * own.value for sign, own in taken), Decimal(0))
            terms = [*above[first:end], *(own for _, own in taken)]
            for factor in factors:
                if abs(value * factor - total.value) <= (slack := rounding(total, len(terms))):
                    yield Sum(total, terms, "", value * factor, slack)
                    return


def _by_quantity(table: Table, total: Number, lines: Sequence[Number]) -> Iterator[Sum]:
    """The column has the price of one piece, and no line has a total of its own."""
    beside: dict[Column, dict[Number, Number]] = {}
    for line in lines:
        for own in table.numbers[line.row]:
            if own is not line and not own.is_rate:
                beside.setdefault(table.column_of[own], {})[line] = own
    for counts in beside.values():
        goods = sum(line.value * count.value for line, count in counts.items())
        rest = [line for line in lines if line not in counts]
        terms, slack = [*lines, *counts.values()], rounding(total, len(lines))
        are_few = len(rest) <= _MOST_ADJUSTMENTS
        for signs in product((1, -1, 0), repeat=len(rest)) if are_few else [(1,) * len(rest)]:
            value = sum((s * own.value for s, own in zip(signs, rest, strict=True)), Decimal(goods))
            if abs(value - total.value) <= slack:
                yield Sum(total, terms, "", value, slack)
                return


def _as_labelled(table: Table, lines: list[Number], role: Role | None) -> list[Term]:
    def sign(line: Number) -> int:
        is_off = role is Role.NET_PAY or plain(table.labels[line]).startswith(_TAKEN_OFF)
        return -1 if is_off and line.value > 0 else 1

    return [(1, lines[0]), *((sign(line), line) for line in lines[1:])]
