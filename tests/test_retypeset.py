"""A document that was typeset again is compared by its wording."""

import io

import pikepdf
import pytest
from paper import LONG, kinds, scans
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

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


def test_a_scan_that_was_only_read_is_never_a_match(compare):
    result = compare(SENT, scans(typeset(again=True)))
    assert (result.verdict, changes(result)) == ("inconclusive", [])


def test_a_deleted_clause_is_one_finding_and_the_new_numbers_another(compare):
    result = compare(SENT, typeset((*TEXTS[:4], *TEXTS[5:], RENT), again=True))
    removed, renumbered = result.findings
    assert TEXTS[4] in removed.original_text
    assert renumbered.message.startswith("Clauses were renumbered")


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


def test_amounts_that_keep_their_order_in_the_file_and_swap_rows_are_moved(compare):
    def amounts(*rows):
        return lambda canvas: [canvas.drawString(10, y, text) for text, y in rows]

    sent = typeset(draw=amounts(("100", 420), ("200", 400)))
    swapped = typeset(again=True, draw=amounts(("100", 400), ("200", 420)))
    assert kinds(compare(sent, swapped)) == ["moved"]


def test_boilerplate_at_the_top_of_a_page_is_not_taken_for_a_header(compare):
    texts = [TEXTS[0]] * 30
    assert compare(typeset(texts), typeset(texts, again=True)).verdict == "match"


def test_a_heading_that_a_table_repeats_on_a_new_page_is_no_change(compare):
    rows = [FEES[0], *([f"Unit {n}", str(10 * n), str(120 * n)] for n in range(1, 50))]
    assert compare(typeset(fees=rows), typeset(again=True, fees=rows)).verdict == "match"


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


@pytest.mark.parametrize("word", ["<strike>not</strike>", '<font color="white">not</font>'])
def test_a_word_that_is_struck_out_or_hidden_is_no_match(compare, word):
    result = compare(SENT, typeset((*TEXTS, RENT.replace("not", word)), again=True))
    assert set(kinds(result)) == {"unchecked"}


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


def test_a_text_layer_that_says_other_digits_than_it_shows_is_no_match(compare):
    with pikepdf.open(io.BytesIO(typeset(again=True))) as pdf:
        for font in pdf.pages[0].Resources.Font.values():
            font.Encoding = pikepdf.Dictionary(
                BaseEncoding=pikepdf.Name.WinAnsiEncoding, Differences=[ord("5"), pikepdf.Name.nine]
            )
            font.ToUnicode = pdf.make_stream(b"1 beginbfchar <35> <0035> endbfchar")
        pdf.save(forged := io.BytesIO())
    assert set(kinds(compare(SENT, forged.getvalue()))) == {"unchecked"}
