"""Pairing scanned pages with the original's by their content.

Most documents come back in order, so that is tried first, and settles every page that is intact.
The rest are ranked by their landmarks, and each takes the original that it differs from least.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field

from scanproof.boxes import Fractions
from scanproof.comparison import tasks
from scanproof.comparison.outcomes import PageOutcome, Sketch
from scanproof.documents.source import Page
from scanproof.errors import WorkerError
from scanproof.workers import Workers

_LEAST_LIKENESS = 0.3  # another page with the same letterhead has less
_FOUND = 0.7  # likeness of the right page, or of another from its template
_BLIND_CANDIDATES, _MOST_CANDIDATES = 4, 12  # tried while none is found, and in all
_FEW_CANDIDATES = 3  # if a page only gained print, such as a fax header; twins differ in theirs
_FEW_CHANGES = 3  # a page
_CLOSE_AGREEMENT = 0.6
_RIVAL_VOTES = 0.75  # of the leader's: pages from one template
_MOST_COUNTERPARTS = 60  # pairs of pages that are tried
_SCANS_A_VOTE = 25  # among hundreds of like pages, each takes most of a second


@dataclass
class Pairing:
    """Keys are indices into the original's pages and the scan's."""

    partners: dict[int, tuple[int, PageOutcome]] = field(default_factory=dict)  # by scanned page
    failures: dict[int, WorkerError] = field(default_factory=dict)
    scan_sketches: dict[int, Sketch] = field(default_factory=dict)  # for every unpaired page
    printed_originals: list[int] = field(default_factory=list)  # of those that were searched
    has_blank_originals: bool = False


@dataclass(frozen=True)
class Hints:
    """What an archive's index knows, so that a long original need not be looked through."""

    strengths: dict[int, dict[int, float]]  # by scanned page, then by page of the original
    blank_originals: set[int]


