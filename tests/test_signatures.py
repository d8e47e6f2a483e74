"""Who has signed, by hand or by typing."""

import io
from dataclasses import replace
from functools import cache

import pytest
from paper import LEASE, LEASE_PDF, rng, scan, scans, sheet
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas
from test_returns import drawn

from scanproof.pixels import Rect
from scanproof.report import summary
from scanproof.simulation import pen
from scanproof.simulation.demo import box_of


@cache
def signed_by(*parties):
    printed = sheet()
    for party in parties:
        label = box_of(LEASE_PDF, party, occurrence=-1)
        strokes = pen.cursive(rng(), Rect.sized(label.left + 40, label.top - 140, 480, 130))
        printed *= 1 - 0.85 * pen.drawn(strokes, printed.shape, 4)
    return scan(printed)


def states(result):
    return [(own.party, own.signed) for own in result.signatures]


def block(lines, *typed, font="Times-Roman"):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(output := io.BytesIO(), (612, 792))
    canvas.setFont(font, 11)
    for number, line in enumerate(lines):
        canvas.drawString(72, 700 - 40 * number, line)
    canvas.setFont("Helvetica-Oblique", 11)
    for number, text in typed:
        canvas.drawString(135, 703 - 40 * number, text)
    canvas.save()
    return output.getvalue()


def test_it_says_who_has_signed_and_who_has_not(compare):
    result = compare(LEASE_PDF, signed_by("Tenant"))
    assert (result.verdict, states(result)) == ("marked", [("Landlord", False), ("Tenant", True)])
    assert "Tenant signed on page 1. Landlord has not." in summary.statements(result)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("parties", "verdict"),
    [((), "unsigned"), (("Tenant",), "unsigned"), (("Tenant", "Landlord"), "marked")],
)
def test_signatures_can_be_required(compare, parties, verdict):
    assert compare(LEASE_PDF, signed_by(*parties), require_signatures=True).verdict == verdict


def test_the_original_itself_is_unsigned(run):
    done = run("compare", "lease.pdf", "lease.pdf", "--require-signatures")
    assert (done.returncode, "Landlord has not signed on page 1" in done.stdout) == (1, True)


def test_required_signatures_do_not_pass_where_no_place_is_found(compare):
    letter = drawn(["A letter with no place for a name, about the summer fair."] * 8)
    assert compare(letter, scans(letter), require_signatures=True).verdict == "inconclusive"


def test_counterparts_are_put_together(compare):
    result = compare(
        LEASE_PDF, [signed_by("Tenant"), signed_by("Landlord")], require_signatures=True
    )
    assert result.verdict == "marked"
    assert [(own.party, own.page) for own in result.signatures] == [("Landlord", 2), ("Tenant", 1)]


@pytest.mark.parametrize(
    ("party", "label", "date", "font"),
    [
        ("Buyer", "Signature:", "Date:", "Times-Roman"),
        ("Mieterin", "Unterschrift:", "Ort, Datum:", "Times-Roman"),
        ("Locataire", "Signature :", "Date :", "Times-Roman"),
        ("Arrendatario", "Firma:", "Fecha:", "Times-Roman"),
        ("乙方", "签字：", "日期：", "STSong-Light"),
    ],
)
def test_places_are_known_by_their_labels(compare, party, label, date, font):
    line = "" if font.startswith("ST") else " " + "_" * 30
    original = block([party, label + line, date + line], font=font)
    found = [(own.party, own.purpose) for own in compare(original, original).signatures]
    assert found == [(party, "signature"), (party, "date")]


LINES = ["The parties have read all of the above, and sign it in two copies.", "Buyer"]
LINES += [label + "_" * 40 for label in ("Signature: ", "Name: ", "Date: ")]


def test_a_typed_signature_counts_and_so_does_the_name_under_it(compare):
    result = compare(block(LINES), block(LINES, (2, "B. Uyer"), (3, "Buyer Example")))
    assert (result.verdict, states(result)) == ("marked", [("Buyer", True), ("Buyer", False)])
    assert [finding.value for finding in result.findings] == ["B. Uyer", "Buyer Example"]


def test_a_statement_on_the_line_is_a_change(compare):
    assert compare(block(LINES), block(LINES, (2, "Price is not agreed"))).verdict == "changed"


@pytest.mark.slow
def test_a_signature_is_found_in_a_document_that_was_typeset_again(compare):
    again = replace(LEASE, font="Helvetica", size_pt=10).typeset()
    printed, label = sheet(again), box_of(again, "Landlord", occurrence=-1)
    strokes = pen.cursive(rng(), Rect.sized(label.left + 40, label.top - 140, 480, 110))
    result = compare(LEASE_PDF, scan(printed * (1 - 0.85 * pen.drawn(strokes, printed.shape, 4))))
    assert (result.verdict, states(result)) == ("marked", [("Landlord", True), ("Tenant", False)])
