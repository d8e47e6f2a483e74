"""The PP-OCRv6 recogniser, which gives each slice of a line a chance for each character."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from scanproof.networks import runner
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey

_HEIGHT_PX, _SLICE_PX = 48, 8  # of the recogniser's input
_LEAST_CONTRAST = 40  # grey levels; bare paper is not raised to black
_IMPOSSIBLE = 1e-30


@dataclass(frozen=True)
class Reading:
    chances: Array  # [slice, character]; 0 stands for none, and the last for a space

    @cached_property
    def letters(self) -> list[tuple[str, float]]:
        """The likeliest characters but spaces, each with its place as a share of the strip."""
        return [(letter, place) for letter, place in self._likeliest if letter.strip()]

    @property
    def spaced_text(self) -> str:
        return " ".join("".join(letter for letter, _ in self._likeliest).split())

    @property
    def least_chance(self) -> float:
        """Of its characters, each where it is clearest, and of there being no other."""
        best, printed = self.chances.argmax(axis=1), self.chances[:, 1:-1].max(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        peaks = np.maximum.reduceat(printed, starts)
        is_letter = (best[starts] > 0) & (best[starts] < self.chances.shape[1] - 1)
        between = ~np.isin(self.chances[:, 1:-1].argmax(axis=1) + 1, best)
        return float(min(peaks[is_letter].min(initial=1), 1 - printed[between].max(initial=0)))

    @cached_property
    def _likeliest(self) -> list[tuple[str, float]]:
        best = self.chances.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=0) != 0)
        return [(_alphabet()[best[at]], (at + 0.5) / len(best)) for at in starts.tolist()]

    @property
    def text(self) -> str:
        return "".join(letter for letter, _ in self.letters)

    def log_likelihood(self, text: str) -> float:
        """Of a text, however it is spaced: the forward pass of CTC (Graves et al. 2006)."""
        labels = np.zeros(2 * len(text) + 1, int)
        labels[1::2] = [_numbers()[letter] for letter in text]
        emitted = self.chances[:, labels].astype(float)
        emitted[:, ::2] += self.chances[:, -1:]
        may_skip = labels[2:] != labels[:-2]
        paths = np.eye(1, len(labels))[0]
        for chances in emitted:
            reached = paths.copy()
            reached[1:] += paths[:-1]
            reached[2:] += paths[:-2] * may_skip
            paths = reached * chances
        return float(np.log(paths[-2:].sum() + _IMPOSSIBLE))


def read(strip: Grey) -> Reading:
    slices = max(round(strip.shape[1] * _HEIGHT_PX / len(strip) / _SLICE_PX), 2)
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
