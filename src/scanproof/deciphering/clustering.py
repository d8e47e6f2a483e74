"""Glyphs that look alike become one symbol, and letters that touch or broke are cut afresh."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import cv2
import numpy as np

from scanproof.compiling import compiled
from scanproof.deciphering.language import SPACE
from scanproof.deciphering.mending import Mending, mended
from scanproof.layout.letter_drawing import ROWS
from scanproof.layout.letters import Glyph, Word, joined
from scanproof.pixels import Array

_COLUMNS = 22
_ALIKE = 0.045  # the squared difference of two glyphs over their energy
_MODEL_USES = 4  # a symbol with this many may be looked for inside others
_EXPLAINED = 0.07


@dataclass(frozen=True)
class Cipher:
    words: list[list[int]]  # symbols count from 0
    clusters: list[list[Glyph]]

    @property
    def symbols(self) -> Array:
        """As the Markov model takes them: from 1, with a space after each word."""
        return np.array([s for word in self.words for s in (*(n + 1 for n in word), SPACE)])


def clustered(words: Sequence[Word]) -> Cipher:
    glyphs = [glyph for word in words for glyph in word]
    labels = _labels(looks_of(glyphs)).tolist()
    clusters: list[list[Glyph]] = [[] for _ in range(max(labels) + 1)]
    for glyph, label in zip(glyphs, labels, strict=True):
        clusters[label].append(glyph)
    spans = pairwise(accumulate(map(len, words), initial=0))
    return Cipher([labels[start:end] for start, end in spans], clusters)


def repaired(words: Sequence[Word], cipher: Cipher, how: Mending) -> Cipher:
    """What `clustered` gave, with broken letters mended and touching ones parted."""
    for _ in range(2):
        if not (whole_words := mended(words, cipher.words, how)):
            break
        words, cipher = whole_words, clustered(whole_words)
    sizes, models = np.array(list(map(len, cipher.clusters))), _Models(cipher.clusters)
    recut = [_recut(*word, sizes, models) for word in zip(words, cipher.words, strict=True)]
    return Cipher(recut, cipher.clusters)


def _recut(word: Word, labels: list[int], sizes: Array, models: _Models) -> list[int]:
    symbols: list[int] = []
    at = 0
    while at < len(word):
        if sizes[labels[at]] >= _MODEL_USES:
            symbols, at = [*symbols, labels[at]], at + 1
            continue
        # A rare glyph may be several letters, or with the next a letter that broke.
        together = (
            models.cut(word[at : at + 2])
            if at + 1 < len(word) and word[at + 1].left - word[at].right < 0.2
            else None
        )
        alone = models.cut(word[at : at + 1])
        if together and (not alone or len(together) <= len(alone)):
            symbols, at = symbols + together, at + 2
        else:
            symbols, at = symbols + (alone or [labels[at]]), at + 1
    return symbols


def _is_a_bare_stem(glyph: Glyph) -> bool:
    """No letter looks like this, and every n could be cut into two of them."""
    return glyph.top < 1.2 and glyph.right - glyph.left < 0.66


def _soft(image: Array) -> Array:
    return cv2.GaussianBlur(image, (3, 5), sigmaX=0.7, sigmaY=0.9, borderType=cv2.BORDER_CONSTANT)


def looks_of(glyphs: Sequence[Glyph]) -> Array:
    strip = np.concatenate([glyph.image for glyph in glyphs], axis=1)
    ends = np.cumsum([0, *(glyph.image.shape[1] for glyph in glyphs)])
    flat = _soft(_centred(strip, ends).reshape(-1, _COLUMNS)).reshape(len(glyphs), -1)
    return np.asarray(flat / (np.sqrt(np.einsum("ij,ij->i", flat, flat))[:, None] + 1e-6))


@compiled(fastmath=True)
def _centred(strip: Array, ends: Array) -> Array:
    """Each glyph on its ink, since a baseline is only known to a pixel or so."""
    looks = np.zeros((len(ends) - 1, ROWS, _COLUMNS), np.float32)
    for index, look in enumerate(looks):
        glyph = strip[:, ends[index] : ends[index + 1]]
        mass, xs, ys = 1e-6, 0.0, 0.0
        for (y, x), ink in np.ndenumerate(glyph):
            mass, xs, ys = mass + ink, xs + ink * x, ys + ink * y
        dx, dy = _COLUMNS / 2 - xs / mass, 0.85 * (ROWS / 2 - ys / mass)
        across, down = math.floor(dx), math.floor(dy)
        right, low = dx - across, dy - down
        for (y, x), ink in np.ndenumerate(glyph):
            row, column = y + down, x + across
            if ink and 0 <= row < ROWS - 1 and 0 <= column < _COLUMNS - 1:
                look[row, column] += ink * (1 - low) * (1 - right)
                look[row, column + 1] += ink * (1 - low) * right
                look[row + 1, column] += ink * low * (1 - right)
                look[row + 1, column + 1] += ink * low * right
    return looks


def _labels(looks: Array) -> Array:
    """Leaders first, and then twice to the nearest mean, which joins what noise had parted."""
    labels = _followers(looks, 1 - _ALIKE / 2)
    for _ in range(2):
        sizes = np.bincount(labels)
        means = _sums(looks, labels)[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]
        means /= np.linalg.norm(means, axis=1, keepdims=True) + 1e-6
        merged = _followers(means, 1 - _ALIKE / 4)
        labels = merged[_nearest(looks, means, int((sizes >= _MODEL_USES).sum()))]
    return np.asarray(np.unique(labels, return_inverse=True)[1])


def _nearest(looks: Array, means: Array, large: int) -> Array:
    """A glyph is likest the mean of itself alone, so the `large` first means are preferred."""
    nearest, is_open = np.zeros(len(looks), np.int64), np.ones(len(looks), bool)
    if large:
        likeness = looks @ means[:large].T
        nearest, is_open = likeness.argmax(1), likeness.max(1) < 1 - _ALIKE / 2
    likeness = looks[is_open] @ means.T
    likeness[:, large:] -= _ALIKE / 2
    nearest[is_open] = likeness.argmax(1)
    return nearest


@compiled(fastmath=True)
def _sums(looks: Array, labels: Array) -> Array:
    sums = np.zeros((labels.max() + 1, looks.shape[1]), np.float32)
    for index, label in enumerate(labels):
        for at in range(looks.shape[1]):
            sums[label, at] += looks[index, at]
    return sums


@compiled(fastmath=True)
def _followers(looks: Array, least: float) -> Array:
    """Each follows the first leader that is like it, or else becomes one."""
    labels, leaders, count = np.zeros(len(looks), np.int64), np.zeros(len(looks), np.int64), 0
    for index in range(len(looks)):
        label = 0
        while label < count:
            leader, likeness = leaders[label], np.float32(0)
            for at in range(looks.shape[1]):
                likeness += looks[index, at] * looks[leader, at]
            if likeness >= least:
                break
            label += 1
        if label == count:
            leaders[count], count = index, count + 1
        labels[index] = label
    return labels


class _Models:
    """The mean picture of each frequent symbol."""

    def __init__(self, clusters: list[list[Glyph]]) -> None:
        frequent = [n for n, own in enumerate(clusters) if len(own) >= _MODEL_USES]
        widths = [round(np.median([g.image.shape[1] for g in clusters[n]])) for n in frequent]
        kept = [
            (n, width)
            for n, width in zip(frequent, widths, strict=True)
            if width <= _COLUMNS and not _is_a_bare_stem(clusters[n][0])
        ]
        self._labels = np.array([n for n, _ in kept], np.int64)
        self._widths = np.array([width for _, width in kept], np.int64)
        self._pictures = np.zeros((len(kept), _COLUMNS * ROWS), np.float32)
        for picture, (n, width) in zip(self._pictures, kept, strict=True):
            sized = [cv2.resize(glyph.image, (width, ROWS)) for glyph in clusters[n][:30]]
            picture[: width * ROWS] = _soft(np.mean(sized, axis=0)).T.ravel()

    def cut(self, glyphs: Word) -> list[int] | None:
        """The symbols that, side by side, look like the glyphs; None if none do."""
        padded = cv2.copyMakeBorder(_soft(joined(glyphs).image), 1, 1, 1, 2, cv2.BORDER_CONSTANT)
        columns = np.stack([padded[lift : lift + ROWS].T.ravel() for lift in range(3)])
        energies = np.square(padded).sum(0)
        misfit, chosen = _tiled(columns, energies, self._pictures, self._widths)
        bar = _EXPLAINED * energies.sum()
        return self._labels[chosen].tolist() if len(chosen) and misfit < bar else None


@compiled(fastmath=True)
def _tiled(columns: Array, energies: Array, pictures: Array, widths: Array) -> tuple[float, Array]:
    """The cheapest row of pictures and skipped columns. Each may sit a pixel high or low.

    `columns` has the ink at each of those three heights; it and the pictures run column by column.
    """
    count = len(energies)
    costs, last = np.full(count + 1, 1e9), np.full(count + 1, -1)
    costs[0] = 0
    for x in range(count):
        skipped = costs[x] + energies[x]
        if skipped < costs[x + 1]:
            costs[x + 1], last[x + 1] = skipped, -1
        for model in range(len(widths)):
            end = x + widths[model]
            for lift in range(3 if x < end <= count else 0):
                seen, picture, misfit = columns[lift, x * ROWS :], pictures[model], np.float32(0)
                for at in range(widths[model] * ROWS):
                    misfit += (seen[at] - picture[at]) * (seen[at] - picture[at])
                cost = costs[x] + 0.3 + misfit
                if cost < costs[end]:
                    costs[end], last[end] = cost, model
    chosen, x = [], count
    while x:
        if last[x] >= 0:
            chosen.append(last[x])
        x -= widths[last[x]] if last[x] >= 0 else 1
    return costs[count], np.array(chosen[::-1], np.int64)
