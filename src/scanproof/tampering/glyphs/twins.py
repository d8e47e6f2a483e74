"""For each glyph, the glyphs elsewhere on the page that look most like it."""

from typing import NamedTuple

import numpy as np

from scanproof.deciphering.clustering import clustered, looks_of
from scanproof.pixels import Array
from scanproof.tampering.lettering import Lettering

TWINS = 4
_OWN_CLUSTER = 12  # members; in a smaller one, the twins are looked for on the whole page
_MOST_COMPARED = 2500
_SAME_WORD = 1.0  # is taken off the likeness, since a forger types a whole figure in one font


class Twins(NamedTuple):
    numbers: Array  # [glyph, TWINS], the likest first
    likeness: Array  # cosines


def twins_of(lettering: Lettering) -> Twins:
    looks = looks_of(lettering.glyphs)
    clusters = np.concatenate(clustered(lettering.words).words)
    words = np.repeat(np.arange(len(lettering.words)), [*map(len, lettering.words)])
    found = Twins(np.zeros((len(looks), TWINS), np.int64), np.zeros((len(looks), TWINS)))

    def search(own: Array, among: Array) -> None:
        among = among[:: len(among) // _MOST_COMPARED + 1]
        likeness = looks[own] @ looks[among].T
        likeness[words[own, None] == words[among]] -= _SAME_WORD
        for rank in range(TWINS):
            best = np.arange(len(own)), likeness.argmax(1)
            found.numbers[own, rank], found.likeness[own, rank] = among[best[1]], likeness[best]
            likeness[best] = -np.inf

    sizes = np.bincount(clusters)
    rare = np.flatnonzero(sizes[clusters] < _OWN_CLUSTER)
    samples = [rare]
    for cluster in np.flatnonzero(sizes >= _OWN_CLUSTER):
        members = np.flatnonzero(clusters == cluster)
        search(members, members)
        samples.append(members[:: len(members) // _OWN_CLUSTER])
    search(rare, np.concatenate(samples))
    return found
