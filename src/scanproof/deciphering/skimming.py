"""A quick reading, good enough to recognise a text by: one clustering, and no word list."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scanproof.deciphering import clustering, language, shapes, solving
from scanproof.layout.letters import Word
from scanproof.layout.orientation import Upright, upright
from scanproof.layout.pieces import Pieces
from scanproof.layout.spacing import word_spans
from scanproof.retrieval.tokens import tokens_of

_FEWEST_WORDS = 40
_MOST_WORDS = 3000  # a newspaper page has more; noise that passes for words has far more
_DECIPHERED_WORDS = 1000
_SAMPLE_SYMBOLS = 400  # tell the language
_READABLE = 0.15  # of the words, being known; with fewer, their first letters are noise
_ROUNDS = 5
_FULL_LINE, _PROSE_WORDS, _PROSE_SHARE = 6, 110, 0.7  # words; and how many are in such lines


class Skimmed(NamedTuple):
    words: list[str]
    tokens: bytes
    is_prose: bool


def skimmed(pieces: Pieces) -> Skimmed:
    lines = list(_spaced(upright(pieces)))
    words = [word for line in lines for word in line][:_MOST_WORDS]
    if len(words) < _FEWEST_WORDS:
        return Skimmed([], b"", False)
    read = _read([glyphs for glyphs, _ in words[:_DECIPHERED_WORDS]])
    read += [""] * (len(words) - len(read))
    running = sum(len(line) for line in lines if len(line) >= _FULL_LINE)
    is_prose = running >= max(_PROSE_WORDS, _PROSE_SHARE * sum(map(len, lines)))
    return Skimmed(read, tokens_of(read, [width for _, width in words]), is_prose)


def _spaced(page: Upright) -> Iterator[list[tuple[Word, int]]]:
    """Each line's words with their widths."""
    spans = word_spans(page.pieces.boxes, page.lines)
    for line, words, own in zip(page.lines, page.words, spans, strict=True):
        glyphs = [glyph for word in words for glyph in word]
        lefts = np.array([glyph.left for glyph in glyphs]) * line.x_height_px + 0.5
        edges = zip(
            np.searchsorted(lefts, own).tolist(), (own[:, 1] - own[:, 0]).tolist(), strict=True
        )
        yield [(glyphs[first:last], width) for (first, last), width in edges]


def _read(words: list[Word]) -> list[str]:
    if sum(map(len, words)) < _FEWEST_WORDS:
        return []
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
    longer = {word for word in read if len(word) >= 3}
    return read if sum(word in likeliest for word in longer) >= _READABLE * len(longer) else []
