"""What machines add to a returned document, and the ways in which it comes back."""

import io

import numpy as np
import pikepdf
import pytest
from paper import LEASE_PDF, LONG, LONG_PDF, kinds, reworded, scan, scans, sheet
from reportlab.pdfgen.canvas import Canvas
from test_retypeset import SENT, typeset

ENVELOPE = "Envelope ID: 7C1E44B2-90AF-4D31-B6C2-5E08A17F33D9"
CERTIFICATE = ["Certificate of Completion", ENVELOPE, "Sent 1/4/2027 9:02", "Signed 1/4/2027 9:44"]
COVER = ["FAX", "To: Accounts", "From: Front office", "Pages: 2"]


def drawn(lines, x=72, y=700, size=12):
    canvas = Canvas(output := io.BytesIO(), (612, 792))
    canvas.setFont("Helvetica", size)
    for number, line in enumerate(lines):
        canvas.drawString(x, y - 24 * number, line)
    canvas.save()
    return output.getvalue()


def stamped(pdf, line, y=776):
    with (
        pikepdf.open(io.BytesIO(pdf)) as own,
        pikepdf.open(io.BytesIO(drawn([line], 20, y, 8))) as top,
    ):
        own.pages[0].add_overlay(top.pages[0], pikepdf.Rectangle(0, 0, 612, 792))
        own.save(output := io.BytesIO())
    return output.getvalue()


def joined(*pdfs):
    whole = pikepdf.new()
    parts = [pikepdf.open(io.BytesIO(pdf)) for pdf in pdfs]
    for part in parts:
        whole.pages.extend(part.pages)
    whole.save(output := io.BytesIO())
    return output.getvalue()


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("line", "y"),
    [
        (ENVELOPE, 776),
        ("03/14/2027 09:41   5550100   FRONT OFFICE   P.001/001", 772),
        ("ACME0001234", 20),
        ("Scanned with PocketLens", 20),
    ],
)
def test_a_machines_line_in_the_margin_is_quoted_and_no_change(compare, line, y):
    returned = stamped(LEASE_PDF, line, y)
    digital, scanned = compare(LEASE_PDF, returned), compare(LEASE_PDF, scans(returned))
    assert [(f.kind, f.value) for f in digital.findings] == [("imprint", " ".join(line.split()))]
    assert (digital.verdict, scanned.verdict, kinds(scanned)) == ("marked", "marked", ["imprint"])


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("line", "y"),
    [
        ("The Tenant owes nothing.", 776),
        ("Rent waived 7C1E44B290AF", 776),
        ("03/14/2027 09:41 ALL FEES ARE DUE", 776),
        ("Ref 12345678 $500", 20),
        ("Term 2027-2035", 20),
        ("Deposit 10000000", 776),
        ("Tenant pays until 01.03.2029", 20),
        (ENVELOPE, 90),
    ],
)
def test_any_other_line_is_a_change(compare, line, y):
    assert compare(LEASE_PDF, stamped(LEASE_PDF, line, y)).verdict == "changed"


def test_a_second_line_does_not_hide_behind_an_imprint(compare):
    returned = stamped(stamped(LEASE_PDF, ENVELOPE), "deposit returned in full", 768)
    assert compare(LEASE_PDF, returned).verdict == "changed"


@pytest.mark.slow
@pytest.mark.parametrize("route", [lambda pdf: pdf, scans], ids=["digital", "scanned"])
def test_a_cover_and_a_certificate_are_listed_with_their_text(compare, route):
    result = compare(LEASE_PDF, route(joined(drawn(COVER), LEASE_PDF, drawn(CERTIFICATE))))
    assert (result.verdict, kinds(result)) == ("marked", ["imprint"] * 2)
    assert "Front office" in result.findings[0].value
    assert "Completion" in result.findings[1].value


@pytest.mark.sweep
@pytest.mark.parametrize(
    "pages",
    [
        [LEASE_PDF, drawn([*CERTIFICATE, "The Landlord waives the deposit."])],
        [LEASE_PDF, drawn(CERTIFICATE), drawn(["Schedule B", "Parking is free."])],
        [drawn(CERTIFICATE), LEASE_PDF],
        [LEASE_PDF, drawn(COVER)],
    ],
)
def test_any_other_extra_page_is_a_change(compare, pages):
    assert compare(LEASE_PDF, joined(*pages)).verdict == "changed"


@pytest.mark.slow
def test_the_same_holds_for_a_document_that_was_typeset_again(compare):
    returned = joined(stamped(typeset(again=True), ENVELOPE, 12), drawn(CERTIFICATE))
    result = compare(SENT, returned)
    assert (result.verdict, kinds(result)) == ("marked", ["imprint"] * 2)


@pytest.mark.slow
def test_two_pages_on_a_sheet_are_each_compared(compare):
    edited = reworded(LONG, "unit", "flat")
    pages = [*(sheet(edited, index) for index in range(3)), np.ones_like(sheet(edited))]
    result = compare(LONG_PDF, [scan(np.hstack(pages[:2])), scan(np.hstack(pages[2:]))])
    assert [page.verdict for page in result.pages][:3] == ["changed", "match", "match"]
    assert [finding.value for finding in result.findings] == ["flat"]


def test_pictures_of_one_document_that_are_checked_apart_name_the_option(checker):
    results = list(checker.compare_each(LONG_PDF, scans(LONG_PDF)[:2]))
    assert ["--one-document" in result.notes[-1] for result in results] == [True, True]


@pytest.mark.slow
def test_a_stack_is_cut_into_its_documents(archive):
    archive.add(LEASE_PDF, LONG_PDF)
    (lease,), long, blank = scans(LEASE_PDF), scans(LONG_PDF), np.full((3300, 2550), 250, "u1")
    (stranger,) = scans(drawn([f"Line {n} of a letter about the summer fair" for n in range(12)]))
    stack = [lease, blank, lease, *long, stranger, *long[:2]]
    results = list(archive.verify_each([stack], split=True))
    assert [(result.stack_pages, result.verdict, result.partial) for result in results] == [
        ((1, 2), "match", False),
        ((3,), "match", False),
        ((4, 5, 6), "match", False),
        ((7,), "unknown", False),
        ((8, 9), "changed", False),
    ]
    assert results[-1].missing_pages == (3,)
    assert any("--split" in note for note in archive.verify([lease, *long]).notes)
