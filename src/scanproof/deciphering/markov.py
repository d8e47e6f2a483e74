"""The paper's hidden Markov model: letters are the states, and a page's symbols what they emit."""

from dataclasses import dataclass

import numpy as np

from scanproof.compiling import compiled
from scanproof.deciphering.language import SPACE, Language
from scanproof.pixels import Array

_UNLIKELY = 1e-4  # beside a symbol's likeliest letter; such letters are not followed


@dataclass(frozen=True)
class Key:
    chances: Array  # [symbol, letter]; each row sums to 1
    log_likelihood: float


def binomial_start(symbols: Array, count: int, language: Language) -> Array:
    """[symbol, letter]: how well a letter's frequency explains how often a symbol occurs."""
    seen, shares = np.bincount(symbols, minlength=count)[:, None], language.frequencies
    logs = seen * np.log(shares) + (len(symbols) - seen) * np.log1p(-shares)
    return np.asarray(np.exp(logs - logs.max(1, keepdims=True)))


def learnt(
    symbols: Array, start: Array, prior: Array, transitions: Array, rounds: int, most_letters: int
) -> Key:
    """Forward-backward with the transitions fixed. Symbol 0 is the space, and is known to be.

    `prior` [symbol, letter] is what a symbol's shape says, and weighs on every round.
    """
    chances, likelihood = start * prior, -np.inf
    seen = np.bincount(symbols, minlength=len(start))[:, None]
    for _ in range(rounds):
        chances[SPACE], chances[:, SPACE] = 0, 0
        chances[SPACE, SPACE] = 1
        chances /= chances.sum(1, keepdims=True)
        # The half keeps a symbol that occurs once from simply confirming the first guess at it.
        uses = np.maximum(seen - 0.5, 0) * chances + 0.5 * prior / prior.sum(1, keepdims=True) * (
            seen > 0
        )
        uses[SPACE], uses[1:, SPACE] = chances[SPACE], 0
        emitted = uses / (uses.sum(0) + 1e-9) * prior
        letters = np.argsort(-uses * prior, axis=1, kind="stable")[:, :most_letters]
        weights = np.take_along_axis(uses * prior, letters, 1)
        counts = (weights > _UNLIKELY * weights[:, :1]).sum(1)
        chances, before = np.full(start.shape, 1e-12), likelihood
        likelihood = _expect(symbols, letters, counts, emitted, transitions, chances)
        if abs(likelihood - before) < 2e-4 * len(symbols):
            break
    return Key(chances / chances.sum(1, keepdims=True), likelihood)


@compiled(fastmath=True)
def _expect(
    symbols: Array, letters: Array, counts: Array, emitted: Array, transitions: Array, uses: Array
) -> float:
    """Adds each symbol's expected uses as each letter. A state is two letters; spaces lead."""
    length, most = len(symbols), letters.shape[1]
    forward, scales = np.zeros((length, most, most), np.float32), np.ones(length)
    forward[1, 0, 0] = 1
    for t in range(2, length):
        first, second, third = symbols[t - 2], symbols[t - 1], symbols[t]
        total = 1e-300
        for b in range(counts[second]):
            for c in range(counts[third]):
                reach = 0.0
                for a in range(counts[first]):
                    step = transitions[letters[first, a], letters[second, b], letters[third, c]]
                    reach += forward[t - 1, a, b] * step
                reach *= emitted[third, letters[third, c]]
                forward[t, b, c] = reach
                total += reach
        forward[t, : counts[second], : counts[third]] /= total
        scales[t] = total
    backward, earlier = np.ones((most, most)), np.ones((most, most))
    for t in range(length - 1, 1, -1):
        first, second, third = symbols[t - 2], symbols[t - 1], symbols[t]
        earlier[: counts[first], : counts[second]] = 0
        for b in range(counts[second]):
            for c in range(counts[third]):
                letter = letters[third, c]
                uses[third, letter] += forward[t, b, c] * backward[b, c]
                onward = backward[b, c] * emitted[third, letter] / scales[t]
                for a in range(counts[first]):
                    earlier[a, b] += (
                        transitions[letters[first, a], letters[second, b], letter] * onward
                    )
        backward, earlier = earlier, backward
    return float(np.log(scales).sum())
