"""Whatever a person could see differently on the returned page keeps it from `match`."""

import io

import cv2
import numpy as np
import pypdfium2
import pytest
from paper import LEASE, kinds, pages, rng, scan, scans, sheet
from reportlab.graphics.barcode.code128 import Code128
from reportlab.lib.colors import white
from reportlab.lib.pagesizes import A0, LETTER
from reportlab.pdfgen.canvas import Canvas

from scanproof.simulation import captures, pen
from scanproof.simulation.demo import box_of

LINE = "Interest is 1.5% on 1,250.00 and the seller is not liable for more."


def page(line=LINE, *, draw=None, size=LETTER, points=10, then=None):
    canvas = Canvas(output := io.BytesIO(), size, invariant=1)
    scale = size[0] / LETTER[0]
    canvas.setFont("Times-Roman", 10 * scale)
    for row, clause in enumerate(LEASE.clauses * 2):
        canvas.drawString(72 * scale, (700 - 14 * row) * scale, clause.text[row : row + 95])
    canvas.setFont("Times-Roman", points)
    canvas.drawString(72 * scale, 460 * scale, line)
    if draw:
        draw(canvas)
    if then:
        canvas.showPage()
        then(canvas)
    canvas.save()
    return output.getvalue()


def in_colour(pdf):
    picture = pypdfium2.PdfDocument(pdf)[0].render(300 / 72, rev_byteorder=True).to_numpy()
    return scan(picture[..., :3] / np.float32(255))


ROUTES = {"digital": lambda pdf: pdf, "scanned": scans}
routes = pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)


@pytest.mark.sweep
@routes
@pytest.mark.parametrize(
    ("old", "new"),
    [("1.5%", "15%"), ("1,250.00", "-1,250.00"), ("1,250.00", "1.250.00"), ("1,250.00", "1,25.00")],
)
def test_a_narrow_character_is_one_change_at_its_word(compare, route, old, new):
    result = compare(page(), route(page(LINE.replace(old, new))))
    assert (result.verdict, [f.original_text for f in result.findings]) == ("changed", [old])


def test_a_point_typed_at_the_start_of_a_line_is_a_change(compare):
    line = "3349 is the share of the rent that falls due in the first month."
    assert compare(page(line), scans(page("." + line))).verdict == "changed"


@pytest.mark.sweep
@pytest.mark.parametrize(("radius", "width"), [(200, 30), (60, cv2.FILLED)])
def test_a_broad_ring_or_blot_on_bare_paper_is_a_mark(compare, radius, width):
    cv2.circle(stamped := sheet(page()), (1300, 2400), radius, 0.1, width)
    assert kinds(compare(page(), scan(stamped))) == ["mark"]


@pytest.mark.sweep
@routes
def test_a_wider_space_alone_is_no_change(compare, route):
    assert compare(page(), route(page(LINE.replace("and the", "and  the")))).findings == []


@pytest.mark.sweep
@routes
@pytest.mark.parametrize("width_pt", [0.3, 0.6])
def test_a_thin_strike_through_one_short_word(compare, route, width_pt):
    word = box_of(page(), "not liable")
    left = word.left * 72 / 300

    def strike(canvas):
        canvas.setLineWidth(width_pt)
        canvas.line(left, 462.6, left + 12.5, 462.6)

    (finding,) = compare(page(), route(page(draw=strike))).findings
    assert (finding.kind, finding.original_text) == ("overwritten", "not")


def test_a_pen_slash_through_a_word(compare):
    printed, word = sheet(page()), box_of(page(), "not liable")
    slash = np.array([[word.left + 6, word.bottom + 8], [word.left + 46, word.top - 8]])
    (finding,) = compare(
        page(), scan(printed * (1 - pen.drawn([slash], printed.shape, 3)))
    ).findings
    assert (finding.kind, finding.original_text) == ("overwritten", "not")


def grey_clause(canvas):
    canvas.setFillGray(0.8)
    canvas.setFont("Helvetica", 11)
    for row in range(3):
        canvas.drawString(72, 400 - 15 * row, "The buyer waives all claims under this agreement.")


def watermark(canvas):
    canvas.setFillGray(0.88)
    canvas.setFont("Helvetica-Bold", 110)
    canvas.rotate(25)
    canvas.drawString(260, 100, "VOID")


def bars(middle):
    def draw(canvas):
        canvas.setFillGray(0.8)
        for left, height in ((100, 50), (150, middle), (200, 70)):
            canvas.rect(left, 250, 30, height, stroke=0, fill=1)

    return draw


