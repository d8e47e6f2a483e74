"""The glyph network on the least usual glyphs of a picture."""

import math

import numpy as np

from scanproof.networks import runner
from scanproof.networks.weights import Network
from scanproof.pixels import Array
from scanproof.recognition.quick_reader import read_quickly
from scanproof.tampering.glyphs.windows import FEWEST_GLYPHS, Windows, has_an_exact_twin
from scanproof.tampering.outcomes import Clue, Examination
from scanproof.tampering.protocol import Detector
from scanproof.tampering.view import View
from scanproof.verdicts import Kind

# All logits. docs/training.md says how they were set.
_SUSPECT_FROM, _LOOKED_AT_AGAIN = 5.0, 3.0
_A_LETTER = -4.0  # a page has some fifty letters to each digit, and few are worth forging
_REASON = "A character differs in shape, size or place from its like elsewhere on the page."


class Glyphs(Detector):
    kinds = (Kind.ODD_GLYPH,)

    def obstacle(self, view: View) -> str | None:
        if not view.is_a_scan:
            return "The page holds no scan."
        is_too_little = len(view.lettering.boxes) < FEWEST_GLYPHS
        return "It has too few characters to compare." if is_too_little else None

    def on_page(self, view: View, found: Examination) -> None:
        lettering = view.lettering
        glyphs = (windows := Windows(lettering)).least_usual()
        for glyph, logit in zip(glyphs, logits_of(windows.around(glyphs)), strict=True):
            if logit > _SUSPECT_FROM:
                box = lettering.fractions(lettering.box_of(slice(glyph, glyph + 1)).grown(2))
                score = 1 / (1 + math.exp(_SUSPECT_FROM - logit - 1))
                found.clues.append(Clue({Kind.ODD_GLYPH: _REASON}, score, box))


def logits_of(windows: Array) -> Array:
    """The network's worst mistakes hang on a pixel, so a suspect is also seen shifted."""
    logits, differs = np.full(len(windows), -np.inf), ~has_an_exact_twin(windows)
    if differs.any():
        logits[differs] = runner.run(Network.GLYPHS, windows[differs])
    for at in np.flatnonzero(logits > _LOOKED_AT_AGAIN):
        shifts = [np.roll(windows[at], (y, x), (1, 2)) for y in (-1, 0, 1) for x in (-1, 0, 1)]
        views = np.stack([*shifts, *(own[..., ::-1] for own in shifts[::2])])
        logits[at] = runner.run(Network.GLYPHS, views).mean() + _A_LETTER * _is_a_letter(
            windows[at]
        )
    return logits


def _is_a_letter(window: Array) -> bool:
    letters = read_quickly(255 - window[0]).reading.letters
    middle = min(letters, key=lambda own: abs(own.place - 0.5), default=None)
    return not (middle and middle.text.isdigit())
