"""The passages that two pages share, by local alignment of their tokens (Smith and Waterman)."""

import numpy as np

from scanproof.compiling import compiled
from scanproof.pixels import Array, Mask
from scanproof.retrieval.tokens import RHYTHM_WORDS, letters_and_steps, rhythms

# Logs of how much likelier each is in a copy than in another text.
_BY_STEPS_APART = np.array([1.1, 0.1, -1.2, -1.8, -2, -2, -2, -2], np.float32)
_SAME_LETTER, _OTHER_LETTER, _LOST_WORD = 1.5, -0.35, -3.0
_PASSAGE = 22.0  # chance gives about 18 at most
_CEILING = 30.0  # so that a long passage cannot carry on across a paragraph that differs
_MOST_REPEATS = 2  # of a rhythm on a page; tables and leaders repeat theirs more, on any page


def shared_words(first: bytes, second: bytes) -> tuple[Mask, Mask]:
    """For each telling word of either page, whether it is in a passage that the other has too."""
    own, other = _described(first), _described(second)
    in_own, in_other = _shared(own, other)
    return in_own[own[:, 2] > 0], in_other[other[:, 2] > 0]


def _described(tokens: bytes) -> Array:
    """[word, (letter, step, whether it tells anything)]."""
    letters, steps = letters_and_steps(tokens)
    beats = rhythms(steps, RHYTHM_WORDS)
    _, kinds, counts = np.unique(beats, return_inverse=True, return_counts=True)
    repeats = np.convolve(np.append(counts[kinds] > _MOST_REPEATS, False), np.ones(RHYTHM_WORDS))
    return np.column_stack([letters, steps, np.resize(repeats, len(steps)) == 0])


@compiled()
def _shared(own: Array, other: Array) -> tuple[Mask, Mask]:
    """A word counts where the alignments that reach it from both sides make a passage together."""
    before, after = _reaching(own, other), _reaching(own[::-1].copy(), other[::-1].copy())
    first, second = np.zeros(len(own), np.bool_), np.zeros(len(other), np.bool_)
    for a in range(len(own)):
        for b in range(len(other)):
            up_to, onward = before[a + 1, b + 1], after[len(own) - a, len(other) - b]
            if min(up_to, onward) > 1 and up_to + onward >= _PASSAGE:
                first[a] = second[b] = True
    return first, second


@compiled(fastmath=True)
def _reaching(own: Array, other: Array) -> Array:
    """The score of the best alignment that ends at each two words, counting from 1."""
    best = np.zeros((len(own) + 1, len(other) + 1), np.float32)
    for a in range(len(own)):
        for b in range(len(other)):
            score = _BY_STEPS_APART[abs(own[a, 1] - other[b, 1])]
            if own[a, 0] and other[b, 0]:
                score += _SAME_LETTER if own[a, 0] == other[b, 0] else _OTHER_LETTER
            score = score if own[a, 2] and other[b, 2] else min(score, -0.1)
            skipping = max(best[a, b + 1], best[a + 1, b]) + _LOST_WORD
            best[a + 1, b + 1] = min(max(best[a, b] + score, skipping, 0), _CEILING)
    return best
