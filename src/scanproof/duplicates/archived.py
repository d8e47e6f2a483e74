"""Candidates in an archive, from its index. Only the pages that those name are read again."""

from collections.abc import Callable
from dataclasses import dataclass, field

from scanproof.archive import database, tables, tasks
from scanproof.archive.entries import Candidate, Search
from scanproof.archive.store import Store
from scanproof.duplicates.candidates import Candidates
from scanproof.duplicates.collection import Member, MemberPage
from scanproof.errors import UnreadableError, WorkerError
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
        def look_up(leaf: MemberPage) -> tuple[list[Candidate], list[Candidate]]:
            folder = self.store.folder.absolute()
            by_landmarks = self.workers.submit(
                tasks.candidates, folder, leaf.page, Search.BY_LANDMARKS
            )
            by_text = self.workers.submit(tasks.sharing_a_passage, folder, leaf.fingerprint.words)
            return by_landmarks.result(), by_text.result()[:_BY_TEXT]

        searches = in_turn(look_up, found, self.workers.jobs + 1)
        for count, (leaf, search) in enumerate(searches):
            try:
                self._add(leaf, found[leaf], *search.result())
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
