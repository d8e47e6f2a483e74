"""Candidates in an archive, from its index. Only the pages that those name are read again."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from scanproof.archive import database, tables, tasks
from scanproof.archive.entries import Candidate
from scanproof.archive.store import Store
from scanproof.duplicates.candidates import CHANCE, Candidates
from scanproof.duplicates.collection import Member, MemberPage
from scanproof.errors import UnreadableError, WorkerError
from scanproof.retrieval.passages import shared_words
from scanproof.retrieval.text_index import TextIndex
from scanproof.workers import Workers, in_turn

_BY_LANDMARKS, _BY_TEXT = 3, 4
_RIVAL = 0.5  # of the best one's strength


@dataclass
class ArchivedMembers:
    """The archived documents that have come up, which join the run's `members`."""

    store: Store
    workers: Workers
    members: list[Member]
    password: str | None
    failures: list[str] = field(default_factory=list)
    _numbers: dict[str, int | None] = field(default_factory=dict)

    def number_of(self, sha256: str) -> int | None:
        """None if the archive has no such document, or no sound one."""
        if sha256 not in self._numbers:
            member = self._member(sha256)
            self._numbers[sha256] = len(self.members) if member else None
            self.members += [member] if member else []
        return self._numbers[sha256]

    def add_candidates(
        self, found: dict[MemberPage, Candidates], done: Callable[[int, int], None]
    ) -> None:
        def look_up(leaf: MemberPage) -> list[Candidate]:
            folder = self.store.folder.absolute()
            return self.workers.submit(tasks.candidates, folder, leaf.page).result()

        by_text = self._by_text(list(found))
        searches = in_turn(look_up, found, self.workers.jobs + 1)
        for count, (leaf, search) in enumerate(searches):
            try:
                self._add(leaf, found[leaf], search.result(), by_text[count])
            except (UnreadableError, WorkerError) as error:
                page = f"page {leaf.position + 1} of {leaf.member.name}"
                self.failures.append(f"{page} was not fully looked for in the archive: {error}")
            done(count + 1, len(found))

    def _add(
        self,
        leaf: MemberPage,
        own: Candidates,
        by_landmarks: list[Candidate],
        by_text: list[Candidate],
    ) -> None:
        leaders = [c for c in by_landmarks if c.strength >= _RIVAL][:_BY_LANDMARKS]
        own.always += self._leaves(leaf, leaders)
        for other in self._leaves(leaf, by_text):
            other.member.read(self.workers, [other.position], lambda _: None)
            own.consider_text(leaf, other)

    def _leaves(self, leaf: MemberPage, candidates: list[Candidate]) -> list[MemberPage]:
        numbers = (
            (self.number_of(c.sha256), c) for c in candidates if c.sha256 != leaf.member.sha256
        )
        return [MemberPage(n, self.members[n], c.index) for n, c in numbers if n is not None]

    def _by_text(self, leaves: Sequence[MemberPage]) -> list[list[Candidate]]:
        """The archive's tokens go past an index of the new pages, so memory stays level."""
        index = TextIndex([leaf.fingerprint.words for leaf in leaves])
        best: list[list[tuple[float, str, int, bytes]]] = [[] for _ in leaves]
        with database.reading(self.store.folder) as connection:
            for sha256, position, words in tables.all_tokens(connection):
                for number, score in index.likest(words, _BY_TEXT):
                    if score > CHANCE:
                        kept = [*best[number], (score, sha256, position, words)]
                        best[number] = heapq.nlargest(_BY_TEXT, kept)
        return [
            [
                Candidate(sha256, position, score)
                for score, sha256, position, words in own
                if shared_words(leaf.fingerprint.words, words)[0].any()
            ]
            for leaf, own in zip(leaves, best, strict=True)
        ]

    def _member(self, sha256: str) -> Member | None:
        with database.reading(self.store.folder) as connection:
            record, pages = tables.record(connection, sha256), tables.tokens(connection, sha256)
        if record is None:
            return None
        if fault := self.store.originals.fault(record):
            self.failures.append(
                f"{fault}. Add the file again, then run `scanproof archive check`."
            )
            return None
        notes = (f"{record.file} has been withdrawn.",) * bool(record.withdrawn)
        document = self.store.originals.document(record, self.password)
        member = Member([document], is_archived=True, notes=notes)
        for position, words in pages.items():
            member.weigh(position, words)
        return member
