import io
from functools import cache, partial

import pdf_edits as edits
import pikepdf
import pytest
from paper import LEASE_PDF, LONG_PDF, overlap, scans
from pdf_edits import NEW, PATCH, RENT
from PIL import Image
from reportlab.lib.pagesizes import LETTER
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from test_digital_signatures import SIGNED

from scanproof.simulation.captures import as_pdf, rasterised

STAMPS = [edits.stamped_with_pikepdf, edits.stamped_with_pdfium]


@cache
def scanned():
    return as_pdf(scans(LEASE_PDF))


def the_finding(result, kind):
    (finding,) = (f for f in result.findings if kind in {e.kind for e in f.evidence})
    assert result.verdict == "suspect"
    assert overlap(finding.box, RENT)
    assert all(abs(own - true) < 0.07 for own, true in zip(finding.box, RENT, strict=True))
    return finding


@pytest.mark.sweep
@pytest.mark.parametrize("stamp", STAMPS)
def test_text_over_a_scan(checker, stamp):
    assert the_finding(checker.inspect(stamp(scanned())), "overlay").value == NEW


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit",
    [
        *(partial(stamp, cover=False, text="", picture=PATCH) for stamp in STAMPS),
        edits.annotated_with_pypdf,
    ],
)
def test_a_picture_or_a_box_over_a_scan(checker, edit):
    the_finding(checker.inspect(edit(scanned())), "overlay")


def test_text_over_a_scan_that_is_only_a_part_of_the_page(checker):
    canvas = Canvas(letter := io.BytesIO(), LETTER)
    canvas.drawImage(ImageReader(Image.fromarray(scans(LEASE_PDF)[0][:1320])), 0, 475.2, 612, 316.8)
    canvas.save()
    the_finding(checker.inspect(edits.stamped_with_pdfium(letter.getvalue())), "overlay")


def test_a_letterhead_is_not_a_scan(checker):
    paper = Image.new("RGB", (1275, 1650), "white")
    paper.paste("navy", (0, 0, 1275, 60))
    canvas = Canvas(blank := io.BytesIO(), LETTER)
    canvas.drawImage(ImageReader(paper), 0, 0, *LETTER)
    canvas.save()
    text = "Thank you for your letter. " * 4
    letter = edits.stamped_with_pikepdf(blank.getvalue(), cover=False, text=text)
    assert checker.inspect(letter).verdict == "nothing-found"


@pytest.mark.parametrize("index", [0, 1, 2])
def test_a_page_that_was_taken_out(checker, index):
    (finding,) = checker.inspect(edits.without_page(LONG_PDF, index)).findings
    assert finding.message.endswith(f"has 3 pages. Its page {index + 1} is gone.")


@pytest.mark.parametrize(
    "stamp",
    [
        *STAMPS,
        *(partial(edits.stamped_with_pikepdf, cover=cover) for cover in ("stroke", "grey")),
        partial(edits.with_a_field, kind="/Tx", value=NEW, place=edits.COVER),
    ],
)
def test_text_under_a_white_box_is_quoted_with_what_replaces_it(checker, stamp):
    finding = the_finding(checker.inspect(stamp(LEASE_PDF)), "hidden-text")
    assert (finding.original_text, finding.value) == ("$3,850.00", NEW)


def test_text_under_a_white_annotation(checker):
    finding = the_finding(checker.inspect(edits.annotated_with_pypdf(LEASE_PDF)), "hidden-text")
    assert (finding.original_text, finding.value) == ("$3,850.00", None)


@pytest.mark.parametrize(
    ("edit", "typed"), [(edits.retyped_with_pikepdf, "9"), (edits.retyped_with_pdfium, NEW)]
)
def test_a_figure_in_a_foreign_font(checker, edit, typed):
    finding = the_finding(checker.inspect(edit()), "foreign-font")
    assert (finding.value, "Helvetica" in finding.message) == (typed, True)


