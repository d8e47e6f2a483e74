"""From the sums of a document to the places where its figures are wrong."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanproof.boxes import Fractions, around
from scanproof.tampering.figures import balances, summaries
from scanproof.tampering.figures.line_totals import line_totals
from scanproof.tampering.figures.numbers import Number
from scanproof.tampering.figures.rows import Row, Word, shared_width
from scanproof.tampering.figures.sums import Sum
from scanproof.tampering.figures.table import Table
from scanproof.tampering.figures.totals import column_totals
from scanproof.verdicts import Kind

_ROWS_ABOVE = 3
_HAS_CENTS = re.compile(r"\d[.,]\d\d$")


class Fault(NamedTuple):
    kind: Kind
    message: str
    page: int
    box: Fractions
    value: str | None  # the figure, if it is clear which is wrong
    words: list[tuple[int, Word]]  # that it rests on, each with its page
    is_ragged: bool = False  # among its figures is one of another form, as a misreading gives


def sums_in(table: Table) -> list[Sum]:
    running = {column: balances.running_balances(table, column) for column in table.columns}
    sums = [own for each in running.values() for own in each]
    others = [column for column in table.columns if not running[column]]
    lines = {column: [*line_totals(table, column)] for column in others}
    # Terms that give one figure of their row are not meant to give another.
    used = {frozenset(own.terms) for each in lines.values() for own in each if own.holds}
    sums += [
        s for each in lines.values() for s in each if s.holds or frozenset(s.terms) not in used
    ]
    on_account = [
        own
        for own in balances.opening_to_closing(table)
        if not any(running[table.column_of[number]] for number in own.numbers)
    ]
    sums += on_account
    for column in others:
        totals = column_totals(
            table, column, has_line_totals=2 * len(lines[column]) >= len(column.numbers)
        )
        sums += [own for own in totals if all(own.result is not s.result for s in on_account)]
    sums += summaries.taxes(table)
    sums += summaries.net_and_gross(table, {own.result for own in sums})
    return [*sums, *summaries.restatements(table, sums)]


def wrong_sums(table: Table, sums: Sequence[Sum]) -> Iterator[Fault]:
    """One figure can break several sums. It is the one that they share, and no right sum has."""
    vouched = {number for own in sums if own.holds for number in own.numbers}
    groups: list[tuple[list[Number], list[Sum]]] = []
    for own in (own for own in sums if not own.holds):
        suspects = [n for n in own.numbers if n not in vouched] or [own.result]
        for shared, members in groups[-8:]:
            if common := [number for number in shared if number in suspects]:
                shared[:] = common
                members.append(own)
                break
        else:
            groups.append((suspects, [own]))
    for suspects, members in groups:
        page = suspects[-1].row.page
        yield Fault(
            Kind.WRONG_SUM,
            " ".join(own.statement for own in members[:3]),
            page,
            around(own.box for own in suspects if own.row.page == page),
            suspects[0].text if len(suspects) == 1 else None,
            [word for own in members for word in _words_under(table, own)],
            any(_is_ragged(table, own) for own in members),
        )


def _is_ragged(table: Table, wrong: Sum) -> bool:
    result = wrong.result
    whole = {
        word
        for row in _rows_of(table, wrong)
        for own in table.printed[row]
        if own.unit == result.unit or own.is_rate
        for word in row.words_at(own.start, own.end)
    }
    in_its_column = (
        w for _, w in _words_under(table, wrong) if shared_width(w.box, result.box) > 0
    )
    # The first lines of a list may have been misread, and so left out of it.
    first = min(number.row.number for number in wrong.numbers)
    is_cut_short = any(
        _HAS_CENTS.search(word.text) and shared_width(word.box, result.box) > 0
        for row in table.rows[max(first - _ROWS_ABOVE, 0) : first]
        for word in row.words
        if not any(word in row.words_at(own.start, own.end) for own in table.printed[row])
    )
    return is_cut_short or not whole.issuperset(in_its_column)


def _rows_of(table: Table, wrong: Sum) -> Sequence[Row]:
    """Also those between its terms, since one of them may hold a term that was misread."""
    rows = sorted({number.row for number in wrong.numbers}, key=lambda row: row.number)
    is_far = len(wrong.terms) < 2
    between = rows if is_far else table.rows[rows[0].number : rows[-1].number + 1]
    return [row for row in between if row in rows or rows[0].page == rows[-1].page]


def _words_under(table: Table, wrong: Sum) -> Iterator[tuple[int, Word]]:
    span = around(number.box for number in wrong.numbers)
    for row in _rows_of(table, wrong):
        for word in row.words:
            if shared_width(word.box, span) > 0 and any(map(str.isdigit, word.text)):
                yield row.page, word