@pytest.mark.sweep
@routes
@pytest.mark.parametrize("pale", [grey_clause, watermark])
def test_pale_print_that_came_or_went(compare, route, pale):
    assert compare(page(draw=pale), route(page(draw=pale))).verdict == "match"
    assert compare(page(), route(page(draw=pale))).verdict == "changed"
    assert compare(page(draw=pale), route(page())).verdict in ("changed", "inconclusive")


@pytest.mark.sweep
@routes
@pytest.mark.parametrize("height", [35, 90])
def test_a_pale_bar_that_grew_or_shrank(compare, route, height):
    assert compare(page(draw=bars(60)), route(page(draw=bars(height)))).verdict == "changed"


@pytest.mark.sweep
@routes
def test_a_page_of_pale_text_is_not_blank(compare, route):
    result = compare(page(), route(page(then=grey_clause)))
    assert result.pages[1].verdict in ("changed", "inconclusive")


@pytest.mark.sweep
@pytest.mark.parametrize("route", [lambda pdf: pdf, in_colour], ids=ROUTES)
def test_colour_on_colour_of_the_same_grey(compare, route):
    def band(text):
        def draw(canvas):
            canvas.setFillColorRGB(0.1, 0.55, 0.1)
            canvas.rect(72, 380, 460, 30, stroke=0, fill=1)
            canvas.setFillColorRGB(0.98, 0.1, 0.1)
            canvas.drawString(80, 391, text)

        return draw

    assert compare(page(draw=band("")), route(page(draw=band("")))).verdict == "match"
    assert (
        compare(page(draw=band("")), route(page(draw=band("No refund is due.")))).verdict
        == "changed"
    )


@pytest.mark.sweep
@routes
def test_a_line_across_the_edge_of_a_dark_band(compare, route):
    def band(text):
        def draw(canvas):
            canvas.setFillGray(0.35)
            canvas.rect(0, 768, 612, 24, stroke=0, fill=1)
            canvas.setFillGray(0)
            canvas.drawString(72, 764, text)

        return draw

    added = page(draw=band("The deposit is forfeited on signing."))
    assert compare(page(draw=band("")), route(added)).verdict == "changed"


def test_small_print_on_a_large_sheet(compare):
    result = compare(page(size=A0), page(LINE.replace("1.5", "1.6"), size=A0))
    assert [(f.kind, f.original_text) for f in result.findings] == [("replaced", "1.5%")]


def test_small_print_on_a_picture_of_a_large_sheet(compare):
    def picture(pdf):
        return pypdfium2.PdfDocument(pdf)[0].render(100 / 72, grayscale=True).to_numpy().copy()

    result = compare(picture(page(size=A0)), picture(page(LINE.replace("1.5", "7.5"), size=A0)))
    assert kinds(result) == ["replaced"]


@pytest.mark.sweep
@routes
def test_a_word_in_the_margin_of_an_extra_page_is_not_blank(compare, route):
    result = compare(page(), route(page(then=lambda canvas: canvas.drawString(72, 40, "Void"))))
    assert result.verdict == "inconclusive"


@pytest.mark.slow
def test_a_scan_of_a_large_sheet_with_too_few_pixels_for_its_small_print(compare):
    small = pypdfium2.PdfDocument(page(size=A0))[0].render(40 / 72, grayscale=True).to_numpy()
    assert compare(page(size=A0), small).verdict == "inconclusive"


@pytest.mark.slow
@pytest.mark.parametrize("bar_pt", [0.7, 0.54])
def test_a_barcode_is_read_on_both_pages(compare, bar_pt):
    def coded(number):
        return page(
            draw=lambda c: Code128(number, barWidth=bar_pt, barHeight=30).drawOn(c, 72, 300)
        )

    assert compare(coded("20417"), scans(coded("20417"))).verdict == "match"
    (finding,) = compare(coded("20417"), scans(coded("20477"))).findings
    assert ("“20477”" in finding.message, finding.kind) == (True, "replaced")


def test_a_drop_downs_arrow_is_not_missed_on_paper(compare):
    def field(canvas):
        canvas.acroForm.choice(
            name="Region",
            value=" ",
            options=[" ", "North"],
            x=72,
            y=400,
            height=20,
            fillColor=white,
        )

    def frame(canvas):
        canvas.rect(72.5, 400.5, 119, 19)

    assert compare(page(draw=field), scans(page(draw=frame))).findings == []


def test_print_that_shows_through_leaves_a_back_blank(compare):
    through = 1 - 0.1 * cv2.GaussianBlur(1 - pages(page())[0][:, ::-1] / np.float32(255), (0, 0), 4)
    result = compare(page(), [scans(page())[0], captures.scanned(through, rng())])
    assert [own.verdict for own in result.pages] == ["match", "blank"]
