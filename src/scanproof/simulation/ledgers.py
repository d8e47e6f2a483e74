"""Made-up statements, invoices and payslips whose figures add up, in ten layouts."""

from collections.abc import Callable, Iterator
from itertools import accumulate, zip_longest

from numpy.random import Generator

from scanproof.simulation.fields import pick
from scanproof.simulation.tables import PAGE_BREAK, Amount, Ledger, Line

_PAYEES = (
    *("Card payment Grocer 1182", "Direct debit Water", "Transfer ref 77120", "Cash withdrawal"),
    *("Standing order Rent", "Fuel Stop Route 9", "Insurance policy 40-113", "Online order"),
)
_GOODS = (
    *("Copy paper A4 80 g", "Toner cartridge", "Cable 2.5 m", "Site visit", "Shelf, oak veneer"),
    *("Licence, 12 months", "Desk lamp", "Installation", "Screws M6, box of 100"),
)


def _cents(rng: Generator, usual: int) -> int:
    return int(usual * rng.lognormal(0, 0.9)) + 100


def _payments(rng: Generator, count: int) -> list[int]:
    """Most go out."""
    return [_cents(rng, 40_000) if rng.random() < 0.2 else -_cents(rng, 4000) for _ in range(count)]


def _days(rng: Generator, count: int) -> list[int]:
    return sorted(rng.integers(1, 29, count).tolist())


def _goods(rng: Generator, count: int) -> list[tuple[str, int, int]]:
    return [
        (pick(rng, _GOODS), pick(rng, [1, 1, 2, 3, 5, 12]), _cents(rng, 6000)) for _ in range(count)
    ]


def _british_statement(rng: Generator) -> Ledger:
    payments, opening = _payments(rng, 38), _cents(rng, 300_000)
    balances = [*accumulate(payments, initial=opening)]
    head: Line = ["Date", "Description", "Paid out", "Paid in", "Balance"]
    lines: list[Line] = [
        ["", "Opening balance", Amount(opening)],
        ["", "Money in", Amount(sum(own for own in payments if own > 0))],
        ["", "Money out", Amount(-sum(own for own in payments if own < 0))],
        ["", "Closing balance", Amount(balances[-1])],
        [],
        head,
        ["", "Balance brought forward", "", "", Amount(opening)],
    ]
    for at, (day, paid) in enumerate(zip(_days(rng, 38), payments, strict=True)):
        if at == 24:
            lines += [
                ["", "Balance carried forward", "", "", Amount(balances[at])],
                PAGE_BREAK,
                head,
            ]
            lines += [["", "Balance brought forward", "", "", Amount(balances[at])]]
        sides: Line = [Amount(-paid), ""] if paid < 0 else ["", Amount(paid)]
        lines.append([f"{day:02} Mar 26", pick(rng, _PAYEES), *sides, Amount(balances[at + 1])])
    return Ledger("Statement of account", (50, 120, -380, -460, -545), lines, minus="{} DR")


def _newest_first(rng: Generator) -> Ledger:
    payments, opening = _payments(rng, 18), _cents(rng, 200_000)
    rows = zip(_days(rng, 18), payments, [*accumulate(payments, initial=opening)][1:], strict=True)
    lines: list[Line] = [
        [f"04/{d:02}/2026", pick(rng, _PAYEES), Amount(p), Amount(b)] for d, p, b in rows
    ]
    lines = [["Posted", "Details", "Amount", "Running balance"], *reversed(lines)]
    lines.append(["", "Beginning balance", "", Amount(opening)])
    return Ledger("Checking activity", (50, 130, -440, -545), lines, money="${}", minus="({})")