@dataclass
class Pairer:
    workers: Workers
    originals: Sequence[Page]
    scans: dict[int, Page]
    scan_page_count: int
    ignored_on: Callable[[int], Sequence[Fractions]]
    on_page_done: Callable[[int], None]
    hints: Hints | None = None

    def try_in_order(self) -> bool:
        """Whether the pages were then found with few changes. `pair` goes on from here."""
        self._result = Pairing()
        self._outcomes: dict[tuple[int, int], PageOutcome | None] = {}
        self._compare(self._first_guesses(), self._differs_widely)
        return not self._differs_widely()

    def pair(self) -> Pairing:
        self._compare(
            {p: bar for p, bar in self._first_guesses().items() if p not in self._outcomes}
        )
        self._assign(intact_only=True)
        scans, originals = self._unpaired()
        if self._are_in_order(scans, originals):
            self._assign(intact_only=False)
        elif scans or originals:
            self._search(scans, originals)
            self._add_counterparts()
        return self._result

    def _add_counterparts(self) -> None:
        """Each party may have signed a copy of its own of the page for signing."""
        result = self._result
        for_signing = {o for o, outcome in result.partners.values() if outcome.is_for_signing}
        extra = [s for s in self._unpaired()[0] if s in result.scan_sketches]
        pairs = [(s, o) for s in extra for o in for_signing if not result.scan_sketches[s].is_blank]
        pairs = pairs[:_MOST_COUNTERPARTS]
        self._compare({pair: _CLOSE_AGREEMENT for pair in pairs if pair not in self._outcomes})
        found = [(own, *pair) for pair in pairs if (own := self._outcomes.get(pair))]
        for outcome, scan, original in sorted(found, key=lambda entry: entry[0].likeness):
            if outcome.likeness > _FOUND:
                result.partners[scan] = original, outcome

    def _are_in_order(self, scans: list[int], originals: list[int]) -> bool:
        """Each was found on its own original, and none of those is like another."""
        if len(scans) != len(originals):
            return False
        outcomes = [self._outcomes.get(pair) for pair in zip(scans, originals, strict=True)]
        if len(outcomes) < 2:
            return all(map(_is_plausible, outcomes))
        found = [own.thumbnail for own in outcomes if own and own.likeness > _FOUND]
        is_whole = len(found) == len(outcomes)
        return is_whole and not self.workers.submit(tasks.has_twins, found).result()

    def _differs_widely(self) -> bool:
        changes = sum(
            own.change_count if own and own.likeness > _FOUND else 5 * _FEW_CHANGES
            for own in self._outcomes.values()
        )
        return changes > _FEW_CHANGES * (min(len(self.scans), len(self.originals)) + 1)

    def _first_guesses(self) -> dict[tuple[int, int], float]:
        bar = _CLOSE_AGREEMENT if len(self.originals) > 1 else 0
        return dict.fromkeys(self._likeliest_pairs(), bar)

    def _likeliest_pairs(self) -> Iterator[tuple[int, int]]:
        count = len(self.originals)
        sides = 2 if self.scan_page_count == 2 * count else 1  # blank backs, most likely
        for scan in self.scans:
            if hinted := self.hints and self.hints.strengths.get(scan):
                yield scan, max(hinted, key=lambda o: (hinted[o], -abs(o - scan // sides)))
            elif scan % sides == 0 and scan // sides < count:
                yield scan, scan // sides

    def _search(self, scans: list[int], originals: list[int]) -> None:
        result = self._result
        sketching = {s: self.workers.submit(tasks.sketch, self.scans[s]) for s in scans}
        known = {
            o: self.workers.submit(tasks.sketch, self.originals[o])
            for o in ([] if self.hints else originals)
        }
        sketches = {o: future.result() for o, future in known.items()}
        blank = {o for o, sketch in sketches.items() if sketch.is_blank}
        blank = self.hints.blank_originals if self.hints else blank
        result.has_blank_originals = bool(blank)
        result.printed_originals = [o for o in originals if o not in blank]
        for scan, future in sketching.items():
            try:
                result.scan_sketches[scan] = future.result()
            except WorkerError as error:
                result.failures[scan] = error
        printed = [s for s, sketch in result.scan_sketches.items() if not sketch.is_blank]
        ranked = {
            scan: sorted(
                zip(tally, result.printed_originals, strict=True),
                key=lambda vote: (-vote[0], abs(vote[1] - scan)),
            )
            for scan, tally in zip(printed, self._tallies(printed, sketches), strict=True)
        }
        tried: dict[int, list[int]] = {scan: [] for scan in ranked}
        for (scan, original), outcome in self._outcomes.items():
            if outcome and scan in tried:
                tried[scan].append(original)
        for _ in range(_MOST_CANDIDATES):
            scans, free = self._unpaired()
            wanted = {}
            for scan in (scan for scan in scans if scan in ranked):
                candidate = self._next_candidate(scan, ranked[scan], set(free), tried[scan])
                if candidate is not None:
                    # Once a page is found, only a twin that fits about as well is worth the time.
                    fits = [o.agreement - 0.08 for o in self._found(scan, tried[scan]).values()]
                    wanted[scan, candidate] = max(fits, default=0)
                    tried[scan].append(candidate)
            self._compare(wanted)
            self._assign(intact_only=True)
        self._withdraw_repeats()
        self._assign(intact_only=False)

    def _withdraw_repeats(self) -> None:
        """A page that was fed twice is not a rewritten copy of another with the same phrases."""
        partners = self._result.partners
        doubtful = {s for (s, _), outcome in self._outcomes.items() if _is_plausible(outcome)}
        pairs = [
            (scan, partners[beside][0])
            for scan in doubtful - partners.keys()
            for beside in {scan - 1, scan + 1} & partners.keys()
        ]
        self._compare({pair: _CLOSE_AGREEMENT for pair in pairs if pair not in self._outcomes})
        repeats = {s for s, o in pairs if (own := self._outcomes.get((s, o))) and own.is_intact}
        self._outcomes = {
            pair: outcome
            for pair, outcome in self._outcomes.items()
            if pair[0] not in repeats or (outcome and outcome.likeness > _FOUND)
        }

    def _tallies(self, scans: list[int], sketches: dict[int, Sketch]) -> list[Sequence[float]]:
        """For each scanned page, the votes of each printed original."""
        originals = self._result.printed_originals
        if self.hints:
            # A steep scale, so that only the few pages that fit the fine print best are rivals.
            hinted = [self.hints.strengths.get(scan, {}) for scan in scans]
            return [[strengths.get(o, 0) ** 2 for o in originals] for strengths in hinted]
        if len(originals) < 2:
            return [[0] * len(originals) for _ in scans]
        known = [sketches[o] for o in originals]
        seen = [self._result.scan_sketches[s] for s in scans]
        counting = [
            self.workers.submit(tasks.votes, known, seen[start : start + _SCANS_A_VOTE])
            for start in range(0, len(scans), _SCANS_A_VOTE)
        ]
        return [tally for future in counting for tally in future.result()]

    def _next_candidate(
        self, scan: int, ranked: list[tuple[float, int]], free: set[int], tried: list[int]
    ) -> int | None:
        options = [(votes, o) for votes, o in ranked if o in free and o not in tried]
        if not options:
            return None
        found = self._found(scan, tried)
        if len(tried) >= _FEW_CANDIDATES and any(own.lacks_nothing for own in found.values()):
            return None
        bar = max([options[0][0], *(votes for votes, o in ranked if o in found)])
        rivals = [original for votes, original in options if votes >= _RIVAL_VOTES * bar]
        # Votes cannot tell pages from one template apart, so the pages around it get a say.
        partners = self._result.partners
        guesses = [scan, len(self.originals) - 1 - scan]
        if partners:
            nearest = min(partners, key=lambda other: (abs(other - scan), other))
            guesses = [partners[nearest][0] + way * (scan - nearest) for way in (1, -1)]
        if len(rivals) > _MOST_CANDIDATES:  # so many share the votes that some have got none
            rivals = [original for _, original in options]
        if not rivals or (not found and len(tried) >= _BLIND_CANDIDATES):
            return None
        return min(rivals, key=lambda o: (min(abs(o - guess) for guess in guesses), abs(o - scan)))

    def _found(self, scan: int, tried: list[int]) -> dict[int, PageOutcome]:
        outcomes = {original: self._outcomes.get((scan, original)) for original in tried}
        return {
            o: outcome for o, outcome in outcomes.items() if outcome and outcome.likeness > _FOUND
        }

    def _compare(
        self, pairs: dict[tuple[int, int], float], is_enough: Callable[[], bool] = bool
    ) -> None:
        """Each pair comes with the least agreement at which it is of interest."""
        running: dict[Future[PageOutcome | None], tuple[int, int]] = {}
        for (scan, original), bar in pairs.items():
            while len(running) >= 2 * self.workers.jobs:
                self._collect(running)
            pages = self.originals[original], self.scans[scan]
            count, ignored = len(self.originals), self.ignored_on(original)
            if scan not in self._result.failures and not is_enough():
                future = self.workers.submit(tasks.compare_page, *pages, count, ignored, bar)
                running[future] = scan, original
        while running:
            self._collect(running)

    def _collect(self, running: dict[Future[PageOutcome | None], tuple[int, int]]) -> None:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            pair = running.pop(future)
            try:
                self._outcomes[pair] = future.result()
            except WorkerError as error:
                self._result.failures[pair[0]] = error
            if _is_plausible(self._outcomes.get(pair)):
                self.on_page_done(pair[0])

    def _assign(self, *, intact_only: bool) -> None:
        options = [
            (-outcome.likeness, len(outcome.spots), abs(scan - original), scan, original, outcome)
            for (scan, original), outcome in self._outcomes.items()
            if outcome and _is_plausible(outcome) and (outcome.is_intact or not intact_only)
        ]
        scans, originals = map(set, self._unpaired())
        for *_, scan, original, outcome in sorted(options, key=lambda option: option[:5]):
            if scan in scans and original in originals:
                self._result.partners[scan] = original, outcome
                scans.remove(scan)
                originals.remove(original)

    def _unpaired(self) -> tuple[list[int], list[int]]:
        partners = self._result.partners
        taken = {original for original, _ in partners.values()}
        return (
            [scan for scan in self.scans if scan not in partners],
            [original for original in range(len(self.originals)) if original not in taken],
        )


def _is_plausible(outcome: PageOutcome | None) -> bool:
    return outcome is not None and outcome.likeness >= _LEAST_LIKENESS
