"""What a browser is shown."""

from functools import cache
from importlib.resources import files
from typing import Annotated

import jinja2
from fastapi import APIRouter, HTTPException, Path, Response
from fastapi.responses import HTMLResponse

from scanproof.report.pages import environment
from scanproof.report.review import UNREVIEWED
from scanproof.report.sheets import with_pictures
from scanproof.web.lookups import Known, Running, subject_numbered, subjects, unlocked
from scanproof.web.viewing import title_of

router = APIRouter(include_in_schema=False)
_STATIC = {own.name: own for own in (files("scanproof.web") / "static").iterdir()}
_STATIC["report.js"] = files("scanproof.report") / "templates" / "report.js"
FromOne = Annotated[int, Path(ge=1)]


@cache
def _templates() -> jinja2.Environment:
    shared = environment()
    assert shared.loader
    return shared.overlay(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(__package__), shared.loader])
    )


def page(template: str, status: int = 200, **values: object) -> HTMLResponse:
    return HTMLResponse(_templates().get_template(template).render(**values), status)


@router.get("/")
def queue() -> HTMLResponse:
    return page("queue.html")


@router.get("/new")
def intake() -> HTMLResponse:
    return page("intake.html")


@router.get("/archive")
def archive() -> HTMLResponse:
    return page("archive.html")


@router.get("/static/{name}")
def static(name: str) -> Response:
    if name not in _STATIC:
        raise HTTPException(404)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(_STATIC[name].read_bytes(), media_type=kind)


@router.get("/checks/{id}")
def review(runner: Running, check: Known, document: int = 1) -> HTMLResponse:
    """Without its pictures, and without the review, which the page's script puts in."""
    if not check.has_ended:
        return page("waiting.html", check=check, title=title_of(check))
    each = subjects(runner, check)
    return page(
        "review.html",
        check=check,
        each=each,
        subjects=[subject_numbered(each, document)],
        is_outline=True,
        drawn=lambda subject: subject.sheets,
        review=UNREVIEWED,
        changes=[own.model_dump(mode="json") for own in runner.history.review(check.id).changes],
    )


@router.get("/api/checks/{id}/sheets/{document}/{number}")
def sheet(runner: Running, check: Known, document: FromOne, number: FromOne) -> HTMLResponse:
    sheets = subject_numbered(unlocked(runner, check), document).sheets
    if number > len(sheets):
        raise HTTPException(404, "There is no such page.")
    drawn = with_pictures(sheets[number - 1], runner.workers)
    return page("sheet.html", sheet=drawn, review=UNREVIEWED)
