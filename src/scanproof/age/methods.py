"""The ways to get from reference pages to another page's year or label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scanproof.pixels import Array

Value = int | str
_NEIGHBOURS = 3
_SHRINKAGE = 10.0  # with a few dozen sources, no one trait may be trusted far
_WILDEST = 3.0  # deviations; a trait that was mismeasured counts no more than this


@dataclass(frozen=True)
class Pages:
    traits: Array  # [page, trait]
    blocks: Sequence[Array]  # for each page, [block, pattern]

    def __getitem__(self, chosen: Array) -> Pages:
        return Pages(self.traits[chosen], [self.blocks[n] for n in np.flatnonzero(chosen).tolist()])


@dataclass(frozen=True)
class References:
    pages: Pages
    values: list[Value]

    def predicted(self, method: str, asked: Pages) -> list[Value]:
        if method == "letterforms":
            return self._by_letterforms(asked.traits)
        if method == "texture":
            return [_typical(self.block_votes(blocks)) for blocks in asked.blocks]
        return [_typical(self.values)] * len(asked.traits)

    def distances(self, method: str, asked: Pages) -> Array:
        """[asked page, reference]."""
        if method != "texture":
            return np.sqrt(
                _squared(self._standard(asked.traits), self._standard(self.pages.traits))
            )
        means = (np.array([own.mean(0) for own in pages.blocks]) for pages in (asked, self.pages))
        return np.sqrt(_squared(*means))

    def block_votes(self, blocks: Array, skipped: int = 0, count: int = _NEIGHBOURS) -> list[Value]:
        """The paper's method: the values of each block's nearest neighbours."""
        known, owners = self.all_blocks
        nearest = np.argsort(_squared(blocks, known), axis=1)[:, skipped : skipped + count]
        return [self.values[owner] for owner in owners[nearest].ravel()]

    @cached_property
    def all_blocks(self) -> tuple[Array, Array]:
        owners = np.repeat(np.arange(len(self.values)), list(map(len, self.pages.blocks)))
        return np.vstack(self.pages.blocks), owners

    def _by_letterforms(self, traits: Array) -> list[Value]:
        """Ridge regression, on the year or on one column for each label."""
        labels = sorted({value for value in self.values if isinstance(value, str)})
        wanted = np.array(self.values)[:, None]
        wanted = (wanted == labels if labels else wanted).astype(float)
        known = self._standard(self.pages.traits)
        stiffened = known.T @ known + _SHRINKAGE * np.eye(known.shape[1])
        weights = np.linalg.solve(stiffened, known.T @ (wanted - wanted.mean(0)))
        answers = self._standard(traits) @ weights + wanted.mean(0)
        if labels:
            return [labels[n] for n in answers.argmax(1)]
        return [round(year) for year in answers[:, 0].clip(wanted.min(), wanted.max()).tolist()]

    def _standard(self, traits: Array) -> Array:
        known = np.ma.masked_invalid(self.pages.traits)
        scores = (traits - known.mean(0).filled(0)) / (known.std(0).filled(0) + 1e-3)
        return np.asarray(np.nan_to_num(scores).clip(-_WILDEST, _WILDEST))


def _typical(values: Sequence[Value]) -> Value:
    if isinstance(values[0], str):
        return Counter(values).most_common(1)[0][0]
    return round(float(np.median(np.array(values))))


def _squared(a: Array, b: Array) -> Array:
    return np.asarray(np.maximum((a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T, 0))
