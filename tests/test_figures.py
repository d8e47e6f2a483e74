"""`inspect` on what a document's figures say."""

import io
import random
import re
from dataclasses import replace

import numpy as np
import pikepdf
import pytest
import zxingcpp
from paper import overlap, rng, scans
from pdf_edits import drawn_over, saved_by
from PIL import Image
from reportlab.lib.utils import ImageReader

from scanproof.simulation.captures import as_pdf
from scanproof.simulation.ledgers import LAYOUTS
from scanproof.simulation.tables import PAGE_BREAK, Ledger

IBAN, OTHER_IBAN = "DE89 3704 0044 0532 0130 00", "DE02120300000000202051"
HEAD = "Item|Qty|Unit price|Amount"
ITEMS = "Paper|2|10.00|20.00", "Toner|3|45.50|136.50", "Lamp|1|30.00|30.00"
TOTALS = "||Subtotal|186.50", "||VAT 20%|37.30", "||Total|223.80"


def table(*lines, edges=(50, -300, -420, -540)):
    rows = [PAGE_BREAK if line == "\f" else line.split("|") for line in lines]
    return Ledger("Invoice 2041", edges, rows).typeset()


def said(result, kind="wrong-sum"):
    return [own.message for f in result.findings for own in f.evidence if own.kind == kind]


@pytest.mark.sweep
@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_changed_amount_is_found_in_each_layout(checker, layout):
    ledger = layout(rng(3))
    assert checker.inspect(ledger.typeset()).verdict == "nothing-found"
    for seed in range(3):
        assert len(said(checker.inspect(ledger.forged(rng(seed))[0].typeset()))) == 1


def test_amounts_are_not_multiplied_by_their_quantity_again(checker):
    pdf = table("Item|Qty||Amount", "Shelf|2||64.00", "Bracket|8||5.50", "Total due|||172.00")
    (message,) = said(checker.inspect(pdf))
    assert "= 69.50, but 172.00 is printed" in message


def test_a_finding_shows_its_sum_and_points_at_the_figure(checker, tmp_path):
    pdf = table(HEAD, ITEMS[0], "Toner|3|45.50|936.50", ITEMS[2], *TOTALS)
    result = checker.inspect(pdf, masks=tmp_path)
    (finding,) = result.findings
    assert finding.message.startswith(
        "3 × 45.50 = 136.50, but 936.50 is printed, which is off by 800"
    )
    assert (result.verdict, finding.value, result.weights) == ("suspect", "936.50", ())
    mask = np.array(Image.open(result.pages[0].mask)) > 127
    ys, xs = np.nonzero(mask)
    assert overlap(finding.box, np.array([xs[0], ys[0], xs[-1], ys[-1]]) / (mask.shape[::-1] * 2))


@pytest.mark.slow
def test_a_scan_is_read(checker):
    statement = LAYOUTS[1](rng(3))
    forged, amount = statement.forged(rng(1))
    assert not said(checker.inspect(as_pdf(scans(statement.typeset()))))
    result = checker.inspect(as_pdf(scans(forged.typeset())))
    assert [f.value for f in result.findings if f.kind == "wrong-sum"] == [amount]
    assert {"quick-reader", "reader"} <= set(result.weights)


@pytest.mark.parametrize(
    "lines",
    [
        (HEAD, *ITEMS, "||Net|155.42", "||VAT 20%|31.08", "||Total|186.50"),
        (HEAD, *ITEMS, "||Total|186.50", "||Cash|200.00", "||Change|13.50", "||Total savings|4.10"),
        (HEAD, *ITEMS, "||Subtotal|186.50", "||VAT 20%|31.30", "||Total|217.80"),  # one is exempt
        (HEAD, *ITEMS, "||Subtotal|186.50", "||Tax|3%", "||Total|192.10"),
        (HEAD, *ITEMS, "||Subtotal|186.50", "||Tax|11.13", "||Total|197.65"),  # rounded for cash
        ("||Amount due|323.80", "Your previous balance is 100.00 too", HEAD, *ITEMS, *TOTALS),
        (HEAD, *ITEMS, *TOTALS, "\f", HEAD, ITEMS[0], "||Subtotal|20.00", "||Total|20.00"),
        ("||Credit limit|5,000.00", "||Minimum payment|25.00", "||Total due|741.20"),
        ("Item|Qty||Price", "Shelf|2||64.00", "Bracket|8||5.50", "Total due|||172.00"),
        ("Item|Qty||Price", "Shelf|2||64.00", "Oil|1.5||6.00", "VAT|||27.40", "Total|||164.40"),
        ("Page 2 of 2", HEAD, *ITEMS, "||Total|7,511.93"),
        (HEAD, *ITEMS, "Fuel|40.00|1.459|58.36", "Hours|7.33|60.00|440.00"),
    ],
)
def test_other_honest_ways_to_reckon_are_no_evidence(checker, lines):
    assert said(checker.inspect(table(*lines))) == []


