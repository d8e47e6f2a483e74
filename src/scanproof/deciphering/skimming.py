"""A quick reading, good enough to recognise a text by: one clustering, and no word list."""

from typing import NamedTuple

import numpy as np

from scanproof.deciphering import clustering, glyphs, language, shapes, solving
from scanproof.deciphering.pieces import Pieces

_FEWEST_WORDS = 40
_MOST_WORDS = 3000  # a newspaper page has more; noise that passes for words has far more
_SAMPLE_SYMBOLS = 400  # tell the language
_ROUNDS = 5


class Skimmed(NamedTuple):
    words: list[str]
    known_words: float  # the share of the longer ones that are in the language's list


def skimmed(pieces: Pieces) -> Skimmed:
    words = _upright_words(pieces)[:_MOST_WORDS]
    if len(words) < _FEWEST_WORDS:
        return Skimmed([], 0)
    cipher = clustering.clustered(words)
    languages, symbols = [language.shipped(code) for code in language.SHIPPED], cipher.symbols
    middle = symbols[max(len(symbols) - _SAMPLE_SYMBOLS, 0) // 2 :][:_SAMPLE_SYMBOLS]
    prior, likeliest = max(
        zip(shapes.priors(cipher.clusters, languages), languages, strict=True),
        key=lambda option: solving.first_guess(middle, option[0], option[1], 2).log_likelihood,
    )
    key = solving.by_shape_and_model(symbols, prior, likeliest, _ROUNDS)
    letters = [likeliest.alphabet[n] for n in key.chances[1:].argmax(1)]
    read = ["".join([letters[n] for n in word]) for word in cipher.words]
    longer = {word for word in read if len(word) >= 4}
    return Skimmed(read, sum(word in likeliest for word in longer) / max(len(longer), 30))


def _upright_words(pieces: Pieces) -> list[glyphs.Word]:
    """Letters are mostly higher than wide, and more rise from the line than hang from it."""
    widths, heights = (pieces.boxes[:, 2:] - pieces.boxes[:, :2]).T
    large = np.maximum(widths, heights) > np.percentile(np.append(heights, 0), 30)
    is_sideways = np.sum(widths[large] > 1.8 * heights[large]) > np.sum(
        heights[large] > 1.8 * widths[large]
    )
    pieces = pieces.turned(1) if is_sideways else pieces
    words = _words(pieces)
    balance = sum((g.top > 1.3) - (g.bottom < -0.3) for word in words for g in word)
    return words if balance >= 0 else _words(pieces.turned(2))


def _words(pieces: Pieces) -> list[glyphs.Word]:
    return [word for line in glyphs.lines_of_words(pieces) for word in line]
