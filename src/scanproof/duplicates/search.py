"""One run of `duplicates`, from files to groups of pairs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from threading import Lock

from scipy.cluster.hierarchy import DisjointSet

from scanproof.archive.store import Store
from scanproof.documents.selection import Selection, described
from scanproof.documents.source import Source
from scanproof.documents.tasks import open_document
from scanproof.duplicates import candidates, relations
from scanproof.duplicates.archived import ArchivedMembers
from scanproof.duplicates.collection import Member, MemberPage
from scanproof.duplicates.matching import Matcher
from scanproof.duplicates.wording import with_wording
from scanproof.errors import ScanproofError, blaming
from scanproof.results import DuplicatePair, Duplicates
from scanproof.verdicts import Relation
from scanproof.wording import page_list
from scanproof.workers import Progress, Workers, in_turn

_FEWEST_KEYS = 20
Found = tuple[int, int, DuplicatePair]  # with the numbers of its two members


@dataclass
class Search:
    workers: Workers
    scratch: Path
    pages: Collection[int] | None
    store: Store | None
    progress: Progress
    members: list[Member] = field(default_factory=list)
    owners: list[tuple[Member, Member]] = field(default_factory=list)  # of each pair in the result

    def run(self, documents: Sequence[Sequence[Source]]) -> Duplicates:
        """Each document is given as its files."""
        errors = self._read(documents)
        given, firsts, found = list(self.members), self._firsts(), self._identical()
        leaves = [
            MemberPage(n, given[n], at) for n in firsts.values() for at in sorted(given[n].weights)
        ]
        pages = candidates.among(leaves, self.workers)
        if self.store and given:
            archived = ArchivedMembers(
                self.store, self.workers, self.members, documents[0][0].password
            )
            for own in firsts.values():
                if len(given[own].parts) == 1 and (n := archived.number_of(given[own].sha256)):
                    found.append((own, n, relations.identical(given[own], self.members[n])))
            archived.add_candidates(pages, partial(self.progress, "Searching the archive"))
            errors += archived.failures
        matcher = Matcher(self.workers, partial(self.progress, "Comparing"))
        matcher.match(pages)
        for (a, b), matches in matcher.by_members().items():
            if pair := relations.related(self.members[a], self.members[b], matches):
                is_whole_version = pair.relation is Relation.VERSION and self.pages is None
                if is_whole_version and relations.flowed_among(matches):
                    pair = with_wording(self.workers, pair, self.members[a], self.members[b])
                found.append((a, b, pair))
        return Duplicates(
            pairs=tuple(self._grouped(found)),
            inputs=tuple(described(part) for member in given for part in member.parts),
            errors=(*errors, *matcher.failures),
            notes=tuple(self._notes([given[n] for n in firsts.values()])),
            partial=self.pages is not None,
        )

    def _read(self, documents: Sequence[Sequence[Source]]) -> list[str]:
        """Files with the same bytes are read once."""
        firsts: dict[tuple[str, ...], tuple[Member, Lock]] = {}

        def read(files: Sequence[Source]) -> Member:
            opening = [self.workers.submit(open_document, file, self.scratch) for file in files]
            member = Member([future.result() for future in opening])
            chosen = Selection(self.pages).chosen(member.parts)
            first, lock = firsts.setdefault(_bytes_of(member), (member, Lock()))
            with lock:
                first.read(
                    self.workers,
                    chosen,
                    lambda _: self.progress(member.name, len(first.prints), len(chosen)),
                )
            member.prints, member.weights = first.prints, first.weights
            return member

        errors = []
        for done, (files, reading) in enumerate(in_turn(read, documents, self.workers.jobs + 2), 1):
            try:
                with blaming(files[0].name):
                    self.members.append(reading.result())
            except ScanproofError as error:
                errors.append(str(error))
            self.progress("Reading", done, len(documents))
        return errors

    def _firsts(self) -> dict[tuple[str, ...], int]:
        firsts: dict[tuple[str, ...], int] = {}
        for number, member in enumerate(self.members):
            firsts.setdefault(_bytes_of(member), number)
        return firsts

    def _identical(self) -> list[Found]:
        firsts = self._firsts()
        return [
            (first, number, relations.identical(self.members[first], member))
            for number, member in enumerate(self.members)
            if (first := firsts[_bytes_of(member)]) != number
        ]

    def _grouped(self, found: list[Found]) -> list[DuplicatePair]:
        groups = DisjointSet(product((False, True), range(len(self.members))))
        keyed = sorted((pair.relation is Relation.SAME_FORM, a, b, pair) for a, b, pair in found)
        for is_form, a, b, _ in keyed:
            groups.merge((is_form, a), (is_form, b))
        numbers: dict[tuple[bool, int], int] = {}
        numbered = sorted(
            (numbers.setdefault(groups[is_form, a], len(numbers) + 1), a, b, pair)
            for is_form, a, b, pair in keyed
        )
        self.owners = [(self.members[a], self.members[b]) for _, a, b, _ in numbered]
        is_partial = self.pages is not None
        return [
            pair.model_copy(update={"group": n, "partial": is_partial})
            for n, _, _, pair in numbered
        ]

    def _notes(self, members: Sequence[Member]) -> list[str]:
        notes: list[str] = []
        for member in members:
            read = sorted(member.prints)
            notes += (note for part in member.parts for note in part.notes)
            if len(member.parts) > 1:
                notes.append(
                    f"{len(member.parts)} files, from {member.name} on, were read as one document."
                )
            if all(len(own.keys) < _FEWEST_KEYS for own in member.prints.values()):
                notes.append(
                    f"{member.name} has too little print; only an identical file would be found."
                )
            if left_out := sorted(set(range(len(member.pages))) - set(read)):
                notes.append(
                    f"Left out on request: {page_list([n + 1 for n in left_out])} of {member.name}."
                )
        return notes


def _bytes_of(member: Member) -> tuple[str, ...]:
    return tuple(part.sha256 for part in member.parts)
