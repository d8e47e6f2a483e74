"""Following, cancelling and deleting checks."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import FileResponse, JSONResponse

from scanproof.web.jobs import MODEL_FILE
from scanproof.web.lookups import OUTCOMES, Known, Running, Wait, answer, problems
from scanproof.web.models import Check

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
    runner.delete(check.id)


@router.get("/{id}/model", response_class=FileResponse)
def get_model(runner: Running, check: Known) -> FileResponse:
    """The age model that `age-fit` made."""
    if not (path := runner.history.folder(check.id) / MODEL_FILE).exists():
        raise HTTPException(404, "This check made no model.")
    return FileResponse(
        path,
        filename=f"{check.created:%Y-%m-%d-%H%M%S}-{MODEL_FILE}",
        media_type="application/json",
    )
