"""Each stage of the difference engine, on small arrays."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from paper import rng

from scanproof.comparison.reflow.word_matching import common_runs
from scanproof.difference import exact, judge
from scanproof.difference.differences import Difference
from scanproof.difference.observation import Observation
from scanproof.difference.phrases import consolidated
from scanproof.difference.reading import Readings, readings
from scanproof.difference.regions import Region
from scanproof.difference.screen import Screening, unlike_strokes
from scanproof.difference.shading import shading_changes
from scanproof.layout.glyphs import components
from scanproof.pixels import Rect
from scanproof.registration.overlay import superposed
from scanproof.verdicts import Kind

DOUBTFUL = Region(
    box=Rect(0, 0, 8, 8),
    kind=Kind.ADDED,
    cells=4,
    peaks=(0, 0, 0),
    lost=0,
    gained=5,
    rivals=0,
    is_a_dot_on_the_line=False,
    paleness=0,
    twins=None,
    unease=0,
    is_in_a_photo=False,
    is_between_captures=False,
    has_a_stand_in_font=False,
    has_moved_its_neighbours=False,
)


def printed(text="Pay 1,250 to the bearer"):
    page = np.full((320, 480), 255, np.uint8)
    for row in range(4):
        line = text if row == 1 else "and nothing more or less"
        cv2.putText(
            page, line, (24, 40 + 36 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 0, 2, cv2.LINE_AA
        )
    return page


def pair_of(original, returned):
    return superposed(original, returned, np.zeros(original.shape, bool))


def softly_scanned(page):
    soft = 20 + 0.9 * cv2.GaussianBlur(page, (0, 0), 0.8) + rng().normal(0, 1.5, page.shape)
    return soft.clip(0, 255).astype(np.uint8)


def test_the_screen_clears_blur_and_tone_but_not_a_missing_letter():
    erased = printed()
    erased[58:80, 22:40] = 255
    assert not Screening(printed(), softly_scanned(printed())).suspect.any()
    screening = Screening(printed(), softly_scanned(erased))
    assert {(row, column) for row, column in np.argwhere(screening.suspect)} <= {
        (row, column) for row in (3, 4) for column in (1, 2)
    }
    lost, gained = screening.refitted(Rect(24, 60, 40, 78))
    assert lost > 10 > 2 > gained


def test_a_letter_that_is_a_pixel_out_of_place_leaves_little_once_refitted():
    moved = printed()
    moved[55:82, 20:41] = printed()[56:83, 20:41]
    screening = Screening(printed(), softly_scanned(moved))
    assert max(screening.refitted(Rect(26, 62, 34, 76))) < screening.residuals.max() / 2


def test_a_gap_that_changed_turns_a_speck_into_an_edit():
    speck = replace(DOUBTFUL, peaks=(-3, -3, -3))
    assert judge.probability(speck) < judge.SAME
    assert judge.probability(replace(speck, has_moved_its_neighbours=True)) > judge.EDIT


def test_the_reader_tells_another_digit_from_a_soft_scan():
    comma_to_five = Rect(108, 58, 124, 80)
    same, other = (
        readings(pair_of(printed(), softly_scanned(printed(text))), comma_to_five)
        for text in ("Pay 1,250 to the bearer", "Pay 1,750 to the bearer")
    )
    assert (same.characters_apart, same.is_sure, other.characters_apart) == (0, True, 1)
    assert other.log_odds > 3
    assert readings(pair_of(printed(), printed()), Rect(200, 250, 216, 270)) is None


def test_reading_tips_a_doubt_and_never_overrules_the_pixels():
    letter = replace(DOUBTFUL, kind=Kind.REPLACED, gained=0)
    alike, other = Readings(0, True, 0), Readings(1, False, 50)
    assert judge.probability(letter, alike) < judge.probability(letter)
    assert judge.probability(letter, other) > judge.probability(letter)
    for peak in np.arange(-8, 8, 0.5):
        region = replace(letter, peaks=(peak,) * 3)
        if judge.probability(region) > judge.UNMISTAKABLE:
            assert judge.probability(region, alike) > judge.EDIT
        if judge.probability(region) < 1 - judge.UNMISTAKABLE:
            assert judge.probability(region, other) < judge.EDIT


def test_two_captures_may_differ_in_weight_but_not_in_a_letter():
    bolder = np.where(cv2.GaussianBlur(printed(), (0, 0), 0.7) < 160, 0, 255).astype(np.uint8)
    assert not unlike_strokes(printed(), bolder).any()
    assert unlike_strokes(printed("Pay 1,750 to the bearer"), bolder)[3:5, 6:8].any()


@pytest.mark.parametrize("seed", range(5))
def test_components_are_measured_as_opencv_measures_them(seed):
    mask = cv2.blur(rng(seed).random((60, 81)), (3, 3)) > 0.55
    stats = cv2.connectedComponentsWithStats(mask.view(np.uint8))[2][1:]
    expected = {Rect.sized(*box) for *box, size in stats.tolist() if size >= 4}
    assert set(components(mask, 4)) == expected


def test_no_crowd_of_doubts_clears_a_plain_edit():
    crowded = replace(DOUBTFUL, twins=20, unease=500, rivals=500)
    assert judge.probability(crowded) < judge.probability(DOUBTFUL)
    assert judge.probability(replace(crowded, peaks=(10, 10, 10))) > judge.EDIT


@pytest.mark.parametrize(
    ("first", "second", "runs"),
    [("abcdefg", "abcXdefg", ["defg", "abc"]), ("abcabcde", "abcde", ["abcde"]), ("ab", "XY", [])],
)
def test_words_are_lined_up_in_the_longest_runs(first, second, runs):
    scores = np.array([[float(a == b) for b in second] for a in first], np.float32)
    assert ["".join(first[a] for a, _ in run) for run in common_runs(scores)] == runs


def test_a_text_layer_counts_only_where_the_pixels_bear_it_out():
    boxes = [Rect.sized(24 + 16 * at, 58, 16, 22) for at in range(8)]
    expected = list(zip("Pay1,250", boxes, strict=True))
    lying = list(zip("Say1,250", boxes, strict=True))
    assert exact.character_changes(pair_of(printed(), printed()), expected, lying) == []
    redrawn = pair_of(printed(), printed("Say 1,250 to the bearer"))
    changes = exact.character_changes(redrawn, expected, lying)
    assert {(c.kind, c.box) for c in changes} == {(Kind.REMOVED, boxes[0]), (Kind.ADDED, boxes[0])}


def test_the_faintest_new_line_on_a_drawn_page_is_new_detail():
    lined = printed()
    lined[250, 100:140] = 235
    (change,) = exact.new_detail(pair_of(printed(), lined), [])
    assert (change.kind, change.box) == (Kind.ADDED, Rect(99, 249, 141, 252))


def test_a_pale_shape_has_an_edge_and_a_stain_has_none():
    shape = printed()
    shape[200:280, 200:300] = 220
    stain = printed()
    stain[170:] = cv2.GaussianBlur(shape[170:], (0, 0), 22)
    (change,) = shading_changes(pair_of(printed(), shape), [], is_exact=False)
    assert change.kind is Kind.ADDED
    assert change.box == pytest.approx((200, 200, 300, 280), abs=8)
    assert shading_changes(pair_of(printed(), stain), [], is_exact=False) == []


def test_what_two_witnesses_saw_in_one_place_is_one_finding():
    box, seen = Rect(24, 58, 40, 80), Observation(pair_of(printed(), printed()))
    said = [Difference(kind, box, 1.0) for kind in (Kind.REMOVED, Kind.ADDED, Kind.UNCHECKED)]
    assert [(d.kind, d.box) for d in consolidated(said, seen)] == [(Kind.REPLACED, box)]
