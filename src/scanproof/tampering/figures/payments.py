"""What a machine would pay, by an embedded e-invoice or a QR code, held against the print."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

from scanproof.boxes import WHOLE_PAGE, Fractions
from scanproof.documents import pdf
from scanproof.documents.source import Source
from scanproof.tampering.figures.faults import Fault
from scanproof.tampering.figures.identifiers import IBAN
from scanproof.tampering.figures.labels import Role
from scanproof.tampering.figures.table import Table
from scanproof.verdicts import Kind

_LARGEST_XML_BYTES = 20_000_000
_AMOUNT = re.compile(r"-?\d{1,12}(\.\d{1,6})?")
# ZUGFeRD 1, then Factur-X and XRechnung (both UN/CEFACT), then UBL.
_NUMBER = "{*}HeaderExchangedDocument/{*}ID", "{*}ExchangedDocument/{*}ID", "{*}ID"
_TOTAL = ".//{*}GrandTotalAmount", ".//{*}LegalMonetaryTotal/{*}TaxInclusiveAmount"
_DUE = ".//{*}DuePayableAmount", ".//{*}LegalMonetaryTotal/{*}PayableAmount"
_ACCOUNT = ".//{*}PayeePartyCreditorFinancialAccount/{*}IBANID", ".//{*}PayeeFinancialAccount/{*}ID"


class Payment(NamedTuple):
    source: str  # as it is called in a finding
    amounts: list[Decimal]  # the total, and what is left to pay
    iban: str
    page: int
    box: Fractions = WHOLE_PAGE
    invoice: str = ""  # its number


def of_code(text: str, page: int, box: Fractions) -> Payment | None:
    lines = [*(line.strip() for line in text.splitlines()), *[""] * 19]
    if lines[0] == "BCD":  # EPC069-12, the SEPA transfer
        amount, iban = lines[7][3:], lines[6]
    elif lines[0] == "SPC":  # the Swiss QR-bill
        amount, iban = lines[18], lines[3]
    elif text.startswith("SPD*"):  # the Czech one
        fields = dict(field.partition(":")[::2] for field in text.split("*"))
        amount, iban = fields.get("AM", ""), fields.get("ACC", "").partition("+")[0]
    elif text.startswith("upi://pay?"):
        amount, iban = parse_qs(urlsplit(text).query).get("am", [""])[0], ""
    else:
        return None
    return Payment("The payment code", _amounts(amount), iban.replace(" ", ""), page, box)


def embedded_in(source: Source, page: int) -> Iterator[Payment]:
    with pdf.opened(source) as document:
        attached = map(document.get_attachment, range(document.count_attachments()))
        files = [
            bytes(own.get_data()) for own in attached if own.get_name().lower().endswith(".xml")
        ]
    for data in (data for data in files if len(data) < _LARGEST_XML_BYTES):
        with suppress(ElementTree.ParseError, LookupError, ValueError):
            root = ElementTree.fromstring(data)
            number, total, due, iban = (
                next(filter(None, map(root.findtext, paths)), "").strip()
                for paths in (_NUMBER, _TOTAL, _DUE, _ACCOUNT)
            )
            if amounts := _amounts(total, due):
                name = "The embedded e-invoice"
                yield Payment(name, amounts, iban.replace(" ", ""), page, invoice=number)


def disagreements(table: Table, payment: Payment) -> Iterator[Fault]:
    text = "".join("".join(row.text.split()) for row in table.rows)
    if payment.invoice and "".join(payment.invoice.split()) not in text:
        why = (
            f"{payment.source} is for invoice {payment.invoice[:60]}, and that number is not "
            f"printed. It asks for {payment.amounts[-1]}, which was not compared."
        )
        yield Fault(Kind.UNCHECKED, why, payment.page, WHOLE_PAGE, None, [])
        return
    yield from _other_amount(table, payment)
    accounts = [(row, match) for row in table.rows for match in IBAN.finditer(row.text)]
    if accounts and IBAN.fullmatch(payment.iban) and payment.iban not in text:
        row, match = accounts[0]
        why = f"{payment.source} pays to {payment.iban}, but {match[0]} is printed."
        words = [(r.page, word) for r, own in accounts for word in r.words_at(*own.span())]
        box = row.box_at(*match.span())
        yield Fault(Kind.PAYMENT_MISMATCH, why, row.page, box, match[0], words)


def _other_amount(table: Table, payment: Payment) -> Iterator[Fault]:
    numbers = [own for each in table.printed.values() for own in each if not own.is_rate]
    totals = [own for own in numbers if own.is_money and table.role(own) in (Role.TOTAL, Role.DUE)]
    # A code may be for a deposit, which is then printed somewhere. An invoice has one total.
    among = totals if totals and payment.invoice else numbers
    if not payment.amounts or {*map(abs, payment.amounts)} & {abs(own.value) for own in among}:
        return
    amount, money = payment.amounts[-1], [own for own in among if own.is_money]
    words = [(own.row.page, word) for own in money for word in own.row.words_at(own.start, own.end)]
    if total := totals[-1] if totals else None:
        why = f"{payment.source} says {total.like(amount)}, but {total.text} is printed."
        yield Fault(Kind.PAYMENT_MISMATCH, why, total.row.page, total.box, total.text, words)
    else:
        why = f"{payment.source} says {amount}, which is not printed."
        yield Fault(Kind.PAYMENT_MISMATCH, why, payment.page, payment.box, None, words)


def _amounts(*texts: str) -> list[Decimal]:
    return [Decimal(text) for text in texts if _AMOUNT.fullmatch(text) and Decimal(text)]