@pytest.mark.parametrize("edit", [edits.revised_with_pdfium, edits.revised_with_pypdf])
def test_an_earlier_revision_is_compared_and_shown(checker, edit, tmp_path):
    result = checker.inspect(edit(), report=tmp_path / "report.html")
    assert the_finding(result, "revision").original_text == "$3,850.00"
    assert "In the earlier revision" in (tmp_path / "report.html").read_text()


def test_the_box_turns_with_the_page(checker):
    with pikepdf.open(io.BytesIO(edits.stamped_with_pdfium(LEASE_PDF))) as pdf:
        pdf.pages[0].Rotate = 90
        (finding,) = checker.inspect(edits.saved_by(pdf.save)).findings
    assert overlap(finding.box, (1 - RENT[3], RENT[0], 1 - RENT[1], RENT[2]))
    assert finding.value == NEW


def linearised_by_an_editor():
    with pikepdf.open(io.BytesIO(LONG_PDF)) as pdf:
        pdf.docinfo["/Producer"] = "Adobe Photoshop"
        return edits.saved_by(pdf.save, linearize=True)


@pytest.mark.sweep
@pytest.mark.parametrize(
    "make",
    [
        lambda: edits.stamped_with_pikepdf(scanned(), cover=False, mode=3),
        lambda: edits.stamped_with_pikepdf(scanned(), cover=False, text="Scanned", at=(500, 12)),
        lambda: edits.with_a_field(scanned(), "/Tx", "Unit 4"),
        lambda: SIGNED,
        lambda: edits.retyped_with_pikepdf("Times-Italic"),
        linearised_by_an_editor,
    ],
    ids=["OCR layer", "margin stamp", "filled form", "signature", "emphasis", "linearised"],
)
def test_what_is_normal_in_a_pdf_is_no_evidence(checker, make):
    assert checker.inspect(make()).verdict == "nothing-found"


def test_metadata_is_context(checker):
    result = checker.inspect(linearised_by_an_editor(), pages=[2])
    assert ("Adobe Photoshop" in result.notes[0], result.skipped_pages) == (True, (1, 3))
    why = {check.kind: check.message for check in result.pages[0].not_checked}
    assert why["edited-pixels"] == "The page holds no scan."


def form_picture():
    """Drawn by a program, with labels and empty boxes."""
    canvas = Canvas(blank := io.BytesIO(), LETTER)
    for row in range(8):
        canvas.drawString(60, 720 - 80 * row, "Particulars given by the shipper, without guarantee")
        canvas.rect(55, 660 - 80 * row, 480, 75)
    canvas.save()
    return ImageReader(Image.fromarray(next(rasterised(blank.getvalue()))).reduce(2))


def test_data_on_a_picture_of_a_blank_form_is_neither_evidence_nor_passed(checker):
    canvas = Canvas(output := io.BytesIO(), LETTER)
    canvas.drawImage(form_picture(), 0, 0, *LETTER)
    canvas.drawString(70, 690, "Two pallets of shelves")
    canvas.save()
    result = checker.inspect(output.getvalue())
    assert result.verdict == "inconclusive"
    assert any("picture of a form" in finding.message for finding in result.findings)


def test_list_numbers_in_their_own_font_and_a_repeated_header_picture_are_no_evidence(checker):
    header = ImageReader(Image.fromarray(scans(LEASE_PDF)[0][250:750]))
    canvas = Canvas(output := io.BytesIO(), LETTER)
    for page in range(2):
        canvas.drawImage(header, 0, 670, 612, 120)
        canvas.setFont("Times-Roman", 11)
        canvas.drawString(60, 600, f"{page + 1}.")
        canvas.setFont("Helvetica", 11)
        for y in (600, 585):
            canvas.drawString(
                80, y, "The minutes of the meeting of 12 June were read and approved."
            )
        canvas.showPage()
    canvas.save()
    result = checker.inspect(output.getvalue())
    assert (result.verdict, result.weights) == ("nothing-found", ())
