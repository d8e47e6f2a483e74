"""A document that was typeset again is compared by its wording."""

import io

import numpy as np
import pikepdf
import pytest
from paper import LONG, kinds, rng, scan, scans, sheet
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from scanproof.pixels import Rect
from scanproof.simulation import captures, pen
from scanproof.simulation.demo import box_of

TEXTS = [clause.text for clause in LONG.clauses[:9]]
RENT = "The Tenant shall not pay more than 1,250.00 a month, with interest at 4.5% a year."
FEES = [["Item", "Monthly", "Yearly"], ["Parking", "40", ""], ["Storage", "75", "900"]]


def typeset(texts=(*TEXTS, RENT), *, again=False, fees=FEES, footer="Lease 17", draw=None):
    def furnish(canvas, document):
        canvas.drawString(72, 30, f"{footer}, page {document.page}")
        if draw and document.page == 1:
            draw(canvas)

    font, size, paper = ("Helvetica", 12, A4) if again else ("Times-Roman", 11, LETTER)
    style = ParagraphStyle("clause", fontName=font, fontSize=size, leading=size + 3, spaceAfter=9)
    story = [Paragraph(f"{number}. {text}", style) for number, text in enumerate(texts, 1)]
    story.insert(1, Table(fees, 130, repeatRows=1))
    SimpleDocTemplate(output := io.BytesIO(), pagesize=paper, invariant=1).build(
        story, furnish, furnish
    )
    return output.getvalue()


SENT = typeset()


def changes(result):
    return [(f.original_text, f.value) for f in result.findings if f.kind != "unchecked"]


def test_the_same_words_in_another_font_match(compare):
    result = compare(SENT, typeset(again=True))
    assert (result.verdict, "typeset again" in result.notes[-1]) == ("match", True)


@pytest.mark.parametrize("route", [lambda pdf: pdf, scans], ids=["digital", "scanned"])
def test_each_edit_is_one_finding(compare, route):
    edited = RENT.replace("not ", "").replace("1,250", "-1,250").replace("4.5", "45")
    result = compare(SENT, route(typeset((*TEXTS, edited), again=True)))
    assert changes(result) == [("not", ""), ("1,250.00", "-1,250.00"), ("4.5%", "45%")]
    assert {f.clause for f in result.findings if f.value is not None} == {"10"}


@pytest.mark.slow
@pytest.mark.parametrize("turns", [0, 1, 2])
def test_a_scan_of_the_same_words_matches_whichever_way_it_lies(compare, turns):
    first, *rest = scans(typeset(again=True))
    assert compare(SENT, [np.rot90(first, turns), *rest]).verdict == "match"


@pytest.mark.slow
def test_a_minus_that_ends_a_line_on_a_scan_belongs_to_the_next_word(compare):
    returned = typeset((*TEXTS, RENT.replace("1,250", "-<br/>1,250")), again=True)
    assert changes(compare(SENT, scans(returned))) == [("1,250.00", "-1,250.00")]


@pytest.mark.slow
def test_blank_backs_do_not_upset_the_page_numbers(compare):
    first, second = scans(typeset(again=True))
    assert compare(SENT, [first, np.full_like(first, 250), second]).verdict == "match"


@pytest.mark.slow
def test_a_scanned_original_is_read_too(compare):
    edited = typeset((*TEXTS, RENT.replace("4.5", "9.5")), again=True)
    original = captures.as_pdf(scans(SENT))
    assert changes(compare(original, scans(edited))) == [("4.5%", "9.5%")]


@pytest.mark.slow
def test_a_footer_with_another_figure_is_a_change_on_a_scan_too(compare):
    result = compare(SENT, scans(typeset(again=True, footer="Lease 18")))
    assert set(changes(result)) == {("17,", "18,")}


@pytest.mark.slow
def test_a_strike_and_a_signature_are_seen_on_a_scan(compare):
    returned = typeset(again=True)
    first, second = sheet(returned), sheet(returned, 1)
    word = box_of(returned, "Landlord")
    first *= 1 - 0.85 * pen.drawn(pen.strike(rng(), word), first.shape, 4)
    second *= 1 - 0.85 * pen.drawn(pen.cursive(rng(), Rect(900, 2900, 1400, 3050)), first.shape, 4)
    result = compare(SENT, [scan(first), scan(second)])
    found = [(f.kind, f.original_text) for f in result.findings]
    assert found == [("overwritten", "Landlord"), ("mark", None)]


def boxes(*ticked):
    def draw(canvas):
        for row, is_ticked in enumerate(ticked):
            canvas.circle(40, 500 - 40 * row, 7)
            if is_ticked:
                canvas.circle(40, 500 - 40 * row, 3, fill=1)
        canvas.wedge(20, 600, 60, 640, 0, 270)

    return draw


@pytest.mark.slow
@pytest.mark.parametrize("route", [lambda pdf: pdf, scans], ids=["digital", "scanned"])
def test_drawings_must_be_there_as_they_were(compare, route):
    def verdict(*ticked):
        returned = typeset(again=True, draw=boxes(*ticked))
        return compare(typeset(draw=boxes(True, False)), route(returned)).verdict

    assert verdict(True, False) == "match"
    assert {verdict(False, True), verdict(True, True), verdict(True)} == {"inconclusive"}


@pytest.mark.slow
def test_new_clause_numbers_are_one_finding_in_the_same_typesetting_too(compare):
    result = compare(SENT, typeset((*TEXTS[:2], *TEXTS[3:], RENT)))
    assert [f.message.split()[-1] for f in result.findings] == ["removed", "9."]


