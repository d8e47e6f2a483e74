"""Tokens, phrases and paragraphs, with no archive."""

import cv2
import numpy as np
import pytest
from paper import pages
from prose import LETTER, STORY
from rapidfuzz.distance import LCSseq

from scanproof.deciphering.skimming import skimmed
from scanproof.layout.pieces import components_of
from scanproof.retrieval import paragraph_matching, phrases
from scanproof.retrieval.tokens import letters_and_steps, tokens_of_text

BOXES = np.array(
    [
        (0.1, 0.30, 0.9, 0.52),
        (0.1, 0.10, 0.9, 0.20),
        (0.1, 0.60, 0.9, 0.69),
        (0.1, 0.70, 0.6, 0.76),
        (0.2, 0.80, 0.5, 0.85),
        (0.1, 0.25, 0.3, 0.27),
    ]
)
JOINED = np.vstack([BOXES[:2], (0.1, 0.6, 0.9, 0.76), BOXES[4:]])
SPLIT = np.vstack([BOXES[1:], (0.1, 0.3, 0.9, 0.4), (0.1, 0.41, 0.9, 0.52)])


def test_the_stored_tokens_and_phrases_stay_the_same():
    """Stored archives are searched with these. A change needs a new format and a migration."""
    assert list(tokens_of_text("The Écu is (worth) 12")) == [163, 42, 73, 190, 0]
    found = phrases.sampled(tokens_of_text(STORY))
    assert (len(found.keys), found.keys.sum(), found.starts.sum()) == (88, 23397971616, 7251)


def test_a_text_in_another_script_has_phrases_that_part_of_it_finds():
    cyrillic = STORY.lower().translate({ord("a") + n: ord("а") + n for n in range(26)})
    stored = phrases.sampled(tokens_of_text(cyrillic)).keys
    half, other = cyrillic[len(STORY) // 2 :], cyrillic[::-1]
    shared = [np.isin(phrases.every(tokens_of_text(t)).keys, stored).sum() for t in (half, other)]
    assert shared[0] > 15
    assert shared[1] == 0


@pytest.mark.parametrize("turns", range(4))
def test_first_letters_are_read_where_the_hairlines_are_gone(turns):
    whole = pages(LETTER.typeset())[0][:1400]
    broken = np.where(cv2.GaussianBlur(whole, (0, 0), 1.3) < 105, 0, 255).astype(np.uint8)
    assert len(components_of(broken, 0.5).boxes) > 1.2 * len(components_of(whole).boxes)
    broken = np.ascontiguousarray(np.rot90(broken, turns))
    tokens = skimmed(broken, components_of(broken)).tokens, tokens_of_text(STORY)
    read, true = (letters_and_steps(own)[0].tolist() for own in tokens)
    assert LCSseq.similarity(read, true) > 0.85 * len(true)


@pytest.mark.parametrize("seen", [BOXES, JOINED, SPLIT], ids=["same", "joined", "split"])
def test_paragraphs_match_though_two_are_joined_or_one_is_split(seen):
    moved = BOXES + np.outer([0, 0.02, -0.03, -0.03, 0.04, 0.02], [0, 1, 0, 1])
    known = np.vstack([moved, BOXES, BOXES[:1]])
    ends = np.array([0, 6, 12, 13, 13])
    others = paragraph_matching.scores(0.96 * seen + 0.01, known, ends).tolist()
    assert others.pop(1) > 0.9
    assert max(others) < 0.5
