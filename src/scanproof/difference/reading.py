"""The witness that reads: whether the original's characters still stand there on the scan."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from scanproof.pixels import Rect
from scanproof.recognition.reader import read
from scanproof.recognition.strips import strip_around
from scanproof.registration.overlay import Overlay

_LIKELIER_THAN_NOT, _SURE = -0.7, -0.2  # log-likelihoods
_NEAR = 0.5  # of a strip's height


class Readings(NamedTuple):
    characters_apart: int
    is_sure: bool  # that the scan has the original's text
    log_odds: float  # for the text that was read on the scan, against the original's


def readings(pair: Overlay, box: Rect) -> Readings | None:
    """None where the reader fails on the original itself, as in scripts that it lacks."""
    if not (strip := strip_around(pair.original, box)):
        return None
    before = read(pair.original[strip.window])
    places = (strip.left + letter.place * strip.width for letter in before.letters)
    is_covered = any(abs(x - box.centre[0]) < _NEAR * strip.height for x in places)
    if not is_covered or before.log_likelihood(before.text) < _LIKELIER_THAN_NOT:
        return None
    now = read(pair.scan[strip.window])
    unchanged = now.log_likelihood(before.text)
    return Readings(
        Levenshtein.distance(before.text, now.text),
        unchanged > _SURE,
        now.log_likelihood(now.text) - unchanged,
    )
