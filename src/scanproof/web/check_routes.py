"""Following, reviewing, exporting and deleting checks."""

import uuid
from typing import Annotated, Literal

from fastapi import APIRouter, Body, HTTPException, Path, Query
from fastapi.responses import FileResponse, JSONResponse
from starlette.background import BackgroundTask

from scanproof.documents import tasks
from scanproof.documents.source import Source
from scanproof.errors import PasswordError
from scanproof.report import Review
from scanproof.results import Decision
from scanproof.web.jobs import MODEL_FILE
from scanproof.web.lookups import OUTCOMES, Known, Running, Wait, answer, problems
from scanproof.web.models import Check
from scanproof.web.viewing import require_password, view_of

router = APIRouter(prefix="/api/checks", tags=["checks"], responses=problems(400, 404))


@router.get("")
def list_checks(
    runner: Running,
    skip: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> list[Check]:
    """The newest first."""
    return [
        check if check.has_ended else runner.current(check)
        for check in runner.history.newest(skip, limit)
    ]


@router.get("/{id}", responses=OUTCOMES)
async def get_check(runner: Running, check: Known, wait: Wait = 0) -> JSONResponse:
    return await answer(runner, check, wait)


@router.post("/{id}/cancel")
def cancel_check(runner: Running, check: Known) -> Check:
    runner.cancel(check.id)
    return runner.current(check)


@router.delete("/{id}", status_code=204)
def delete_check(runner: Running, check: Known) -> None:
    """With its files, its results and its decisions."""
    runner.cancel(check.id)
    runner.history.delete(check.id)
    runner.passwords.pop(check.id, None)


@router.put("/{id}/decisions/{finding}", responses=problems(409))
def decide(
    runner: Running,
    check: Known,
    finding: Annotated[
        str, Path(description="RESULT-PAGE-FINDING, or a pair's number; all from 1.")
    ],
    decision: Decision,
) -> Decision:
    if finding not in view_of(runner, check).finding_keys():
        raise HTTPException(404, "There is no such finding.")
    runner.history.decide(check.id, finding, decision)
    return decision


@router.put("/{id}/password", status_code=204)
def give_password(
    runner: Running, check: Known, password: Annotated[str, Body(embed=True)]
) -> None:
    """After a restart, to show the pages of encrypted files."""
    files = runner.history.folder(check.id) / "files"
    for path in files.glob("*"):
        source = Source("the file", path, password)
        if runner.workers.submit(tasks.is_locked, source).result():
            failure = runner.workers.submit(tasks.open_document, source, files).exception()
            if not isinstance(failure, PasswordError):
                break
    else:
        raise HTTPException(400, "No file of this check opens with that password.")
    runner.passwords[check.id] = password


@router.get("/{id}/report.{format}", response_class=FileResponse, responses=problems(409, 423))
def export(runner: Running, check: Known, format: Literal["html", "pdf"]) -> FileResponse:
    """One file that stands alone, with the decisions."""
    require_password(runner, check)
    path = runner.history.folder(check.id) / f"{uuid.uuid4().hex}.{format}"
    view_of(runner, check).export(path, Review(runner.history.decisions(check.id)), runner.workers)
    name = f"scanproof-{check.job}-{check.created:%Y-%m-%d}.{format}"
    return FileResponse(
        path, filename=name, background=BackgroundTask(path.unlink, missing_ok=True)
    )


@router.get("/{id}/model", response_class=FileResponse)
def get_model(runner: Running, check: Known) -> FileResponse:
    """The age model that `age-fit` made."""
    if not (path := runner.history.folder(check.id) / MODEL_FILE).exists():
        raise HTTPException(404, "This check made no model.")
    return FileResponse(path, filename=MODEL_FILE, media_type="application/json")