def _german_statement(rng: Generator) -> Ledger:
    payments, opening = _payments(rng, 16), _cents(rng, 200_000)
    lines: list[Line] = [
        ["Datum", "Vorgang", "Betrag EUR"],
        ["", "Alter Kontostand vom 30.04.2026", Amount(opening)],
        *(
            [f"{d:02}.05.", pick(rng, _PAYEES), Amount(p)]
            for d, p in zip(_days(rng, 16), payments, strict=True)
        ),
        ["", "Neuer Kontostand vom 31.05.2026", Amount(opening + sum(payments))],
    ]
    return Ledger("Kontoauszug 5/2026", (50, 120, -545), lines, ".,", plus="{} H", minus="{} S")


def _daily_balances(rng: Generator) -> Ledger:
    payments, days, opening = _payments(rng, 24), _days(rng, 24), _cents(rng, 300_000)
    lines: list[Line] = [["Date", "Libellé", "Débit", "Crédit", "Solde"]]
    lines.append(["", "Ancien solde", "", "", Amount(opening)])
    for at, (day, paid) in enumerate(zip(days, payments, strict=True)):
        sides: Line = [Amount(-paid), ""] if paid < 0 else ["", Amount(paid)]
        ends_the_day = day not in days[at + 1 :]
        balance = Amount(opening + sum(payments[: at + 1])) if ends_the_day else ""
        lines.append([f"{day:02}/06/2026", pick(rng, _PAYEES), *sides, balance])
    lines.append(["", "Nouveau solde", "", "", Amount(opening + sum(payments))])
    return Ledger("Relevé de compte", (50, 130, -390, -465, -545), lines, " ,")


def _american_invoice(rng: Generator) -> Ledger:
    goods, rate = _goods(rng, int(rng.integers(1, 8))), pick(rng, [6, 7.25, 8.875])
    net, shipping = sum(count * price for _, count, price in goods), _cents(rng, 1500)
    tax = round(net * rate / 100)
    lines: list[Line] = [
        ["", "", "Amount due", Amount(net + tax + shipping)],
        [],
        ["Description", "Qty", "Unit price", "Amount"],
        *([name, str(count), Amount(price), Amount(count * price)] for name, count, price in goods),
        [],
        ["", "", "Subtotal", Amount(net)],
        ["", "", f"Sales tax ({rate}%)", Amount(tax)],
        ["", "", "Shipping", Amount(shipping)],
        ["", "", "Total", Amount(net + tax + shipping)],
    ]
    return Ledger("Invoice 2041", (50, -330, -450, -545), lines, money="${}")


def _german_invoice(rng: Generator) -> Ledger:
    head: Line = ["Pos.", "Bezeichnung", "Menge", "Einzelpreis", "Gesamtpreis"]
    lines, net = [head], 0
    for at, (name, count, price) in enumerate(_goods(rng, 16)):
        if at == 11:
            lines += [["", "", "", "Übertrag", Amount(net)], PAGE_BREAK, head]
            lines += [["", "", "", "Übertrag", Amount(net)]]
        lines.append([str(at + 1), name, f"{count} Stk.", Amount(price), Amount(count * price)])
        net += count * price
    lines += [
        ["", "", "", "Summe netto", Amount(net)],
        ["", "", "", "zzgl. 19 % MwSt.", Amount(tax := round(net * 0.19))],
        ["", "", "", "Rechnungsbetrag", Amount(net + tax)],
    ]
    return Ledger("Rechnung 26-117", (50, 90, -350, -450, -545), lines, ".,", "{} €")


def _tax_by_line(rng: Generator) -> Ledger:
    nets = [_cents(rng, 50_000) for _ in range(rng.integers(3, 8))]
    rates = [pick(rng, [8.1, 8.1, 2.6]) for _ in nets]
    taxes = [round(net * rate / 100) for net, rate in zip(nets, rates, strict=True)]
    rows = zip(nets, rates, taxes, strict=True)
    lines: list[Line] = [
        ["Service", "Net CHF", "Rate", "VAT", "Gross CHF"],
        *([pick(rng, _GOODS), Amount(n), f"{r}%", Amount(t), Amount(n + t)] for n, r, t in rows),
        ["Total", Amount(sum(nets)), "", Amount(sum(taxes)), Amount(sum(nets) + sum(taxes))],
    ]
    return Ledger("Invoice 88 310", (50, -320, -380, -455, -545), lines, "'.")


