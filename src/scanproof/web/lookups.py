"""What the routes share: the runner, a check by its id, and an answer that may wait for it."""

import asyncio
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from scanproof.report.sheets import Subject
from scanproof.web.history import ID
from scanproof.web.models import Check, Outcome, Problem
from scanproof.web.runner import Runner
from scanproof.web.viewing import subjects_of


async def _runner(request: Request) -> Runner:
    runner: Runner = request.app.state.runner
    return runner


Running = Annotated[Runner, Depends(_runner)]
Wait = Annotated[float, Query(ge=0, le=300, description="Seconds to wait for the check to end.")]


def _check(runner: Running, id: Annotated[str, Path(pattern=ID)]) -> Check:
    if check := runner.history.get(id):
        return runner.current(check)
    raise HTTPException(404, "There is no such check. It may have been deleted.")


Known = Annotated[Check, Depends(_check)]


def subjects(runner: Runner, check: Check) -> list[Subject]:
    if not check.has_ended:
        raise HTTPException(409, "This check has not ended.")
    return subjects_of(runner.history, check, runner.passwords.of(check))


def unlocked(runner: Runner, check: Check) -> list[Subject]:
    """As `subjects`, with pages that can be drawn."""
    if check.has_ended and (locked := runner.passwords.locked(check)):
        raise HTTPException(423, f"{locked[0].name} needs its password again, which is not stored.")
    return subjects(runner, check)


def subject_numbered(each: list[Subject], number: int) -> Subject:
    if not 1 <= number <= len(each):
        raise HTTPException(404, "There is no such document.")
    return each[number - 1]


def problems(*codes: int) -> dict[int | str, dict[str, Any]]:
    return {code: {"model": Problem} for code in codes}


OUTCOMES: dict[int | str, dict[str, Any]] = {
    code: {"model": Outcome, "description": text}
    for code, text in ((200, "It has ended."), (202, "Ask again."))
}


async def answer(runner: Runner, check: Check, wait: float) -> JSONResponse:
    def outcome() -> JSONResponse:
        now, history = runner.current(check), runner.history
        review = history.review(check.id)
        kept = {
            "results": history.read(check.id, "results", []),
            "decisions": {key: own.model_dump() for key, own in review.decisions().items()},
            "changes": [own.model_dump(mode="json") for own in review.changes],
        }
        headers = {"Location": f"/api/checks/{check.id}"}
        return JSONResponse(
            now.model_dump(mode="json") | kept, 200 if now.has_ended else 202, headers
        )

    if wait and (ending := runner.ending(check.id)):
        await asyncio.wait([asyncio.wrap_future(ending)], timeout=wait)
    return await run_in_threadpool(outcome)
