"""Phone photos, and captures that are too poor to vouch for."""

import cv2
import numpy as np
import pytest
from paper import LEASE, LEASE_PDF, fractions_of, kinds, overlap, reworded, rng, scan, scans, sheet

from scanproof.simulation import captures
from scanproof.simulation.demo import box_of


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_photo_on_a_desk_matches(compare, seed):
    assert compare(LEASE_PDF, captures.photographed(sheet(), rng(seed))).findings == []


@pytest.mark.slow
def test_a_photo_can_be_the_original(compare):
    first, second = (captures.photographed(sheet(), rng(seed), curl_px=0) for seed in (0, 2))
    assert compare(first, second).verdict in ("match", "inconclusive")
    forged = captures.photographed(sheet(reworded(LEASE, "3,850", "9,850")), rng(2), curl_px=0)
    assert compare(first, forged).verdict == "changed"


def test_a_digit_is_found_on_a_curled_sheet(compare):
    photo = captures.photographed(sheet(reworded(LEASE, "3,850", "3,650")), rng(5), curl_px=25)
    assert [f.original_text for f in compare(LEASE_PDF, photo).findings] == ["$3,850.00"]


def test_a_blurred_part_is_unchecked_and_says_what_to_do(compare):
    printed, part = sheet(), box_of(LEASE_PDF, "$3,850.00").grown(300, 150).window
    defocus = np.zeros_like(printed)
    defocus[part] = 1
    printed += cv2.blur(defocus, (151, 151)) * (cv2.GaussianBlur(printed, (0, 0), 6) - printed)
    result = compare(LEASE_PDF, scan(printed))
    assert result.verdict == "inconclusive"
    (over_amount,) = [f for f in result.findings if overlap(f.original_box, fractions_of("$3,850"))]
    assert "Retake" in over_amount.message


def test_a_cropped_capture_never_matches(compare):
    result = compare(LEASE_PDF, scans(LEASE_PDF)[0][:1900])
    assert (result.verdict, set(kinds(result))) == ("inconclusive", {"unchecked"})
    assert "whole sheet" in result.findings[0].message


@pytest.mark.slow
@pytest.mark.parametrize("factor", [0.05, 0.12, 0.18])
def test_a_thumbnail_is_inconclusive(compare, factor):
    small = cv2.resize(
        scans(LEASE_PDF)[0], None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA
    )
    result = compare(LEASE_PDF, small)
    assert (result.verdict, result.missing_pages) == ("inconclusive", ())
