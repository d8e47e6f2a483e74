"""Our own reader of Latin print. It knows no words, and tells pen and strikes from letters."""

from typing import NamedTuple

import numpy as np

from scanproof.networks import runner
from scanproof.networks.line_format import ALPHABET, HEIGHT_PX, SLICE_PX, ink_of
from scanproof.networks.pair_format import probability_of
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey
from scanproof.recognition.reader import Alphabet, Reading

_ALPHABET = Alphabet(ALPHABET)
_PAPER_SLICES = 4  # to each side


class QuickReading(NamedTuple):
    reading: Reading
    unread: Array  # [slice, Unread], as probabilities


def read_quickly(strip: Grey) -> QuickReading:
    slices = max(round(strip.shape[1] * HEIGHT_PX / len(strip) / SLICE_PX), 2)
    ink = np.pad(ink_of(strip, slices * SLICE_PX), ((0, 0), (_PAPER_SLICES * SLICE_PX,) * 2))
    logits = runner.run(Network.QUICK_READER, ink[None, None])[0]
    letters, unread = np.split(logits, [len(ALPHABET)], axis=1)
    chances = np.exp(letters - letters.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    inside = unread[_PAPER_SLICES:-_PAPER_SLICES]
    return QuickReading(Reading(chances, _ALPHABET, _PAPER_SLICES), probability_of(inside))