@pytest.mark.parametrize(
    ("amounts", "wrong"),
    [
        (("1.200,00", "(200,50)", "999,50"), "1.999,50"),
        (("1 200,00", "200,50-", "999,50"), "899,50"),
        (("1'200.–", "−200.50", "999.50"), "9'999.50"),
        (("Rs. 1,20,000.00", "Rs. 5,000.00", "Rs. 1,25,000.00"), "Rs. 2,25,000.00"),
        (("$1,200", "$300", "$1,500"), "$1,900"),
    ],
)
def test_amounts_are_understood_as_each_country_prints_them(checker, amounts, wrong):
    def bill(total):
        lines = "Work|Amount", f"Labour|{amounts[0]}", f"Parts|{amounts[1]}", f"Total|{total}"
        return table(*lines, edges=(50, -400))

    assert said(checker.inspect(bill(amounts[2]))) == []
    (message,) = said(checker.inspect(bill(wrong)))
    assert f"but {wrong} is printed" in message


@pytest.mark.parametrize(
    ("lines", "old", "new"),
    [
        (
            (
                *("|||Beginning balance|900.00", "|||Deposits and additions|500.00"),
                *("|||Checks paid|-120.00", "|||Fees|-12.00", "|||Ending balance|1,268.00"),
            ),
            "1,268",
            "9,268",
        ),
        (
            (
                *("Date|Details|Paid out|Paid in|Balance", "1 May|Rent|200.00||45.00 D"),
                *("2 May|Pay||500.00|455.00", "3 May|Shop|55.00||400.00", "|Fee 0.40 €31.20"),
                *("4 May|Fuel|30.00||370.00", "5 May|Shop|20.00||350.00", "6 May|Bus|2.00||348.00"),
            ),
            "|30.00",
            "|10.00",
        ),
        (
            (
                *(
                    "Earnings|Hours|Rate|This period|Year to date",
                    "Regular|80|30.00|2,400.00|9,320.00",
                ),
                *("Holiday||||480.00", "Gross pay|||2,400.00|9,800.00"),
            ),
            "30.00",
            "50.00",
        ),
        (
            (
                *(
                    "Datum|Text|||Betrag",
                    "|Kontostand am 28.02.2026|||995,65",
                    "01.03.|Miete|||-121,30",
                ),
                *("02.03.|Lohn|||800,00", "|Kontostand am 31.03.2026|||1.674,35"),
            ),
            "800,00",
            "900,00",
        ),
    ],
)
def test_statements_and_payslips_as_issuers_lay_them_out(checker, lines, old, new):
    edges = 50, 130, -340, -450, -545
    assert said(checker.inspect(table(*lines, edges=edges))) == []
    assert said(checker.inspect(table(*(own.replace(old, new) for own in lines), edges=edges)))


def test_pages_that_are_left_out_break_no_sum(checker):
    first = "|Opening balance||100.00", "1 May|Shop||-20.00"
    pdf = table(
        *first, "\f", "2 May|Fuel||-30.00", "\f", "3 May|Bus||-5.00", "|Closing balance||45.00"
    )
    assert said(checker.inspect(pdf)) == said(checker.inspect(pdf, pages=[1, 3])) == []


def test_a_sum_that_was_carried_over_wrongly(checker):
    pages = (
        HEAD,
        *ITEMS,
        "||Carried forward|186.50",
        "\f",
        HEAD,
        "||Brought forward|286.50",
        ITEMS[0],
    )
    (finding,) = (page := checker.inspect(table(*pages, "||Total|306.50")).pages[1]).findings
    assert (page.number, finding.value) == (2, "286.50")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (f"IBAN {IBAN}", None),
        ("IBAN DE89 3704 0044 0532 0190 00", "wrong-iban"),
        ("IBAN: GB29NWBK60161331926818", "wrong-iban"),
        ("IBAN DE89 3704 XXXX XXXX XXX0 00", None),
        ("Paid on 31/04/2026", "impossible-date"),
        ("Due February 29, 2027", "impossible-date"),
        ("Fällig am 31. Juni 2026", "impossible-date"),
        ("From 2026-11-31", "impossible-date"),
        ("Due February 29, 2028, on 12/31/2026 or on 31.12.2026, under part 45-67-2020", None),
    ],
)
def test_ibans_and_dates(checker, text, kind):
    result = checker.inspect(table(text))
    assert [finding.kind for finding in result.findings] == [kind] * bool(kind)