@pytest.mark.slow
def test_an_archived_original_is_known_by_its_wording(archive):
    archive.add(SENT)
    assert archive.verify(typeset((*TEXTS[:6], *TEXTS[7:], RENT))).verdict == "changed"


def test_a_deleted_clause_is_one_finding_and_the_new_numbers_another(compare):
    result = compare(SENT, typeset((*TEXTS[:4], *TEXTS[5:], RENT), again=True))
    removed, renumbered = result.findings
    assert TEXTS[4] in removed.original_text
    assert renumbered.message.startswith("Clauses were renumbered")


@pytest.mark.sweep
@pytest.mark.parametrize(
    "other",
    [
        {"fees": [FEES[0], ["Parking", "", "40"], FEES[2]]},
        {"fees": [FEES[0], FEES[1], ["Storage", "900", "75"]]},
        {"fees": [FEES[0], FEES[1], ["Storage", "759", "00"]]},
        {"footer": "Lease 18"},
        {"texts": (TEXTS[1], TEXTS[0], *TEXTS[2:], RENT)},
    ],
    ids=["next cell", "cells swapped", "digit in the next cell", "footer", "clauses swapped"],
)
def test_the_same_letters_in_another_place_are_a_change(compare, other):
    assert compare(SENT, typeset(again=True, **other)).verdict == "changed"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("Yes", "No", "Yes", "No"), ("No", "Yes", "Yes", "No")),
        (("40", "", "75", ""), ("", "40", "", "75")),
        (("X", "", "X", ""), ("", "X", "X", "")),
        (("$1,250,000.00", "", "", ""), ("", "$1,250,000.00", "", "")),
    ],
)
def test_a_cell_that_changes_its_row_is_a_change_on_a_scan_too(compare, before, after):
    def table(cells):
        return [
            ["Service", "Included"],
            *zip(["Gas", "Oil", "Cleaning", "Security"], cells, strict=True),
        ]

    returned = scans(typeset(again=True, fees=table(after)))
    assert compare(typeset(fees=table(before)), returned).verdict == "changed"


def test_amounts_that_keep_their_order_in_the_file_and_swap_rows_are_moved(compare):
    def amounts(*rows):
        return lambda canvas: [canvas.drawString(10, y, text) for text, y in rows]

    sent = typeset(draw=amounts(("100", 420), ("200", 400)))
    swapped = typeset(again=True, draw=amounts(("100", 400), ("200", 420)))
    assert kinds(compare(sent, swapped)) == ["moved"]


@pytest.mark.slow
def test_boilerplate_at_the_top_of_a_page_is_not_taken_for_a_header(compare):
    texts = [TEXTS[0]] * 30
    assert compare(typeset(texts), typeset(texts, again=True)).verdict == "match"


@pytest.mark.slow
def test_a_heading_that_a_table_repeats_on_a_new_page_is_no_change(compare):
    rows = [FEES[0], *([f"Unit {n}", str(10 * n), str(120 * n)] for n in range(1, 50))]
    assert compare(typeset(fees=rows), typeset(again=True, fees=rows)).verdict == "match"


@pytest.mark.sweep
@pytest.mark.parametrize(
    "draw",
    [
        lambda canvas: canvas.circle(40, 400, 12),
        lambda canvas: canvas.rect(20, 400, 30, 30, fill=1),
        lambda canvas: canvas.line(20, 400, 25, 400),
    ],
    ids=["ring", "block", "dash"],
)
def test_what_is_drawn_beside_the_text_is_unchecked(compare, draw):
    assert set(kinds(compare(SENT, typeset(again=True, draw=draw)))) == {"unchecked"}


@pytest.mark.sweep
@pytest.mark.parametrize("word", ["<strike>not</strike>", '<font color="white">not</font>'])
def test_a_word_that_is_struck_out_or_hidden_is_no_match(compare, word):
    result = compare(SENT, typeset((*TEXTS, RENT.replace("not", word)), again=True))
    assert set(kinds(result)) == {"unchecked"}


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("not", '<font size="2">not</font>'),
        ("not", '<font color="#d8d8d8">not</font>'),
        ("1,250", "1,25<super>0</super>"),
    ],
    ids=["tiny", "pale", "raised"],
)
def test_a_word_that_is_played_down_is_no_match(compare, old, new):
    result = compare(SENT, typeset((*TEXTS, RENT.replace(old, new)), again=True))
    assert set(kinds(result)) == {"unchecked"}


def test_one_wide_letter_that_is_struck_out_is_no_match(compare):
    plain = '<font size="20">W</font>'
    sent, struck = (
        (*TEXTS, f"Grade {text}") for text in (plain, f'<strike offset="5">{plain}</strike>')
    )
    assert kinds(compare(typeset(sent), typeset(struck, again=True))) == ["unchecked"]


@pytest.mark.slow
def test_a_text_layer_that_says_other_digits_than_it_shows_is_no_match(compare):
    with pikepdf.open(io.BytesIO(typeset(again=True))) as pdf:
        for font in pdf.pages[0].Resources.Font.values():
            font.Encoding = pikepdf.Dictionary(
                BaseEncoding=pikepdf.Name.WinAnsiEncoding, Differences=[ord("5"), pikepdf.Name.nine]
            )
            font.ToUnicode = pdf.make_stream(b"1 beginbfchar <35> <0035> endbfchar")
        pdf.save(forged := io.BytesIO())
    assert set(kinds(compare(SENT, forged.getvalue()))) == {"unchecked"}
