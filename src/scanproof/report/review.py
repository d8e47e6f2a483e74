"""What reviewers said of a check: a list of changes, from which all else follows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel

from scanproof.results import Decision

Aspect = Literal["state", "note", "closed"]
VALUES = {"state": ("open", "confirmed", "dismissed"), "closed": ("open", "accepted", "rejected")}


class Change(BaseModel):
    """A finding's state or note, or a document's closing, was set. It changes no verdict."""

    id: str
    target: str
    """A finding's key, or for `closed` a document's number."""
    aspect: Aspect
    value: str
    by: str = ""
    time: datetime | None = None
    """None for what scanproof 0.1 stored."""

    @property
    def signature(self) -> str:
        when = f" on {self.time.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if self.time else ""
        return f"by {self.by or 'the reviewer'}{when}"


class Review:
    def __init__(self, changes: Iterable[Change] = ()) -> None:
        self.changes: Sequence[Change] = tuple(changes)
        self._latest = {(own.target, own.aspect): own for own in self.changes}
        self._by_document: dict[str, list[Change]] = defaultdict(list)
        for own in self._latest.values():
            self._by_document[own.target.partition("-")[0]].append(own)

    def latest(self, target: str, aspect: Aspect) -> Change | None:
        return self._latest.get((target, aspect))

    def state(self, key: str) -> str:
        return own.value if (own := self.latest(key, "state")) else "open"

    def note(self, key: str) -> str:
        return own.value if (own := self.latest(key, "note")) else ""

    def decisions(self) -> dict[str, Decision]:
        return {
            key: Decision.model_validate({"state": self.state(key), "note": self.note(key)})
            for key, aspect in self._latest
            if aspect != "closed"
        }

    def states_of(self, document: int) -> Counter[str]:
        return Counter(own.value for own in self._on_findings(document, "state"))

    def notes_on(self, document: int) -> list[str]:
        return [own.value for own in self._on_findings(document, "note") if own.value]

    def closing(self, document: int) -> Change | None:
        return self._unless_open(str(document), "closed")

    def words(self, key: str) -> str:
        said, note = _sentence(self._unless_open(key, "state")), self.note(key)
        return f"{said} Note: {note}".strip() if note else said

    def closing_words(self, document: int) -> str:
        return _sentence(self.closing(document))

    def _on_findings(self, document: int, aspect: Aspect) -> list[Change]:
        return [own for own in self._by_document[str(document)] if own.aspect == aspect]

    def _unless_open(self, target: str, aspect: Aspect) -> Change | None:
        own = self.latest(target, aspect)
        return own if own and own.value != "open" else None


UNREVIEWED = Review()


def finding_key(document: int, page: int | str, finding: int) -> str:
    """Each counts from 1. A missing page has "missing" and its number in the original."""
    return f"{document}-{page}-{finding}"


def _sentence(change: Change | None) -> str:
    return f"{change.value.capitalize()} {change.signature}." if change else ""
