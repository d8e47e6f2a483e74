"""A document that was edited and typeset again shows the edit, not all that moved."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from paper import LEASE, LEASE_PDF, LONG, kinds, reworded, rng, scan, scans, sheet

from scanproof.simulation import captures
from scanproof.simulation.demo import box_of

LAYOUTS = {
    "ragged": LONG,
    "justified": replace(LONG, justified=True),
    "two columns": replace(LONG, columns=2),
}


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_inserted_words_that_push_text_over_page_breaks(compare, layout):
    contract = LAYOUTS[layout]
    inserted = "and the fixtures (save those marked as borrowed, broken, leased or obsolete)"
    result = compare(contract.typeset(), scans(reworded(contract, "and the fixtures", inserted)))
    assert set(kinds(result)) == {"added"}
    assert len(result.findings) <= 3  # the insertion may wrap


def test_a_removed_word_is_quoted(compare):
    (finding,) = compare(
        LEASE_PDF, scans(reworded(LEASE, "shall not alter", "shall alter"))
    ).findings
    assert (finding.kind, finding.original_text) == ("removed", "not")


def test_a_replaced_word_is_quoted(compare):
    forged = reworded(LEASE, "minor repairs", "all structural repairs")
    (finding,) = compare(LEASE_PDF, scans(forged)).findings
    assert (finding.kind, finding.original_text) == ("replaced", "minor")


def test_a_digit_is_still_found_in_text_that_moved(compare):
    text = LEASE.clauses[2].text.replace("3,850", "3,650").replace("shall", "shall never")
    result = compare(LEASE_PDF, scans(LEASE.with_text(2, text).typeset()))
    assert kinds(result) == ["added", "replaced"]
    assert result.findings[1].original_text == "$3,850.00"


@pytest.mark.slow
def test_a_paragraph_that_only_slid_is_no_finding(compare):
    printed, top = sheet(), box_of(LEASE_PDF, "5. Repairs").top - 20
    printed[top + 70 : 2900] = printed[top : 2900 - 70].copy()
    printed[top : top + 70] = 1
    result = compare(LEASE_PDF, scan(printed))
    assert result.findings == []
    assert "stands elsewhere" in result.pages[0].notes[0]


def test_paragraphs_that_changed_places_are_moved(compare):
    swapped = LEASE.with_text(4, LEASE.clauses[6].text).with_text(6, LEASE.clauses[4].text)
    assert set(kinds(compare(LEASE_PDF, scans(swapped.typeset())))) == {"moved"}


def test_words_that_changed_places_are_a_change(compare):
    forged = reworded(LEASE, "The Landlord lets to the Tenant", "The Tenant lets to the Landlord")
    assert compare(LEASE_PDF, scans(forged)).verdict == "changed"


@pytest.mark.sweep
@pytest.mark.parametrize(
    "rows",
    [
        (("Cleaning", "", "$1,234.00"), ("Security", "", "")),
        (("Cleaning", "", ""), ("Security", "$1,234.00", "")),
    ],
    ids=["column", "row"],
)
def test_an_amount_in_another_cell_is_a_change(compare, rows):
    head = ("Service", "Debit", "Credit")
    original = replace(LEASE, charges=(head, ("Cleaning", "$1,234.00", ""), ("Security", "", "")))
    forged = replace(LEASE, charges=(head, *rows))
    assert compare(original.typeset(), scans(forged.typeset())).verdict == "changed"


def ideographs(codes):
    """A page of made-up square characters without spaces, so that no font is needed."""
    page = np.full((3300, 2550), 255, np.uint8)
    for position, code in enumerate(codes):
        strokes = rng(code).integers(2, 42, (8, 3))
        x, y = 300 + position % 39 * 50, 400 + position // 39 * 76
        for index, (at, start, _) in enumerate(strokes.tolist()):
            start, end = (0, 44) if index < 2 else sorted((start, (start + 22) % 44))
            ends = [(start, at), (end, at)] if index % 2 else [(at, start), (at, end)]
            cv2.line(page, *[(x + dx, y + dy) for dx, dy in ends], 0, 2, cv2.LINE_AA)
    return page


@pytest.mark.slow
def test_text_without_spaces_flows_by_the_character(compare):
    codes = list(range(400))
    forged = ideographs([*codes[:130], 900, 901, *codes[130:]])
    (finding,) = compare(ideographs(codes), scan(captures.printed(forged, rng()))).findings
    assert finding.kind == "added"
    assert finding.box[2] - finding.box[0] == pytest.approx(100 / 2550, abs=0.012)
