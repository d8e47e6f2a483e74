"""Edits are found and located, and what printing and scanning did is not."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from paper import (
    LEASE,
    LEASE_PDF,
    fractions_of,
    kinds,
    overlap,
    pages,
    reworded,
    rng,
    scan,
    scans,
    sheet,
)

from scanproof import IgnoredRegion
from scanproof.simulation import captures
from scanproof.simulation.demo import box_of
from scanproof.simulation.printer import Printer
from scanproof.simulation.sensor import Sensor

FORGED = reworded(LEASE, "3,850", "8,850")
SCANNERS = {
    "grey": Sensor(white=0.96),
    "200 dpi, low quality": Sensor((200, 200), jpeg_quality=45),
    "bilevel": Sensor(mode="threshold", white=0.9),
    "dithered": Sensor(mode="dither", white=0.9),
}


@pytest.mark.sweep
@pytest.mark.parametrize("scanner", SCANNERS)
def test_an_untouched_scan_matches(compare, scanner):
    result = compare(LEASE_PDF, scan(sheet(), SCANNERS[scanner]))
    assert (result.verdict, result.findings) == ("match", [])


@pytest.mark.sweep
@pytest.mark.parametrize("scanner", SCANNERS)
def test_one_digit_is_found_located_and_quoted(compare, scanner):
    result = compare(LEASE_PDF, scan(sheet(FORGED), SCANNERS[scanner]))
    (finding,) = result.findings
    assert (result.verdict, finding.kind, finding.original_text) == (
        "changed",
        "replaced",
        "$3,850.00",
    )
    assert overlap(finding.original_box, fractions_of("3,"))
    assert finding.original_box[2] - finding.original_box[0] < 0.015


@pytest.mark.slow
@pytest.mark.parametrize("font", ["Courier-Bold", "Helvetica"])
def test_an_o_that_became_an_e_is_no_tick_in_a_box(compare, font):
    contract = replace(LEASE, font=font, size_pt=12)
    result = compare(contract.typeset(), scans(reworded(contract, "month, in", "menth, in")))
    assert [(f.kind, f.original_text) for f in result.findings] == [("replaced", "month,")]


def test_print_that_differs_from_its_background_only_in_colour_is_checked(compare):
    def tinted(pdf):
        page, band = pages(pdf)[0], box_of(LEASE_PDF, "$3,850.00").grown(100, 12).window
        colour = np.dstack([page] * 3)
        paper = page[band][..., None] / 255
        colour[band] = paper * (40, 150, 150) + (1 - paper) * (220, 50, 190)
        return colour

    assert compare(tinted(LEASE_PDF), tinted(LEASE_PDF)).verdict == "match"
    assert kinds(compare(tinted(LEASE_PDF), tinted(FORGED))) == ["replaced"]


def test_heavy_toner_is_no_change(compare):
    heavy = captures.printed(pages(LEASE_PDF)[0], rng(), Printer(spread_px=0.8))
    assert compare(LEASE_PDF, scan(heavy)).verdict == "match"


def test_an_erased_decimal_point_is_found(compare):
    printed, amount = sheet(), box_of(LEASE_PDF, ".00 a")
    printed[amount._replace(right=amount.left + 7).grown(2).window] = 1
    (finding,) = compare(LEASE_PDF, scan(printed)).findings
    assert (finding.kind, finding.original_text) == ("removed", "$3,850.00")


def test_a_clause_in_the_margin_is_found(compare):
    printed, words = sheet(), box_of(LEASE_PDF, "shall return it").grown(6)
    printed[words.shifted(0, 3000 - words.top).window] = printed[words.window]
    (finding,) = compare(LEASE_PDF, scan(printed)).findings
    assert finding.kind == "added"
    assert finding.original_box[1] == pytest.approx(3000 / 3300, abs=0.01)


@pytest.mark.slow
def test_a_clause_beyond_a_shrunken_original_is_found(compare):
    shrunk = cv2.resize(sheet(), None, fx=0.8, fy=0.8, interpolation=cv2.INTER_AREA)
    printed = np.ones((3508, 2480), np.float32)
    printed[100 : 100 + len(shrunk), 200 : 200 + shrunk.shape[1]] = shrunk
    assert compare(LEASE_PDF, scan(printed)).verdict == "match"
    printed[3100:3300] = printed[500:700]
    assert set(kinds(compare(LEASE_PDF, scan(printed)))) == {"added"}


@pytest.mark.sweep
@pytest.mark.parametrize("grey", [0, 1], ids=["blacked out", "whited out"])
def test_a_covered_paragraph_is_a_change(compare, grey):
    printed = sheet()
    printed[box_of(LEASE_PDF, "$3,850.00").grown(300, 130).window] = grey
    assert compare(LEASE_PDF, scan(printed)).verdict == "changed"


@pytest.mark.sweep
@pytest.mark.parametrize("turns", [1, 2, 3])
def test_boxes_follow_a_turned_page(compare, turns):
    upright = compare(LEASE_PDF, scans(FORGED)).findings[0]
    (turned,) = compare(LEASE_PDF, np.rot90(scans(FORGED)[0], turns)).findings
    left, top, right, bottom = upright.box
    for _ in range(turns):
        left, top, right, bottom = top, 1 - right, bottom, 1 - left
    assert turned.box == pytest.approx((left, top, right, bottom), abs=0.004)


def test_holes_staples_borders_and_dust_are_no_findings(compare):
    printed = sheet()
    for y in (600, 1650, 2700):
        cv2.circle(printed, (130, y), 36, 0.05, cv2.FILLED)
    cv2.line(printed, (110, 220), (205, 125), 0.2, 6)
    cv2.circle(printed, (1500, 2900), 4, 0.1, cv2.FILLED)
    printed[:, :40] = printed[-55:] = 0.05
    assert compare(LEASE_PDF, scan(printed)).findings == []


def test_an_ignored_region_is_listed_and_hides_nothing_else(compare):
    forged = reworded(
        LEASE, "3,850.00 a month, in advance, until 30", "8,850.00 a month, in advance, until 80"
    )
    region = IgnoredRegion(box=fractions_of("30 June 2031"), page=1)
    result = compare(LEASE_PDF, scans(forged), ignore=[region])
    assert [finding.original_text for finding in result.findings] == ["$3,850.00"]
    assert (result.partial, result.ignored) == (True, (region,))


@pytest.mark.slow
def test_in_the_printers_own_font_the_same_letter_is_no_edit_and_another_is_shown(compare):
    original = replace(LEASE, font="Courier", heading_font="Courier").typeset()
    printout = replace(LEASE, font="Courier-Oblique", heading_font="Courier")
    assert compare(original, scans(printout.typeset())).verdict == "match"
    result = compare(original, scans(reworded(printout, "3,850", "7,850")))
    assert result.verdict in ("changed", "inconclusive")
    assert [finding.original_text for finding in result.findings] == ["$3,850.00"]
