"""From a sequence of symbols to its key: the Markov model first, and then whole words."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from scanproof.deciphering import markov
from scanproof.deciphering.language import SPACE, Language
from scanproof.pixels import Array

_MOST_STARTS, _RESTARTED_SYMBOLS = 12, 1600
_FREQUENT = 12  # uses; the model is sure enough of such a symbol that few letters need trying
Readings = Mapping[int, Mapping[str, float]]  # for a symbol, what else it may be, with a log prior


def by_shape_and_model(
    symbols: Array, prior: Array, language: Language, rounds: int = 25
) -> markov.Key:
    key = first_guess(symbols, prior, language, rounds=6)
    return markov.learnt(_led(symbols), key.chances + 1e-3, prior, language.trigrams, rounds, 8)


def first_guess(symbols: Array, prior: Array, language: Language, rounds: int) -> markov.Key:
    """A letter has many symbols here, so the binomial only rules out letters that are too rare."""
    seen = np.bincount(symbols, minlength=len(prior))[:, None]
    binomial = markov.binomial_start(symbols, len(prior), language) ** 0.1 + 0.01
    start = language.frequencies * np.where(seen > len(symbols) * language.frequencies, binomial, 1)
    return markov.learnt(_led(symbols), start, prior, language.bigrams, rounds, 14)


def by_model(symbols: Array, language: Language, *, trigrams: bool = True) -> markov.Key:
    """The paper's method, for one symbol a letter. A short cipher gets several starts."""
    count, letters = int(symbols.max()) + 1, len(language.alphabet)
    start, flat = markov.binomial_start(symbols, count, language), np.ones((count, letters))
    rng, keys = np.random.default_rng(0), []
    for attempt in range(min(max(_RESTARTED_SYMBOLS // len(symbols), 1), _MOST_STARTS)):
        shaken = (start**0.3 + 0.02) * rng.uniform(0.3, 1, start.shape) if attempt else start + 1e-3
        key = markov.learnt(_led(symbols), shaken, flat, language.bigrams, 30, letters)
        if trigrams:
            key = markov.learnt(_led(symbols), key.chances + 0.003, flat, language.trigrams, 30, 12)
        keys.append(key)
    return max(keys, key=lambda key: key.log_likelihood)


def by_words(
    symbols: Array, key: markov.Key, prior: Array, language: Language, others: Readings
) -> list[str]:
    """Each symbol's text, changed one symbol at a time while that makes the words likelier."""
    reading = [language.alphabet[letter] for letter in key.chances.argmax(1)]
    words = Counter(
        tuple(w[w != SPACE].tolist()) for w in np.split(symbols, np.flatnonzero(symbols == SPACE))
    )
    holding: dict[int, list[tuple[tuple[int, ...], int]]] = defaultdict(list)
    for word, times in words.items():
        for symbol in set(word):
            holding[symbol].append((word, times))
    seen, log_chance = np.bincount(symbols).tolist(), cache(language.log_chance)
    uses: Counter[str] = Counter()
    for symbol in holding:
        uses[reading[symbol]] += seen[symbol]

    def worth(symbol: int, text: str, log_prior: float) -> float:
        reading[symbol] = text
        spelt = sum(
            n * log_chance("".join([reading[s] for s in word])) for word, n in holding[symbol]
        )
        # A letter that has two symbols must choose between them each time it is printed.
        return (
            spelt
            + log_prior * min(seen[symbol], 3)
            - _choosing(uses[text], seen[symbol]) * (len(text) == 1)
        )

    for _ in range(3):
        before = reading.copy()
        for symbol in sorted(holding, key=lambda symbol: -seen[symbol]):
            options = _options(key.chances[symbol], prior[symbol], seen[symbol], language)
            options |= others.get(symbol, {})
            uses[reading[symbol]] -= seen[symbol]
            reading[symbol] = max(options, key=lambda text: worth(symbol, text, options[text]))
            uses[reading[symbol]] += seen[symbol]
        if reading == before:
            break
    return reading


def _options(chances: Array, prior: Array, seen: int, language: Language) -> dict[str, float]:
    ranked = np.argsort(-(chances + 1e-3) * prior, kind="stable")[: 5 if seen > _FREQUENT else 28]
    return {language.alphabet[n]: math.log(prior[n]) for n in ranked if n != SPACE}


def _choosing(others: int, own: int) -> float:
    total = others + own
    return own * math.log(total / own) + others * math.log(total / others) if others else 0


def _led(symbols: Sequence[int] | Array) -> Array:
    return np.concatenate([[SPACE, SPACE], symbols, [SPACE]]).astype(np.int64)
