"""An equation among printed numbers, and whether it holds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from scanproof.tampering.figures.numbers import Number

CENT = Decimal("0.01")
_MOST_SHOWN = 6
Term = tuple[int, Number]  # +1 or -1, and what is added or taken off


@dataclass(frozen=True, eq=False)
class Sum:
    result: Number
    terms: Sequence[Number]
    shown: str  # the left side
    expected: Decimal
    slack: Decimal = Decimal(0)

    @property
    def holds(self) -> bool:
        return abs(self.expected - self.result.value) <= self.slack

    @property
    def numbers(self) -> list[Number]:
        return [*self.terms, self.result]

    @property
    def statement(self) -> str:
        result, off = self.result, abs(self.expected - self.result.value)
        return (
            f"{self.shown} = {result.like(self.expected)}, but {result.text} is printed, "
            f"which is off by {result.like(off)}."
        )


def added(result: Number, terms: Sequence[Term], *, is_rounded: bool = True) -> Sum:
    """Rounded terms may be off by a little each, and so may a total that is paid in cash."""
    parts = [
        f"{'−' if sign * number.value < 0 else '+'} {result.like(abs(number.value))}"
        for sign, number in terms
    ]
    if len(parts) > _MOST_SHOWN:
        parts[3:-2] = [f"… ({len(parts) - 5} more)"]
    slack = rounding(result, len(terms)) if is_rounded else Decimal(0)
    expected = sum((sign * number.value for sign, number in terms), Decimal(0))
    shown = " ".join(parts).removeprefix("+ ") if len(terms) > 1 else "The amount before it"
    return Sum(result, [number for _, number in terms], shown, expected, slack)


def rounding(result: Number, terms: int = 1) -> Decimal:
    in_cash = (
        Decimal("0.5") if result.value % 1 == 0 else 2 * CENT * (result.value % (5 * CENT) == 0)
    )
    return max(result.unit * math.ceil(math.sqrt(terms) / 2), in_cash)
