"""Having candidate pages judged: a few for each, and more only while they turn out to be copies."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from scipy.cluster.hierarchy import DisjointSet

from scanproof.duplicates import tasks
from scanproof.duplicates.candidates import Candidates
from scanproof.duplicates.collection import MemberPage
from scanproof.duplicates.outcomes import PageMatch
from scanproof.errors import UnreadableError, WorkerError
from scanproof.verdicts import Relation
from scanproof.workers import Workers, in_turn

_ALWAYS, _ALWAYS_IN_A_CROWD, _AT_MOST = 3, 1, 8  # candidates judged for a page
Pair = tuple[MemberPage, MemberPage]  # the earlier member's first


@dataclass
class Matcher:
    workers: Workers
    progress: Callable[[int, int], None]
    matches: dict[Pair, PageMatch | None] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def match(self, found: dict[MemberPage, Candidates]) -> None:
        copies = DisjointSet(found)
        for rank in range(_AT_MOST):
            wanted = []
            for leaf, own in found.items():
                if rank >= len(own.by_layout):
                    continue
                other, earlier = own.by_layout[rank], own.by_layout[:rank]
                is_open = all(copies.connected(leaf, e) for e in earlier)
                if rank < (_ALWAYS_IN_A_CROWD if own.is_crowded else _ALWAYS) or (
                    is_open and not copies.connected(leaf, other)
                ):
                    wanted.append(_ordered(leaf, other))
            wanted = self._unsettled(wanted)
            self._judge(wanted)
            for pair in wanted:
                if _is_a_copy(self.matches[pair]):
                    copies.merge(*pair)
        always = (_ordered(leaf, other) for leaf, own in found.items() for other in own.always)
        self._judge(self._unsettled(always))
        for leaf, own in found.items():
            for other, match in own.by_text.items():
                pair = _ordered(leaf, other)
                self.matches.setdefault(pair, match if pair[0] is leaf else _reversed(match))
        while missing := list(self._neighbours()):
            self._judge(missing)

    def by_members(self) -> dict[tuple[int, int], dict[Pair, PageMatch]]:
        grouped: dict[tuple[int, int], dict[Pair, PageMatch]] = defaultdict(dict)
        for (a, b), match in self.matches.items():
            if match:
                grouped[a.number, b.number][a, b] = match
        return grouped

    def _unsettled(self, pairs: Iterable[Pair]) -> list[Pair]:
        """A page that has its rescan in another document can have no closer partner there."""
        settled = {
            (leaf, other.number)
            for matches in self.by_members().values()
            for pair, match in partners_among(matches).items()
            if match.relation is Relation.RESCAN
            for leaf, other in (pair, pair[::-1])
        }
        return [(a, b) for a, b in pairs if settled.isdisjoint([(a, b.number), (b, a.number)])]

    def _neighbours(self) -> Iterable[Pair]:
        """Beside two pages that are laid out alike, the next two that have no partner yet."""
        for matches in self.by_members().values():
            laid = partners_among(matches)
            taken = {leaf for pair in laid for leaf in pair}
            for a, b, step in ((*pair, step) for pair in laid for step in (-1, 1)):
                own, other = _next_printed(a, step), _next_printed(b, step)
                if own and other and not {own, other} & taken and (own, other) not in self.matches:
                    yield own, other

    def _judge(self, pairs: Iterable[Pair]) -> None:
        def judged(pair: Pair) -> PageMatch | None:
            a, b = pair
            b.member.read(self.workers, [b.position], lambda _: None)
            prints = a.fingerprint, b.fingerprint
            return self.workers.submit(tasks.judged, (a.page, b.page), prints).result()

        new = [pair for pair in dict.fromkeys(pairs) if pair not in self.matches]
        total = len(self.matches) + len(new)
        for (a, b), judging in in_turn(judged, new, self.workers.jobs + 1):
            try:
                self.matches[a, b] = judging.result()
            except (WorkerError, UnreadableError) as error:
                self.matches[a, b] = None
                pages = " and ".join(f"page {x.position + 1} of {x.member.name}" for x in (a, b))
                self.failures.append(f"{pages} may be alike, but were not compared: {error}")
            self.progress(len(self.matches), total)


def partners_among(matches: Mapping[Pair, PageMatch]) -> dict[Pair, PageMatch]:
    """Pages that are laid out alike, each with the one that it is closest to."""

    def closeness(pair: Pair) -> tuple[int, float, int]:
        relation = list(Relation).index(matches[pair].relation or Relation.SAME_FORM)
        return relation, -matches[pair].similarity, abs(pair[0].position - pair[1].position)

    partners: dict[Pair, PageMatch] = {}
    taken: set[MemberPage] = set()
    for pair in sorted(
        (p for p, match in matches.items() if match.is_laid_out_alike), key=closeness
    ):
        if taken.isdisjoint(pair):
            partners[pair] = matches[pair]
            taken.update(pair)
    return partners


def _ordered(a: MemberPage, b: MemberPage) -> Pair:
    return (a, b) if a.number < b.number else (b, a)


def _reversed(by_text: PageMatch) -> PageMatch:
    return replace(by_text, shares=by_text.shares[::-1], words=by_text.words[::-1])


def _is_a_copy(match: PageMatch | None) -> bool:
    return match is not None and match.relation not in (None, Relation.SAME_FORM)


def _next_printed(leaf: MemberPage, step: int) -> MemberPage | None:
    positions = (leaf.position + step, leaf.position + 2 * step)  # a blank back may lie between
    return next((leaf._replace(position=p) for p in positions if p in leaf.member.weights), None)
