"""Deciding findings, closing documents, and exporting both."""

import uuid
from datetime import UTC, datetime
from pathlib import PureWindowsPath
from typing import Annotated, Literal

from fastapi import APIRouter, Body, HTTPException, Path, Query
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from scanproof.report import groups, write_documents
from scanproof.report.review import VALUES, Aspect, Change, Review
from scanproof.results import Decision
from scanproof.web.lookups import Known, Running, problems, subject_numbered, subjects, unlocked
from scanproof.web.models import Check, Job
from scanproof.web.runner import Runner

router = APIRouter(prefix="/api/checks/{id}", tags=["review"], responses=problems(400, 404, 409))
_LONGEST_STEM = 80


class Proposal(BaseModel):
    id: str = Field(min_length=1, max_length=64, description="Sending it again does no harm.")
    target: str = Field(description="A finding's key, or for `closed` a document's number.")
    aspect: Aspect
    value: str = Field(max_length=4000)
    by: str = Field("", max_length=100)
    replaces: list[str] = Field([], description="The ids of the values that the sender has seen.")


@router.get("/changes")
def list_changes(
    runner: Running, check: Known, skip: Annotated[int, Query(ge=0)] = 0
) -> list[Change]:
    """The oldest first."""
    return [*runner.history.review(check.id).changes[skip:]]


@router.post("/changes", status_code=204)
def add_change(runner: Running, check: Known, proposal: Proposal) -> None:
    """409 if it would replace a value that the sender has not seen."""

    def unless_unseen(review: Review) -> list[Change]:
        latest = review.latest(proposal.target, proposal.aspect)
        if any(own.id == proposal.id for own in review.changes):
            return []
        if latest and latest.id not in proposal.replaces and latest.value != proposal.value:
            raise HTTPException(409, f"It was changed {latest.signature}.")
        return [_stamped(proposal)]

    _validate(runner, check, proposal)
    runner.amend(check, unless_unseen)


@router.put("/decisions/{finding}")
def decide(
    runner: Running,
    check: Known,
    finding: Annotated[
        str, Path(description="RESULT-PAGE-FINDING, or a pair's number; all from 1.")
    ],
    decision: Decision,
) -> Decision:
    """Whatever it was before. A note that is left out stays."""
    given = decision.model_dump(exclude_unset=True)
    proposals = [
        Proposal.model_validate(
            {"id": uuid.uuid4().hex, "target": finding, "aspect": a, "value": v}
        )
        for a, v in given.items()
    ]
    _validate(runner, check, proposals[0])
    return runner.amend(check, lambda _: [*map(_stamped, proposals)]).decisions()[finding]


@router.put("/password", status_code=204)
def give_password(
    runner: Running, check: Known, password: Annotated[str, Body(embed=True)]
) -> None:
    """After a restart, to show the pages of encrypted files. Give one for each that differs."""
    if not runner.passwords.offer(check, password):
        raise HTTPException(400, "No file of this check opens with that password.")


@router.get("/report.{format}", response_class=FileResponse, responses=problems(423))
def export(
    runner: Running,
    check: Known,
    format: Literal["html", "pdf", "docx"],
    document: Annotated[int | None, Query(description="Only this result, from 1.")] = None,
) -> FileResponse:
    """One file that stands alone, with the decisions. A `docx` is the redline of one document."""
    chosen = unlocked(runner, check)
    chosen = chosen if document is None else [subject_numbered(chosen, document)]
    if format == "docx" and not (len(chosen) == 1 and chosen[0].has_a_redline):
        raise HTTPException(400, "A redline shows one document against its original.")
    path = runner.history.folder(check.id) / f"{uuid.uuid4().hex}.{format}"
    write = groups.write_groups if check.job is Job.DUPLICATES else write_documents
    write(path, chosen, runner.workers, runner.history.review(check.id))
    stem = (
        PureWindowsPath(chosen[0].title).stem[:_LONGEST_STEM] if len(chosen) == 1 else "scanproof"
    )
    name = f"{stem}-{check.job}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}-{path.stem[:4]}.{format}"
    return FileResponse(
        path, filename=name, background=BackgroundTask(path.unlink, missing_ok=True)
    )


def _validate(runner: Runner, check: Check, proposal: Proposal) -> None:
    shown, is_closing = subjects(runner, check), proposal.aspect == "closed"
    targets = (
        (str(own.number) for own in shown)
        if is_closing
        else (c.key for s in shown for c in s.cards)
    )
    if proposal.target not in targets:
        raise HTTPException(404, f"There is no such {'document' if is_closing else 'finding'}.")
    if proposal.value not in (allowed := VALUES.get(proposal.aspect, [proposal.value])):
        raise HTTPException(400, f"The value must be one of {', '.join(allowed)}.")
    if is_closing and not proposal.by.strip():
        raise HTTPException(400, "Closing or reopening a document takes the reviewer's name.")


def _stamped(proposal: Proposal) -> Change:
    return Change(**proposal.model_dump(exclude={"replaces"}), time=datetime.now(UTC))
