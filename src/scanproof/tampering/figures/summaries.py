"""Amounts that are tied to each other by their labels alone, wherever on a page they stand."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

from scanproof.tampering.figures.labels import Role
from scanproof.tampering.figures.numbers import Number
from scanproof.tampering.figures.sums import Sum, added, rounding
from scanproof.tampering.figures.table import Table
from scanproof.tampering.figures.totals import is_explained

_MOST_ITEMS = 10  # among more, some are bound to give any tax
_MOST_OF_A_ROLE = 6  # on a page
# A result, what it starts from, and what is added to that or taken off.
_EQUATIONS = (
    (Role.NET_PAY, Role.GROSS_PAY, -1, Role.DEDUCTIONS),
    (Role.TOTAL, Role.SUBTOTAL, 1, Role.TAX),
)
_RESTATED = Role.DUE, Role.NET_PAY, Role.OPENING, Role.CLOSING


def taxes(table: Table) -> Iterator[Sum]:
    """A tax with its rate in its label."""
    for row in table.rows:
        amounts, rates = table.amounts(row), [own for own in table.printed[row] if own.is_rate]
        if amounts and len(rates) == 1 and table.role(amounts[-1]) is Role.TAX:
            yield from _tax(table, amounts[-1], rates[0])


def net_and_gross(table: Table, reckoned: Collection[Number]) -> Iterator[Sum]:
    """For the results that no column accounts for. A second one is for the year to date."""
    for role, start, sign, step in _EQUATIONS:
        for result in (own for own in table.labels if table.role(own) is role):
            on_page = [own for own in table.on_page(result.row.page) if own.is_money]
            starts, steps = (
                [own for own in on_page if table.role(own) is kind][-_MOST_OF_A_ROLE:]
                for kind in (start, step)
            )
            if result.is_money and result not in reckoned and starts and steps:
                ways = (
                    added(result, [(1, a), (sign if b.value > 0 else -sign, b)])
                    for a in starts
                    for b in steps
                )
                best = min(ways, key=lambda own: abs(own.expected - result.value))
                # The total of a table of tax rates, or of one section, is not the document's.
                is_the_last = not any(table.role(o) is role for o in on_page if o is not result)
                if best.holds or ((is_the_last or sign < 0) and not is_explained(table, best)):
                    yield best


def restatements(table: Table, sums: Sequence[Sum]) -> Iterator[Sum]:
    """A summary repeats what the tables work out."""
    involved = {number for own in sums for number in own.numbers}
    printed = Counter(abs(number.value) for row in table.printed.values() for number in row)
    latest = {table.role(number): number for own in sums if own.holds for number in own.numbers}
    for number in table.labels:
        role = table.role(number)
        model = latest.get(role) or (latest.get(Role.TOTAL) if role is Role.DUE else None)
        is_open = role in _RESTATED and number not in involved and printed[abs(number.value)] == 1
        if is_open and number.is_money and model and model.unit == number.unit:
            shown = f"“{table.labels[model]}”, as worked out on page {model.row.page + 1},"
            wrong = Sum(number, [model], shown, model.value, rounding(number))
            yield from [] if is_explained(table, wrong) else [wrong]


def _tax(table: Table, tax: Number, rate: Number) -> Iterator[Sum]:
    def on(base: Number, share: Decimal) -> Sum:
        return Sum(tax, [base], f"{rate.text} of {base.text}", base.value * share, slack)

    column = table.column_of[tax].numbers
    above = [*filter(table.is_amount, column[: column.index(tax)])]
    nets = [own for own in above if table.role(own) is Role.SUBTOTAL][-1:]
    slack = rounding(tax, 4 * len(above))  # it may have been rounded line by line
    shares = rate.value / 100, rate.value / (100 + abs(rate.value))  # on top, or included
    bases = [own for own in (*nets, *table.on_page(tax.row.page)) if own.is_money]
    ways = (on(base, share) for base in bases for share in shares)
    if right := next((own for own in ways if own.holds), None):
        yield right
    elif nets and len(above) <= _MOST_ITEMS and rate.value > 0 and tax.value:
        # Some of the lines may be free of tax, or have another rate.
        parts = {Decimal(0)}
        for at, own in enumerate(above):
            signs = (0, 1) if at <= above.index(nets[0]) else (0, 1, -1)
            parts = {part + sign * own.value for part in parts for sign in signs}
        if all(abs(part * share - tax.value) > slack for part in parts for share in shares):
            yield on(nets[0], shares[0])
