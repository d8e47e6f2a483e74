"""A reading gives each slice of a line a chance for each character. PP-OCRv6 makes them here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from scanproof.documents.words import as_typed
from scanproof.networks import runner
from scanproof.networks.line_format import ink_of
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey

_HEIGHT_PX, _SLICE_PX = 48, 8  # of the recogniser's input
_IMPOSSIBLE = 1e-30
_VARIANTS = frozenset("“”„‘’‚–—−，：；（）％？！")


class Alphabet:
    """The first stands for no letter, and the last for a space."""

    def __init__(self, letters: Sequence[str]) -> None:
        self.letters = letters
        self._numbers: dict[str, list[int]] = {}
        for number, letter in enumerate(letters):
            for form in {letter, as_typed(letter) if letter in _VARIANTS else letter}:
                self._numbers.setdefault(form, []).append(number)

    def has(self, text: str) -> bool:
        return all(letter in self._numbers for letter in text)

    def forms_of(self, letter: str) -> list[int]:
        """Such as the straight and the curly forms of a quotation mark."""
        return self._numbers.get(letter) or self._numbers["?"]


class ReadLetter(NamedTuple):
    text: str
    place: float  # as a share of the strip's length
    chance: float  # where it is clearest
    begins_a_word: bool


@dataclass(frozen=True)
class Reading:
    chances: Array  # [slice, character]
    alphabet: Alphabet
    padding: int = 0  # slices at either end that lie beyond the strip

    @cached_property
    def letters(self) -> list[ReadLetter]:
        """The likeliest, without spaces."""
        best = self.chances.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        peaks = np.maximum.reduceat(self.chances[np.arange(len(best)), best], starts)
        # A letter that was nearly read casts its doubt on those beside it.
        near = np.minimum.reduceat(1 - self._passed_over, starts)
        near = np.minimum.reduce([near, np.roll(near, 1), np.roll(near, -1)])
        letters, begins = [], True
        for at, peak in zip(starts.tolist(), np.minimum(peaks, near).tolist(), strict=True):
            if (text := self.alphabet.letters[best[at]]).strip():
                place = (at + 0.5 - self.padding) / (len(best) - 2 * self.padding)
                letters.append(ReadLetter(text, place, peak, begins))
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
        return min([1 - float(self._passed_over.max()), *(own.chance for own in self.letters)])

    @cached_property
    def _passed_over(self) -> Array:
        """For each slice, the chance of a letter that is not read there or close by."""
        printed, best = self.chances[:, 1:-1], self.chances.argmax(axis=1)
        likeliest = printed.argmax(axis=1) + 1
        is_read = np.any([likeliest == np.roll(best, step) for step in range(-2, 3)], axis=0)
        return np.where(is_read, 0, self.chances[np.arange(len(best)), likeliest])

    def log_likelihood(self, text: str, goes_on: tuple[bool, bool] = (False, False)) -> float:
        """Of a text, however it is spaced: the forward pass of CTC (Graves et al. 2006).

        Where it `goes_on`, anything may stand before it, and after it.
        """
        labels = np.zeros(2 * len(text) + 1, int)
        labels[1::2] = list(map(ord, text))
        emitted = np.empty((len(self.chances), len(labels)))
        emitted[:, ::2] = self.chances[:, :1] + self.chances[:, -1:]
        for at, letter in enumerate(text):
            emitted[:, 2 * at + 1] = self.chances[:, self.alphabet.forms_of(letter)].sum(axis=1)
        for end, is_open in zip((0, -1), goes_on, strict=True):
            emitted[:, end] = 1 if is_open else emitted[:, end]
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
    tones = 1 - 2 * ink_of(strip, slices * _SLICE_PX, _HEIGHT_PX)
    batch = np.broadcast_to(tones, (1, 3, *tones.shape)).copy()
    return Reading(runner.run_named(Network.READER, {"x": batch})[0], _alphabet())


def is_known(text: str) -> bool:
    """Whether the reader has all of its letters."""
    return _alphabet().has("".join(filter(str.isalpha, text)))


@cache
def _alphabet() -> Alphabet:
    return Alphabet(["", *runner.metadata(Network.READER)["character"].splitlines(), " "])
