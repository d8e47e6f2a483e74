"""What the API says of a check. `Check` and `Summary` are also stored as they are."""

from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel

from scanproof.report.review import Change
from scanproof.results import (
    Addition,
    AgeEstimate,
    AgeSkill,
    Comparison,
    Deciphered,
    Decision,
    DuplicatePair,
    Inspection,
    Verification,
)


class Job(StrEnum):
    COMPARE = "compare"
    VERIFY = "verify"
    INSPECT = "inspect"
    DUPLICATES = "duplicates"
    ODD_PAGES = "odd-pages"
    AGE_ESTIMATE = "age-estimate"
    AGE_FIT = "age-fit"
    DECIPHER = "decipher"
    ADD = "add"


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Check(BaseModel):
    """One run of a job."""

    format: int = 1
    id: str
    job: Job
    files: list[str]
    created: datetime
    state: State = State.QUEUED
    pages_done: int = 0
    pages: int = 0
    """Of the documents that have been started."""
    outcome: str | None = None
    """The worst verdict, or a count."""
    errors: list[str] = []
    """Why it failed; or, if it is done, the files that could not be read."""
    notes: list[str] = []
    needs_password: bool = False
    """To show its pages. Passwords are not stored."""

    @property
    def has_ended(self) -> bool:
        return self.state not in (State.QUEUED, State.RUNNING)


class Outcome(Check):
    results: list[
        Verification
        | Comparison
        | Inspection
        | AgeEstimate
        | DuplicatePair
        | Addition
        | Deciphered
        | AgeSkill
    ] = []
    """The objects that the command prints with `--json`."""
    decisions: dict[str, Decision] = {}
    changes: list[Change] = []
    """Every decision, note and closing, the oldest first."""


class Summary(BaseModel):
    """Of one document or pair, or of a check that has neither."""

    number: int = 1
    title: str
    verdict: str
    """With any reservation, as in "match (partial)"."""
    tone: str
    original: str | None = None
    sha256: str | None = None
    findings: int = 0
    remarks: list[str] = []
    """What it says, if it has no pages to show."""


class Row(Summary):
    id: str
    """Of its check, as are the next five."""
    job: Job
    created: datetime
    state: State
    pages_done: int
    pages: int
    of: int
    """The number of rows that its check has."""
    confirmed: int
    dismissed: int
    closing: Change | None
    notes: list[str]


class Rows(BaseModel):
    rows: list[Row]
    total: int
    """Of those that pass the filters."""
    verdicts: list[str]
    """All that occur in the queue."""


class Problem(BaseModel):
    detail: str
