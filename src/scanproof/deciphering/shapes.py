"""What a symbol's height, depth, width, dot and holes say about its letter."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from scanproof.deciphering.language import DIGIT, Language
from scanproof.layout.letters import Glyph
from scanproof.pixels import Array

# Top, bottom and width in x-heights, and holes, as in ordinary roman type.
_SMALL = {
    "acesz": (1, 0, 0.9),
    "o": (1, 0, 1.0),
    "nuvx": (1, 0, 1.1),
    "r": (1, 0, 0.78),
    "mw": (1, 0, 1.62),
    "bdhkß": (1.55, 0, 1.1),
    "l": (1.55, 0, 0.52),
    "f": (1.55, 0, 0.82),
    "t": (1.3, 0, 0.62),
    "i": (1.5, 0, 0.52),
    "j": (1.5, -0.45, 0.55),
    "gpqy": (1, -0.45, 1.08),
}
_CAPITAL_WIDTHS = {"ij": 0.75, "mw": 1.95, "sflp": 1.2}
_HOLES = dict.fromkeys("abdeopq", 1) | {"g": 2}
_CAPITAL_HOLES = dict.fromkeys("adopqr", 1) | {"b": 2}
_SPREADS = np.array([0.12, 0.11, 0.16])  # the width's is of its log
_CAPITALS = 0.12
_ANYTHING = 2e-4  # a broken or italic letter may look like no letter at all


def priors(clusters: Sequence[Sequence[Glyph]], languages: Sequence[Language]) -> list[Array]:
    """[symbol, letter] for each language, the space first; 1 for the letter that fits best."""
    sizes = np.array([len(own) for own in clusters])
    sampled = np.minimum(sizes, 20)
    measures = [
        (g.top, g.bottom, g.right - g.left, g.has_mark, min(g.holes, 2))
        for own in clusters
        for g in own[:20]
    ]
    seen = np.add.reduceat(np.array(measures), sampled.cumsum() - sampled) / sampled[:, None]
    # Typefaces differ in how wide they run and how far their ascenders reach.
    is_low, is_tall = seen[:, 0] < 1.15, (seen[:, 0] > 1.35) & (seen[:, 3] < 0.5)
    if is_low.any() and is_tall.any():
        seen[:, 2] *= 0.97 / np.median(np.repeat(seen[is_low, 2], sizes[is_low]))
        ascender = np.median(np.repeat(seen[is_tall, 0], sizes[is_tall]))
        seen[:, 0] = 1 + (seen[:, 0] - 1) * 0.55 / (ascender - 1)
    letters = {letter for language in languages for letter in language.alphabet}
    fits = {letter: np.append(1, _fit(seen, letter) + _ANYTHING) for letter in letters}
    tables = [np.column_stack([fits[letter] for letter in own.alphabet]) for own in languages]
    return [table / table.max(1, keepdims=True) for table in tables]


def _fit(seen: Array, letter: str) -> Array:
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if letter == DIGIT:
        return 0.3 * _likeness(seen, (1.45, 0, 0.95), False, 0.5)
    small = next((shape for letters, shape in _SMALL.items() if base in letters), None)
    if small is None:
        return np.full(len(seen), 0.05 * (letter != " "))
    if accents:
        small = (1, -0.4, small[2]) if letter == "ç" else (1.5, *small[1:])
    has_mark = base in "ij" or (bool(accents) and letter != "ç")
    width = next((width for letters, width in _CAPITAL_WIDTHS.items() if base in letters), 1.45)
    capital = _likeness(seen, (1.52, 0, width), False, _CAPITAL_HOLES.get(base, 0))
    return _likeness(seen, small, has_mark, _HOLES.get(base, 0)) + _CAPITALS * capital


def _likeness(
    seen: Array, shape: tuple[float, float, float], has_mark: bool, holes: float
) -> Array:
    apart = np.column_stack([seen[:, :2] - shape[:2], np.log(seen[:, 2] / shape[2])]) / _SPREADS
    # Hairlines break, which opens a hole; serifs seldom meet to close one.
    wrong_holes = np.maximum(holes - seen[:, 4], 0) + 2.5 * np.maximum(seen[:, 4] - holes, 0)
    misfit = np.square(apart).sum(1) / 2 + 3.5 * np.abs(seen[:, 3] - has_mark) + 1.3 * wrong_holes
    return np.asarray(np.exp(-misfit))