def _bill_with_a_deposit(rng: Generator) -> Ledger:
    fees = [_cents(rng, 30_000) for _ in range(rng.integers(2, 7))]
    discount = round(sum(fees) / 10)
    tax = round((sum(fees) - discount) / 5)
    total = sum(fees) - discount + tax
    lines: list[Line] = [
        ["Work done", "Amount"],
        *([pick(rng, _GOODS), Amount(fee)] for fee in fees),
        ["Sub-total", Amount(sum(fees))],
        ["Discount 10%", Amount(-discount)],
        ["VAT at 20%", Amount(tax)],
        ["Total", Amount(total)],
        ["Less deposit", Amount(deposit := total // 3000 * 1000)],
        ["Balance due", Amount(total - deposit)],
    ]
    return Ledger("Bill 512", (50, -420), lines, money="£{}")


def _earnings(rng: Generator) -> list[tuple[str, int, int]]:
    """Each with its hours and its rate."""
    rate = _cents(rng, 1800)
    kinds = [("Basic pay", 150, rate), ("Overtime", 12, rate * 3 // 2), ("Holiday pay", 8, rate)]
    return kinds[: rng.integers(2, 4)]


def _deductions(rng: Generator, gross: int) -> list[tuple[str, int]]:
    return [
        (name, int(gross * rng.uniform(0.02, 0.15)))
        for name in ("Income tax", "Insurance", "Pension")
    ]


def _payslip_side_by_side(rng: Generator) -> Ledger:
    earned = _earnings(rng)
    gross = sum(hours * rate for _, hours, rate in earned)
    taken = _deductions(rng, gross)
    left: list[Line] = [[name, str(h), Amount(rate), Amount(h * rate)] for name, h, rate in earned]
    right: list[Line] = [[name, Amount(cents)] for name, cents in taken]
    withheld = sum(cents for _, cents in taken)
    lines: list[Line] = [
        ["Payments", "Hours", "Rate", "Amount", "Deductions", "Amount"],
        *([*a, *b] for a, b in zip_longest(left, right, fillvalue=[""] * 4)),
        ["Gross pay", "", "", Amount(gross), "Total deductions", Amount(withheld)],
        [],
        ["", "", "", "", "Net pay", Amount(gross - withheld)],
    ]
    return Ledger("Payslip", (50, -180, -240, -310, 345, -545), lines)


def _pay_stub(rng: Generator) -> Ledger:
    def section(name: str, total: str, rows: list[tuple[str, int]]) -> Iterator[Line]:
        yield [name, "Current", "Year to date"]
        years = [cents * 5 + _cents(rng, 900) for _, cents in rows]
        yield from ([n, Amount(c), Amount(y)] for (n, c), y in zip(rows, years, strict=True))
        sums.append((sum(cents for _, cents in rows), sum(years)))
        yield from ([total, *map(Amount, sums[-1])], [])

    sums: list[tuple[int, int]] = []
    lines = [*section("Earnings", "Gross pay", [(n, h * rate) for n, h, rate in _earnings(rng)])]
    lines += section("Deductions", "Total deductions", _deductions(rng, sums[0][0]))
    lines.append(["Net pay", *(Amount(gross - taken) for gross, taken in zip(*sums, strict=True))])
    return Ledger("Earnings statement", (50, -330, -440), lines)


LAYOUTS: tuple[Callable[[Generator], Ledger], ...] = (
    *(_british_statement, _newest_first, _german_statement, _daily_balances),
    *(_american_invoice, _german_invoice, _tax_by_line, _bill_with_a_deposit),
    *(_payslip_side_by_side, _pay_stub),
)
