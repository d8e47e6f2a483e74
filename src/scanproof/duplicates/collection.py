"""The documents of one run, and their pages' fingerprints."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scanproof.documents.source import Document, Page, pages_of
from scanproof.duplicates import tasks
from scanproof.duplicates.outcomes import Fingerprint
from scanproof.workers import Workers, in_turn

_LEAST_WEIGHT = 50  # words; a page without any still counts for something


@dataclass(eq=False)
class Member:
    """An archived one has fingerprints only of the pages that were needed."""

    parts: Sequence[Document]
    weights: dict[int, int] = field(default_factory=dict)  # of the pages that have print
    prints: dict[int, Fingerprint] = field(default_factory=dict)
    is_archived: bool = False
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.pages = pages_of(self.parts)
        self.name, self.sha256 = self.parts[0].source.name, self.parts[0].sha256

    def weigh(self, index: int, words: bytes) -> None:
        self.weights[index] = max(len(words), _LEAST_WEIGHT)

    def read(self, workers: Workers, indices: Iterable[int], done: Callable[[int], None]) -> None:
        def fingerprint(index: int) -> Fingerprint:
            return workers.submit(tasks.fingerprint, self.pages[index]).result()

        wanted = [index for index in indices if index not in self.prints]
        for index, reading in in_turn(fingerprint, wanted, workers.jobs + 1):
            self.prints[index] = own = reading.result()
            if not own.is_blank:
                self.weigh(index, own.words)
            done(index)


class MemberPage(NamedTuple):
    """A page of a member."""

    number: int  # the member's, in the run
    member: Member
    position: int

    @property
    def page(self) -> Page:
        return self.member.pages[self.position]

    @property
    def fingerprint(self) -> Fingerprint:
        return self.member.prints[self.position]
