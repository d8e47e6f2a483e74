"""Every document of every check, held in memory to be searched."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from scanproof.report.review import Review
from scanproof.report.sheets import Subject
from scanproof.verdicts import Verdict
from scanproof.web.history import History
from scanproof.web.models import Check, Job, Row, Summary
from scanproof.web.viewing import subjects_of, title_of


class Filters(BaseModel):
    search: str = Field("", description="Words from its name, its original, or the review.")
    status: Literal["", "open", "accepted", "rejected"] = ""
    verdict: str = ""
    job: Job | Literal[""] = Field("", description="By default all but `add`.")
    row: list[str] = Field([], description="Only these, each as CHECK or CHECK/NUMBER.")


@dataclass(frozen=True)
class _Entry:
    check: Check
    summary: Summary
    of: int
    review: Review
    states: Counter[str]
    words: str

    @property
    def plain_verdict(self) -> str:
        """Without a reservation. A count is none."""
        verdict = self.summary.verdict.partition(" (")[0]
        return "" if any(map(str.isdigit, verdict)) else verdict

    def passes(self, filters: Filters) -> bool:
        closing, id_ = self.review.closing(self.summary.number), self.check.id
        return (
            (self.check.job == filters.job if filters.job else self.check.job is not Job.ADD)
            and filters.status in ("", closing.value if closing else "open")
            and filters.verdict in ("", self.plain_verdict)
            and all(word in self.words for word in filters.search.casefold().split())
            and (not filters.row or any(n in filters.row for n in (id_, self.name)))
        )

    @property
    def name(self) -> str:
        return f"{self.check.id}/{self.summary.number}"

    def row(self) -> Row:
        number = self.summary.number
        return Row(
            **dict(self.summary),
            **{name: getattr(self.check, name) for name in _OF_THE_CHECK},
            of=self.of,
            confirmed=self.states["confirmed"],
            dismissed=self.states["dismissed"],
            closing=self.review.closing(number),
            notes=self.review.notes_on(number),
        )


_OF_THE_CHECK = "id", "job", "created", "state", "pages", "pages_done"


class Queue:
    def __init__(self, history: History) -> None:
        self._history = history
        self._entries: dict[str, list[_Entry]] = {}

    def load(self) -> None:
        for check in filter(None, map(self._history.get, self._history.ids())):
            self.update(check)

    def update(self, check: Check) -> None:
        """One that has not ended is held as it is, so that its rows show its progress."""
        summaries = self._summaries(check)
        with self._history.held():  # or an older review could overtake a newer one
            review = self._history.review(check.id)
            self._entries[check.id] = [
                _Entry(
                    check,
                    own,
                    len(summaries),
                    review,
                    review.states_of(own.number),
                    _words(own, check, review),
                )
                for own in summaries
            ]

    def remove(self, id_: str) -> None:
        self._entries.pop(id_, None)

    def rows(
        self, filters: Filters, skip: int = 0, limit: int | None = None
    ) -> tuple[list[Row], int]:
        """The newest check first, and how many there are in all."""
        passing = [own for own in self._each() if own.passes(filters)]
        return [own.row() for own in passing[skip:][:limit]], len(passing)

    def verdicts(self) -> list[str]:
        return sorted({own.plain_verdict for own in self._each()} - {""})

    def _each(self) -> Iterator[_Entry]:
        return (own for _, entries in sorted(self._entries.copy().items())[::-1] for own in entries)

    def _summaries(self, check: Check) -> list[Summary]:
        """They are stored, since reading all results would make each start take minutes."""
        if not check.has_ended:
            return [Summary(title=title_of(check), verdict="running", tone=Verdict.BLANK)]
        try:
            if stored := self._history.read(check.id, "summaries"):
                return [*map(Summary.model_validate, stored)]
            summaries = [_summary(own) for own in _worth_a_row(check, self._history)]
            self._history.write(check.id, "summaries", [own.model_dump() for own in summaries])
        except Exception:  # one damaged folder must not close the queue to all
            logging.getLogger(__name__).exception("The check %s cannot be read", check.id)
            return [Summary(title=title_of(check), verdict="damaged", tone=Verdict.ERROR)]
        return summaries


def _worth_a_row(check: Check, history: History) -> list[Subject]:
    """A search that found pairs is those pairs, unless it has more to say."""
    *others, last = subjects_of(history, check)
    says_nothing = others and check.job is Job.DUPLICATES and not last.statements
    return others if says_nothing else [*others, last]


def _summary(subject: Subject) -> Summary:
    return Summary(
        **{
            n: getattr(subject, n)
            for n in ("number", "title", "verdict", "tone", "original", "sha256")
        },
        findings=len(subject.cards),
        remarks=[] if subject.sheets else [*subject.statements],
    )


def _words(summary: Summary, check: Check, review: Review) -> str:
    closing = review.closing(summary.number)
    said = closing.by if closing else "", *review.notes_on(summary.number)
    names = [summary.original or ""] if summary.sha256 else check.files
    return "\n".join([summary.title, *names, *said]).casefold()
