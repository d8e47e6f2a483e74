"""Pen that only marks a page, and pen that alters what it says."""

import cv2
import numpy as np
import pytest
from paper import LEASE, LEASE_PDF, kinds, pages, reworded, rng, scan, scans, sheet
from PIL import ImageFont

from scanproof.pixels import Rect
from scanproof.simulation import captures, pen
from scanproof.simulation.demo import box_of


def written_on(printed, strokes):
    return scan(printed * (1 - 0.85 * pen.drawn(strokes, printed.shape, 4)))


def test_a_signature_across_its_line_is_a_mark(compare):
    label = box_of(LEASE_PDF, "Tenant", occurrence=-1)
    strokes = pen.cursive(rng(), Rect.sized(label.left - 20, label.top - 150, 520, 190))
    result = compare(LEASE_PDF, written_on(sheet(), strokes))
    assert (result.verdict, kinds(result)) == ("marked", ["mark"])


def test_a_stamp_is_a_mark(compare):
    printed = sheet()
    at = Rect.sized(1100, 2750, 300, 100)
    printed *= 1 - 0.7 * pen.stamp(rng(), "RECEIVED", ImageFont.load_default(70), at, printed.shape)
    assert compare(LEASE_PDF, scan(printed)).verdict == "marked"


def test_a_cross_in_a_box_is_a_mark(compare):
    printed, word = sheet(), box_of(LEASE_PDF, "2031.")
    box = Rect.sized(word.right + 14, word.top - 6, 44, 44)
    cv2.rectangle(printed, box[:2], box[2:], 0.05, 3)
    result = compare(scan(printed), written_on(printed, pen.cross(rng(), box.grown(2))))
    assert (result.verdict, kinds(result)) == ("marked", ["mark"])


def test_words_that_are_struck_out_are_overwritten(compare):
    strokes = pen.strike(rng(), box_of(LEASE_PDF, "a month, in advance").grown(5))
    result = compare(LEASE_PDF, written_on(sheet(), strokes))
    assert (result.verdict, kinds(result)) == ("changed", ["overwritten"])
    assert "month, in advance" in result.findings[0].original_text


@pytest.mark.sweep
@pytest.mark.parametrize("words", ["month,", "a month, in advance, until 30 June"])
@pytest.mark.parametrize("thickness_px", [1, 2, 4])
def test_a_ruled_line_through_words_is_a_change_either_way(compare, words, thickness_px):
    page, box = pages(LEASE_PDF)[0].copy(), box_of(LEASE_PDF, words)
    page[box.top + 20 : box.top + 20 + thickness_px, box.left : box.right] = 0
    result = compare(LEASE_PDF, scan(captures.printed(page, rng())))
    assert result.verdict == "changed"
    assert "month," in result.findings[0].original_text
    if thickness_px > 1:
        assert compare(page, scan(sheet())).verdict == "changed"


def test_one_stroke_added_to_a_digit_changes_the_page(compare):
    original = reworded(LEASE, "$3,850.00", "$3,150.00")
    one = box_of(original, "150")
    bar = np.array([[one.left - 8, one.top + 2], [one.left + 14, one.top + 1]])
    assert compare(original, written_on(sheet(original), [bar])).verdict == "changed"


def test_a_zero_added_by_pen_changes_the_page(compare):
    original = reworded(LEASE, "$3,850.00 a month, in advance, until 30 June 2031.", "$385")
    amount = box_of(original, "$385")
    strokes = pen.ring(rng(), Rect.sized(amount.right + 6, amount.top - 4, 28, amount.height + 6))
    result = compare(original, written_on(sheet(original), strokes))
    assert result.verdict == "changed"
    assert [finding.original_text for finding in result.findings] == ["$385"]


def with_border(page):
    page[-70:] = page[:, :40] = 15
    return page


@pytest.mark.slow
@pytest.mark.parametrize("above_px", [60, 4])
def test_writing_beside_or_on_a_dark_border_is_seen(checker, above_px):
    clean = scans(LEASE_PDF)[0]
    written = cv2.putText(
        clean.copy(),
        "void, see annex",
        (900, 3230 - above_px),
        cv2.FONT_HERSHEY_SCRIPT_SIMPLEX,
        2,
        20,
        5,
    )
    assert checker.compare(LEASE_PDF, with_border(clean.copy())).verdict == "match"
    assert checker.compare(LEASE_PDF, with_border(written)).verdict in ("marked", "changed")
    (pair,) = checker.find_duplicates(clean, written).pairs
    assert (pair.relation, pair.checked) != ("rescan", True)
