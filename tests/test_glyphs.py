"""A character that was retyped on a picture without grain."""

from pathlib import Path

import numpy as np
import pytest
import reportlab
from paper import LEASE_PDF, fractions_of, overlap, rng, scan, sheet

from scanproof.layout.ink import resized
from scanproof.pixels import Rect
from scanproof.simulation.captures import rasterised
from scanproof.simulation.overtyping import overtype
from scanproof.simulation.sensor import Sensor


def screenshot():
    return resized(next(rasterised(LEASE_PDF)), 0.45).copy()


def black_and_white():
    return scan(sheet(), Sensor(mode="threshold", white=0.96)).copy()


def odd(result):
    return [f.box for f in result.findings if "odd-glyph" in {own.kind for own in f.evidence}]


@pytest.mark.parametrize("turns", [0, 1])
def test_a_retyped_digit_in_a_screenshot(checker, turns):
    page, (left, top, right, bottom) = screenshot(), fractions_of("850")
    assert checker.inspect(np.rot90(page, turns).copy()).verdict == "inconclusive"
    place = left, top, left + (right - left) / 3, bottom
    fonts = [Path(reportlab.__path__[0], "fonts/VeraBd.ttf")]
    overtype(page, Rect.of(page).part(place), "8", "3", fonts, rng(), is_careful=False)
    result = checker.inspect(np.rot90(page, turns).copy())
    (box,) = odd(result)
    assert overlap(box, (top, 1 - place[2], bottom, 1 - left) if turns else place)
    assert result.verdict == "suspect"
    assert "glyphs" in result.weights


def test_an_untouched_black_and_white_scan_is_looked_at_and_still_not_passed(checker):
    result = checker.inspect(black_and_white())
    assert (result.verdict, odd(result)) == ("inconclusive", [])
    assert "odd-glyph" in result.pages[0].checked
    assert "forgery" not in result.weights
