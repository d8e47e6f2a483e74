"""Amounts, quantities and rates as the world prints them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from scanproof.boxes import Fractions
from scanproof.tampering.figures.rows import CELL_BREAK, Row

CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹₽₺₩]|RM|Rs\.?|Fr\.|zł|Kč|kr\.?"
    r"|EUR|USD|GBP|CHF|CAD|AUD|NZD|SGD|HKD|INR|JPY|CNY|SEK|NOK|DKK|PLN|CZK|ZAR|AED|MYR|BRL|MXN)"
)
_MINUS = "-−–"
_NUMBER = re.compile(
    rf"""(?<![^\s:=@*])
    (?P<open>\(\ ?)? (?P<sign>[+{_MINUS.replace("-", "")}-]\ ?)?
    (?P<before>{CURRENCY}\ ?)? (?P<inner>[{_MINUS}(])?
    (?P<digits>
        [1-9]\d{{0,2}}(?P<group>[,.'’ ])(?:\d{{2,3}}(?P=group)){{0,4}}\d{{3}}(?:[.,]\d{{1,4}})?
        | \d{{1,12}}(?:[.,]\d{{1,4}})?
    )
    (?P<whole>[.,][{_MINUS}]{{1,2}})? (?P<rate>\ ?%)? (?P<after>\ ?{CURRENCY})? (?P<close>\ ?\))?
    (?P<side>[{_MINUS}+] | \ ?(?:CR|Cr|DR|Dr|OD|[-+](?=\t)) | \s?(?:CR|DR|OD|[SHDC])(?=\t))?
    (?=[*,.;:]?\s | (?<=[.,]\d\d)[A-Z]\t)""",
    re.VERBOSE,
)
_HAS_CENTS = re.compile(r"\d([.,])\d\d(?![\d.,/-])")
_WORD = re.compile(r"[^\W\d_]{3}")


@dataclass(frozen=True, eq=False)
class Number:
    row: Row
    start: int  # in the row's text
    end: int
    value: Decimal
    is_money: bool  # it has cents or a currency
    is_rate: bool
    is_signed: bool

    @property
    def text(self) -> str:
        return self.row.text[self.start : self.end].replace(CELL_BREAK, " ")

    @cached_property
    def box(self) -> Fractions:
        return self.row.box_at(self.start, self.end)

    @property
    def unit(self) -> Decimal:
        """Of its last digit."""
        return Decimal(1).scaleb(int(self.value.as_tuple().exponent))

    @cached_property
    def stands_apart(self) -> bool:
        """It ends a cell or begins one, and is not in the middle of a sentence."""
        before = self.row.text[: self.start].rpartition(CELL_BREAK)[2]
        after = self.row.text[self.end :].partition(CELL_BREAK)[0]
        return not _WORD.search(after) or (not before and len(after.split()) == 1)

    @property
    def fills_its_cell(self) -> bool:
        return self.text in self.row.text.split(CELL_BREAK)

    def like(self, value: Decimal) -> str:
        """Another value, with the marks that this one has."""
        places = 2 if value % 1 or self.unit < 1 else 0
        has_a_comma = re.search(r"\d(,\d\d?|\.\d{3})(?![\d.,])", self.text)
        group, point = ".," if has_a_comma else ",."
        group = own[1] if (own := re.search(r"\d([ '’])\d", self.text)) else group
        return f"{value:,.{places}f}".translate(str.maketrans(",.", group + point))


def numbers_in(rows: Sequence[Row]) -> dict[Row, list[Number]]:
    """The whole document decides what 1.234 means, and whether a credit is negative."""
    text = "".join(row.text for row in rows)
    marks = Counter(_HAS_CENTS.findall(text))
    point = "," if marks[","] > marks["."] else "."
    debits = {"DR", "OD", *_MINUS}
    if re.search(r"(?i)balance|saldo|kontostand", text):  # on a receipt they are tax codes
        debits |= {"S", "D"}
    if not re.search(r"\d\s?(DR|Dr|OD)\s", text):
        debits.add("CR")  # on a card's statement, only credits are marked
    return {row: list(_numbers(row, point, debits)) for row in rows}


def _numbers(row: Row, point: str, debits: set[str]) -> Iterator[Number]:
    for match in _NUMBER.finditer(row.text):
        whole, mark, fraction = re.split(r"([.,](?=\d+$)|$)", match["digits"], maxsplit=1)
        if len(fraction) == 3 and mark != point and whole != "0":
            whole, fraction = whole + fraction, ""
        value = Decimal(re.sub(r"\D", "", whole) + "." + fraction)
        sign, side = ((match[name] or "").strip().upper() for name in ("sign", "side"))
        is_bracketed = bool((match["open"] or match["inner"] == "(") and match["close"])
        is_negative = is_bracketed or bool({sign, side, match["inner"]} & debits)
        has_currency = any(match[name] for name in ("before", "after", "whole"))
        yield Number(
            row,
            *match.span(),
            -value if is_negative else value,
            is_money=not match["rate"] and (has_currency or len(fraction) == 2),
            is_rate=bool(match["rate"]),
            is_signed=is_negative or "+" in (sign, side),
        )
