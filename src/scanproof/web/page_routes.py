"""What a browser is shown."""

from importlib.resources import files
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from scanproof.report import Review
from scanproof.web.lookups import Known, Running
from scanproof.web.viewing import require_password, view_of

router = APIRouter(include_in_schema=False)
_OWN, _REPORT = files("scanproof.web") / "static", files("scanproof.report") / "templates"
_STATIC = dict.fromkeys(("start.js", "start.css", "review.js"), _OWN) | dict.fromkeys(
    ("report.js", "report.css"), _REPORT
)
FromOne = Annotated[int, Path(ge=1)]


@router.get("/")
def start() -> HTMLResponse:
    return HTMLResponse((_OWN / "start.html").read_bytes())


@router.get("/static/{name}")
def static(name: str) -> Response:
    if name not in _STATIC:
        raise HTTPException(404)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response((_STATIC[name] / name).read_bytes(), media_type=kind)


@router.get("/checks/{id}")
def review(runner: Running, check: Known) -> Response:
    if not check.has_ended:
        return RedirectResponse("/")
    decisions = runner.history.decisions(check.id)
    return HTMLResponse(view_of(runner, check).outline(Review(decisions, f"/checks/{check.id}")))


@router.get("/checks/{id}/sheets/{document}/{number}")
def sheet(runner: Running, check: Known, document: FromOne, number: FromOne) -> HTMLResponse:
    require_password(runner, check)
    try:
        return HTMLResponse(view_of(runner, check).sheet(document, number, runner.workers))
    except IndexError:
        raise HTTPException(404) from None
