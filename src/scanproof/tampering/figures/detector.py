"""Reads each page, checks the document's figures together, and reads again what fails."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from scanproof.boxes import WHOLE_PAGE, grown
from scanproof.difference.barcodes import decoded
from scanproof.documents.formats import Format, format_of
from scanproof.documents.source import Page
from scanproof.pixels import Rect
from scanproof.tampering.figures import payments, reading
from scanproof.tampering.figures.faults import Fault, sums_in, wrong_sums
from scanproof.tampering.figures.identifiers import IBAN, wrong_identifiers
from scanproof.tampering.figures.numbers import numbers_in
from scanproof.tampering.figures.payments import Payment
from scanproof.tampering.figures.reading import Print, Scan
from scanproof.tampering.figures.rows import Row, rows_of
from scanproof.tampering.figures.table import Table
from scanproof.tampering.lettering import on_page
from scanproof.tampering.outcomes import Clue, Examination
from scanproof.tampering.protocol import Detector
from scanproof.tampering.view import View, viewed
from scanproof.verdicts import Kind
from scanproof.wording import counted

_SCORE = 0.97
_MOST_READINGS = 3
_MOST_FINDINGS = 50
_NO_FIGURES = "No amounts were found on it."
_NO_SUMS = "None of its amounts could be held against another."


@dataclass(frozen=True)
class _Seen:
    print: Print
    codes: list[Payment]


class Figures(Detector):
    kinds = Kind.WRONG_SUM, Kind.WRONG_IBAN, Kind.IMPOSSIBLE_DATE, Kind.PAYMENT_MISMATCH

    def obstacle(self, view: View) -> str | None:
        return _NO_FIGURES if view.is_a_scan and not reading.has_figures(view.lettering) else None

    def on_page(self, view: View, found: Examination) -> _Seen | None:
        if not view.is_a_scan:
            hidden = [clue.box for clue in found.clues if Kind.HIDDEN_TEXT in clue.reasons]
            seen = reading.typed(view.sheet, hidden)
        else:
            seen = Scan(view.picture).read()
        rows = rows_of(seen.words, 0, seen.aspect, 0)
        has_money = any(own.is_money for each in numbers_in(rows).values() for own in each)
        if not has_money:
            found.not_applied |= dict.fromkeys((Kind.WRONG_SUM, Kind.PAYMENT_MISMATCH), _NO_FIGURES)
        if not (has_money or any(IBAN.search(r.text) or any(wrong_identifiers(r)) for r in rows)):
            return None
        picture = view.picture
        codes = (
            payments.of_code(text, 0, Rect.of(picture).fractions(box))
            for box, text in decoded(picture, only_qr=True)
        )
        return _Seen(seen, [*filter(None, codes)])

    def on_document(
        self, kept: Mapping[int, _Seen], pages: Mapping[int, Page], found: Mapping[int, Examination]
    ) -> None:
        prints = {index: own.print for index, own in kept.items()}
        demands = [code._replace(page=index) for index, own in kept.items() for code in own.codes]
        for source, index in {pages[index].source: index for index in reversed([*kept])}.items():
            demands += (
                payments.embedded_in(source, index) if format_of(source.path) is Format.PDF else []
            )
        for reading_number in range(_MOST_READINGS, -1, -1):
            table = Table(_rows(prints))
            sums = sums_in(table)
            faults = [*wrong_sums(table, sums), *_others(table, demands)]
            unconfirmed = {
                (page, w.line) for f in faults for page, w in f.words if w.line is not None
            }
            if not (unconfirmed and reading_number):
                break
            for index in {page for page, _ in unconfirmed}:
                lines = {line for page, line in unconfirmed if page == index}
                with viewed(pages[index]) as view:
                    prints[index] = Scan(view.picture).read_again(prints[index], lines)
        for fault in faults[:_MOST_FINDINGS]:
            _report(fault, prints[fault.page], found[fault.page])
        checked = {number for own in sums for number in own.numbers}
        for index in kept:
            amounts = [own for own in table.on_page(index) if own.is_money]
            if count := len(checked.intersection(amounts)):
                found[index].notes.append(
                    f"{count} of its {counted(len(amounts), 'amount')} could be checked by a sum."
                )
            else:
                found[index].not_applied.setdefault(Kind.WRONG_SUM, _NO_SUMS)
            if not demands:
                found[index].not_applied.setdefault(
                    Kind.PAYMENT_MISMATCH, "It has no payment code or e-invoice."
                )


def _rows(prints: Mapping[int, Print]) -> list[Row]:
    rows: list[Row] = []
    for index, own in sorted(prints.items()):
        rows += rows_of(own.words, index, own.aspect, len(rows))
    return rows


def _others(table: Table, demands: list[Payment]) -> Iterator[Fault]:
    for above, row in zip([None, *table.rows], table.rows, strict=False):
        yield from wrong_identifiers(row, above.text if above else "")
    for payment in demands:
        yield from payments.disagreements(table, payment)


def _report(fault: Fault, seen: Print, found: Examination) -> None:
    box = WHOLE_PAGE if fault.box == WHOLE_PAGE else on_page(seen.to_page, grown(fault.box, 0.002))
    is_sure = all(word.is_sure and word.line is None for _, word in fault.words)
    if fault.kind is Kind.UNCHECKED:
        found.unchecked.append((box, fault.message))
    elif is_sure and not (fault.is_ragged and seen.is_read):
        found.clues.append(Clue({fault.kind: fault.message}, _SCORE, box, value=fault.value))
    else:
        found.unchecked.append(
            (box, f"These figures were not read surely. As read: {fault.message}")
        )