def with_a_code(pdf, text):
    code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode).to_image(scale=4)
    picture = ImageReader(Image.fromarray(np.array(code)))
    return drawn_over(pdf, lambda canvas: canvas.drawImage(picture, 60, 300, 110, 110))


def with_an_e_invoice(pdf, number="2041", total="223.80", iban=IBAN):
    xml = f"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
    <ID>{number}</ID><PayeeFinancialAccount><ID>{iban}</ID></PayeeFinancialAccount>
    <LegalMonetaryTotal><PayableAmount>{total}</PayableAmount></LegalMonetaryTotal></Invoice>"""
    document = pikepdf.open(io.BytesIO(pdf))
    document.attachments["invoice.xml"] = xml.encode()
    return saved_by(document.save)


@pytest.mark.parametrize(
    ("amount", "iban", "expected"),
    [
        ("223.8", IBAN, None),
        ("923.80", IBAN, "says 923.80, but 223.80 is printed"),
        ("223.80", OTHER_IBAN, f"pays to {OTHER_IBAN}, but {IBAN} is printed"),
    ],
)
def test_what_a_machine_would_pay_is_held_against_the_print(checker, amount, iban, expected):
    pdf, bare = table(HEAD, *ITEMS, *TOTALS, f"IBAN {IBAN}"), iban.replace(" ", "")
    for own in (
        with_a_code(pdf, f"BCD\n002\n1\nSCT\n\nSpecimen\n{bare}\nEUR{amount}"),
        with_a_code(pdf, "\n".join(["SPC", "0200", "1", bare, *[""] * 14, amount, "EUR"])),
        with_an_e_invoice(pdf, total=amount, iban=bare),
    ):
        result = checker.inspect(own)
        assert "payment-mismatch" in result.pages[0].checked
        assert [expected in m for m in said(result, "payment-mismatch")] == [True] * bool(expected)


def test_an_e_invoice_for_another_number_is_never_passed(checker):
    result = checker.inspect(with_an_e_invoice(table(HEAD, *ITEMS, *TOTALS), "77-1", "5.00"))
    assert result.verdict == "inconclusive"
    assert "is for invoice 77-1" in result.findings[0].message


def test_any_jumble_of_figures_and_labels_gets_a_verdict(checker):
    odd = "||0|0.00|(1,00|-100%|1.2.3|1 000 DR|€|00/00/2020|5 H|" + "9" * 30
    labels = "Net pay|Gross pay|Opening balance|Closing balance|Carried forward"
    cells = "|".join((HEAD, *ITEMS, *TOTALS, odd, labels)).split("|")
    chance = random.Random(0)
    for _ in range(25):
        lines = ("|".join(chance.choices(cells, k=4)) for _ in range(chance.randint(1, 36)))
        result = checker.inspect(table(*lines))
        assert result.verdict in ("nothing-found", "suspect")
        assert all(re.search(r"= .* is printed", message) for message in said(result))


def statements(count):
    return [LAYOUTS[0](rng(number)) for number in range(count)]


def with_a_producer(pdf, name):
    document = pikepdf.open(io.BytesIO(pdf))
    document.docinfo["/Producer"] = name
    return saved_by(document.save)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda own: own.typeset("Times-Roman"), "its fonts are Times-Roman, and theirs Helvetica"),
        (lambda own: with_a_producer(own.typeset(), "Word 16"), "written by Word, and they by Rep"),
        (lambda own: replace(own, edges=(54, 126, -384, -466, -549)).typeset(), "stand elsewhere"),
        (lambda own: own.typeset(), None),
        (lambda own: replace(own, title="Another bank").typeset("Courier"), None),
    ],
)
def test_the_one_statement_of_a_batch_that_was_made_otherwise(checker, make, expected):
    *usual, last = statements(5)
    results = [*checker.inspect_each([*(own.typeset() for own in usual), make(last)])]
    assert [result.verdict for result in results[:4]] == ["nothing-found"] * 4
    assert [expected in own for own in said(results[4], "odd-document")] == [True] * bool(expected)
