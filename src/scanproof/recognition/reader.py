"""The PP-OCRv6 recogniser, which gives each slice of a line a chance for each character."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from scanproof.networks import runner
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey

_HEIGHT_PX, _SLICE_PX = 48, 8  # of the recogniser's input
_LEAST_CONTRAST = 40  # grey levels; bare paper is not raised to black
_IMPOSSIBLE = 1e-30


class ReadLetter(NamedTuple):
    text: str
    place: float  # as a share of the strip's length
    chance: float  # where it is clearest
    begins_a_word: bool


@dataclass(frozen=True)
class Reading:
    chances: Array  # [slice, character]; 0 stands for none, and the last for a space

    @cached_property
    def letters(self) -> list[ReadLetter]:
        """The likeliest, without spaces."""
        best = self.chances.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        peaks = np.maximum.reduceat(self.chances[np.arange(len(best)), best], starts)
        letters, begins = [], True
        for at, peak in zip(starts.tolist(), peaks.tolist(), strict=True):
            if (text := _alphabet()[best[at]]).strip():
                letters.append(ReadLetter(text, (at + 0.5) / len(best), peak, begins))
            begins = text.isspace() if text else begins
        return letters

    @property
    def text(self) -> str:
        return "".join(letter.text for letter in self.letters)

    @property
    def spaced_text(self) -> str:
        return "".join(" " * own.begins_a_word + own.text for own in self.letters).strip()

    @property
    def least_chance(self) -> float:
        """Of its letters, and of there being no other among them."""
        printed = self.chances[:, 1:-1]
        is_another = ~np.isin(printed.argmax(axis=1) + 1, self.chances.argmax(axis=1))
        missed = float(printed[is_another].max(initial=0))
        return min([1 - missed, *(letter.chance for letter in self.letters)])

    def log_likelihood(self, text: str) -> float:
        """Of a text, however it is spaced: the forward pass of CTC (Graves et al. 2006)."""
        labels = np.zeros(2 * len(text) + 1, int)
        labels[1::2] = [_numbers().get(letter, _numbers()["?"]) for letter in text]
        emitted = self.chances[:, labels].astype(float)
        emitted[:, ::2] += self.chances[:, -1:]
        may_skip = labels[2:] != labels[:-2]
        total, paths = 0.0, np.eye(1, len(labels))[0]
        for chances in emitted:
            reached = paths.copy()
            reached[1:] += paths[:-1]
            reached[2:] += paths[:-2] * may_skip
            paths = reached * (chances + _IMPOSSIBLE)
            total, paths = total + np.log(paths.sum()), paths / paths.sum()
        return float(total + np.log(paths[-2:].sum() + _IMPOSSIBLE))


def read(strip: Grey, stretch: float = 1) -> Reading:
    """With a `stretch` above 1 it takes longer, and drops fewer narrow letters."""
    slices = max(round(stretch * strip.shape[1] * _HEIGHT_PX / len(strip) / _SLICE_PX), 2)
    sized = cv2.resize(strip, (slices * _SLICE_PX, _HEIGHT_PX), interpolation=cv2.INTER_CUBIC)
    darkest, lightest = np.percentile(sized[::2, ::2], [1, 99])
    tones = 1 - 2 * (lightest - sized) / max(lightest - darkest, _LEAST_CONTRAST)
    batch = np.broadcast_to(tones.clip(-1, 1).astype(np.float32), (1, 3, *sized.shape))
    return Reading(runner.run_named(Network.READER, {"x": batch.copy()})[0])


def is_known(text: str) -> bool:
    """Whether the reader has all of its letters."""
    return all(letter in _numbers() for letter in text if letter.isalpha())


@cache
def _alphabet() -> list[str]:
    return ["", *runner.metadata(Network.READER)["character"].splitlines(), " "]


@cache
def _numbers() -> dict[str, int]:
    return {letter: number for number, letter in enumerate(_alphabet())}
