"""The routes, the guard and the runner, put together."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from scanproof import __version__, limits
from scanproof.advice import for_the_app
from scanproof.errors import ScanproofError
from scanproof.watching.watcher import SETTLING_SECONDS, check_watched
from scanproof.web import (
    archive_routes,
    check_routes,
    intake_routes,
    job_routes,
    page_routes,
    queue_routes,
    review_routes,
)
from scanproof.web.guard import BUSY, RETRY_AFTER, Guard
from scanproof.web.history import History
from scanproof.web.intake import Intake
from scanproof.web.lookups import problems
from scanproof.web.runner import BusyError, Runner
from scanproof.web.watching import watching
from scanproof.workers import Workers


def make_app(
    data: Path,
    workers: Workers,
    *,
    archive: Path | None = None,
    watch: Path | None = None,
    settle: float = SETTLING_SECONDS,
    token: str | None = None,
    names: Iterable[str] = (),
    most_bytes: int = limits.MAX_UPLOAD_BYTES,
    most_waiting: int = limits.MAX_WAITING_CHECKS,
) -> FastAPI:
    if watch:
        check_watched(watch, out=data)
    runner = Runner(History(data), workers, archive, most_waiting)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        runner.history.tidy()
        runner.queue.load()
        arrivals = watching(watch, data, runner, settle) if watch else nullcontext()
        with workers.scratch_folder() as scratch, arrivals:
            app.state.intake = Intake(scratch, workers)
            yield
            runner.close()
        runner.history.close()

    # FastAPI's own pages of docs would load their scripts from the internet.
    app = FastAPI(
        title="scanproof",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        responses=problems(401, 403, 422),
    )
    app.state.runner = runner
    for routes in (
        job_routes,
        intake_routes,
        check_routes,
        review_routes,
        queue_routes,
        archive_routes,
        page_routes,
    ):
        app.include_router(routes.router)
    for kind in (BusyError, ScanproofError, RequestValidationError, HTTPException, OSError):
        app.add_exception_handler(kind, _refused)
    own_names = frozenset(name.lower() for name in names)
    # By keyword, since older versions of Starlette pass the app by keyword.
    app.add_middleware(
        Guard, token=token, names=own_names, most_bytes=most_bytes, has_room=runner.has_room
    )
    return app


async def _refused(request: Request, error: Exception) -> Response:
    refusal = _refusal(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
    is_mistyped = isinstance(error, RequestValidationError) or refusal.detail == "Not Found"
    message = "There is no such page." if is_mistyped else refusal.detail
    return page_routes.page("problem.html", refusal.status_code, message=message)


def _refusal(error: Exception) -> HTTPException:
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, BusyError):
        return HTTPException(503, BUSY, RETRY_AFTER)
    if isinstance(error, OSError):
        return HTTPException(507, f"The server's disk cannot be used ({error.strerror}).")
    if isinstance(error, RequestValidationError):  # the default would echo the input, files and all
        faults = (f"{'.'.join(map(str, own['loc']))}: {own['msg']}" for own in error.errors())
        return HTTPException(422, "; ".join(faults))
    return HTTPException(400, for_the_app(str(error)))
