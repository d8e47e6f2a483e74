"""For each page, the few others that are worth a look. No step tries every pair."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from scipy.cluster.hierarchy import DisjointSet

from scanproof.duplicates import links, tasks
from scanproof.duplicates.collection import MemberPage
from scanproof.duplicates.outcomes import MOSTLY, PageMatch
from scanproof.pixels import Array
from scanproof.retrieval.landmark_index import LandmarkIndex
from scanproof.retrieval.text_index import TextIndex
from scanproof.workers import Workers

_BY_LANDMARKS, _BY_TEXT = 8, 8
_MOST_ALWAYS = 5
_FEWEST_KEYS = 7
CHANCE = 0.11  # similarity; the likest of a hundred unrelated pages has about this much
_RIVAL = 0.3  # of the best one's landmarks
_PAGES_A_TASK = 12
_ONE_TEMPLATE = 0.4  # of a sample, lying alike


@dataclass
class Candidates:
    by_layout: list[MemberPage] = field(default_factory=list)  # the likeliest first
    always: list[MemberPage] = field(
        default_factory=list
    )  # judged whatever the others turn out to be
    by_text: dict[MemberPage, PageMatch] = field(default_factory=dict)
    is_crowded: bool = False  # more pages are alike in layout than can be compared

    def consider_text(self, own: MemberPage, other: MemberPage) -> None:
        is_known = other in self.by_layout or other in self.always
        if is_known or not (match := links.text_match(own.fingerprint, other.fingerprint)):
            return
        # Their layout may be the same though their landmarks did not bring it up.
        may_be_alike = max(match.shares) >= MOSTLY or links.view_between(
            own.fingerprint, other.fingerprint
        )
        if not may_be_alike:
            self.by_text[other] = match
        elif not self.is_crowded and len(self.always) < _MOST_ALWAYS:
            self.always.append(other)


def among(leaves: Sequence[MemberPage], workers: Workers) -> dict[MemberPage, Candidates]:
    """`leaves` are in the order of their members."""
    landmarks = LandmarkIndex([leaf.fingerprint.keys for leaf in leaves])
    texts = TextIndex([leaf.fingerprint.words for leaf in leaves])
    found: dict[MemberPage, Candidates] = {}
    for _, pages in groupby(enumerate(leaves), lambda entry: entry[1].number):
        numbers = [number for number, _ in pages]
        own_pages = range(numbers[0], numbers[-1] + 1)
        for number in numbers:
            leaf, votes = leaves[number], landmarks.likest(number, _BY_LANDMARKS, own_pages)
            found[leaf] = _confirmed(leaf, [leaves[n] for n, keys in votes if keys >= _FEWEST_KEYS])
            for other, score in texts.likest(leaf.fingerprint.words, _BY_TEXT, own_pages):
                if score > CHANCE:
                    found[leaf].consider_text(leaf, leaves[other])
    for crowd in _crowds(found):
        _rank_by_fine_print(crowd, found, workers)
    return found


def _confirmed(leaf: MemberPage, others: list[MemberPage]) -> Candidates:
    views = {other: links.view_between(leaf.fingerprint, other.fingerprint) for other in others}
    counts = {other: view.landmarks for other, view in views.items() if view}
    ranked = sorted(counts, key=lambda other: -counts[other])
    is_crowded = len(ranked) == _BY_LANDMARKS and counts[ranked[-1]] > _RIVAL * counts[ranked[1]]
    return Candidates(ranked, is_crowded=is_crowded)


def _crowds(found: dict[MemberPage, Candidates]) -> list[list[MemberPage]]:
    groups = DisjointSet(found)
    for leaf, candidates in found.items():
        for other in candidates.by_layout[:4]:
            if candidates.is_crowded or found[other].is_crowded:
                groups.merge(leaf, other)
    crowds = (group for group in groups.subsets() if len(group) > _BY_LANDMARKS)
    return [sorted(crowd, key=lambda leaf: (leaf.number, leaf.position)) for crowd in crowds]


def _rank_by_fine_print(
    crowd: list[MemberPage], found: dict[MemberPage, Candidates], workers: Workers
) -> None:
    from scanproof.duplicates.template_ranking import nearest

    while len(crowd) > _BY_LANDMARKS:
        frame = max(crowd, key=lambda leaf: (found[leaf].is_crowded, leaf.fingerprint.letter_px))
        # Pages that share boilerplate form crowds too, and few of them lie alike.
        alike = [leaf for leaf in crowd if links.view_between(frame.fingerprint, leaf.fingerprint)]
        sample = alike[:: len(alike) // _PAGES_A_TASK + 1]
        spectra = _laid_over(frame, sample, workers)
        if len(spectra) < _ONE_TEMPLATE * len(sample):
            return
        spectra |= _laid_over(frame, [leaf for leaf in crowd if leaf not in sample], workers)
        if len(spectra) <= _BY_LANDMARKS:
            return
        fitting = list(spectra)
        for leaf, ranks in zip(fitting, nearest(list(spectra.values()), 4).tolist(), strict=True):
            others = [fitting[n] for n in ranks if fitting[n].member is not leaf.member]
            found[leaf].by_layout = list(dict.fromkeys([*others[:2], *found[leaf].by_layout]))
        crowd = [leaf for leaf in crowd if leaf not in spectra]  # another template, perhaps


def _laid_over(
    frame: MemberPage, leaves: list[MemberPage], workers: Workers
) -> dict[MemberPage, Array]:
    """The fine print of those that fit. None does if a worker fails, and the landmarks decide."""
    first, *pages = ((leaf.page, leaf.fingerprint) for leaf in (frame, *leaves))
    parts = [
        workers.submit(tasks.fine_prints, first, pages[start : start + _PAGES_A_TASK])
        for start in range(0, len(pages), _PAGES_A_TASK)
    ]
    if any(part.exception() for part in parts):
        return {}
    laid = zip(leaves, (own for part in parts for own in part.result()), strict=True)
    return {leaf: own for leaf, own in laid if own is not None}
