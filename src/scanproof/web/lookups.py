"""What the routes share: the runner, a check by its id, and an answer that may wait for it."""

import asyncio
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from scanproof.web.history import ID
from scanproof.web.models import Check, Outcome, Problem
from scanproof.web.runner import Runner


async def _runner(request: Request) -> Runner:
    runner: Runner = request.app.state.runner
    return runner


Running = Annotated[Runner, Depends(_runner)]
Wait = Annotated[float, Query(ge=0, le=300, description="Seconds to wait for the check to end.")]


def _check(runner: Running, id: Annotated[str, Path(pattern=ID)]) -> Check:
    if check := runner.history.get(id):
        return runner.current(check)
    raise HTTPException(404, "There is no such check.")


Known = Annotated[Check, Depends(_check)]


def problems(*codes: int) -> dict[int | str, dict[str, Any]]:
    return {code: {"model": Problem} for code in codes}


OUTCOMES: dict[int | str, dict[str, Any]] = {
    code: {"model": Outcome, "description": text}
    for code, text in ((200, "It has ended."), (202, "Ask again."))
}


async def answer(runner: Runner, check: Check, wait: float) -> JSONResponse:
    def outcome() -> JSONResponse:
        now, history = runner.current(check), runner.history
        kept = {
            name: history.read(check.id, name, empty)
            for name, empty in (("results", []), ("decisions", {}))
        }
        headers = {"Location": f"/api/checks/{check.id}"}
        return JSONResponse(
            now.model_dump(mode="json") | kept, 200 if now.has_ended else 202, headers
        )

    if wait and (ending := runner.ending(check.id)):
        await asyncio.wait([asyncio.wrap_future(ending)], timeout=wait)
    return await run_in_threadpool(outcome)
