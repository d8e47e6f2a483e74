"""The app's list of files for a new check. Programs send theirs to `/api/jobs` at once."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Form, HTTPException, Request, UploadFile
from pydantic import Field, create_model

from scanproof.documents import tasks
from scanproof.documents.source import Source
from scanproof.errors import PasswordError, blaming
from scanproof.web.forms import FORMS
from scanproof.web.intake import Intake, Waiting
from scanproof.web.job_routes import LONGEST_NAME
from scanproof.web.jobs import Order
from scanproof.web.lookups import Running
from scanproof.web.models import Check, Job

router = APIRouter(prefix="/api/intake", include_in_schema=False)
Parts = Annotated[list[str], Field(min_length=1)]  # the ids of a document's files


async def _intake(request: Request) -> Intake:
    intake: Intake = request.app.state.intake
    return intake


Files = Annotated[Intake, Depends(_intake)]


_OPTIONS = {name: field for form in FORMS.values() for name, field in form.fields().items()}


class Start(create_model("Options", **_OPTIONS)):  # type: ignore[misc]
    job: Job
    documents: list[Parts] = Field(min_length=1)
    reference: list[str] = Field([])


@router.get("")
def list_ids(intake: Files) -> set[str]:
    return intake.ids()


@router.post("/files")
def add_file(
    intake: Files,
    file: UploadFile,
    name: Annotated[str, Form()],
    in_a_folder: Annotated[bool, Form()] = False,
) -> list[Waiting]:
    return intake.add(name[-LONGEST_NAME:], file.file, skips_strays=in_a_folder)


@router.put("/files/{id}/password")
def unlock_file(
    intake: Files, id: str, password: Annotated[str, Body(embed=True)]
) -> list[Waiting]:
    try:
        return intake.unlock(id, password)
    except PasswordError as error:
        raise HTTPException(400, "It does not open with that password.") from error


@router.delete("/files/{id}", status_code=204)
def remove_file(intake: Files, id: str) -> None:
    intake.remove(id)


@router.post("/start")
def start(intake: Files, runner: Running, form: Start) -> Check:
    def sources(ids: list[str]) -> list[Source]:
        files = map(intake.source, ids)
        return [replace(own, password=own.password or password) for own in files]

    def as_one_file(parts: list[Source]) -> Source:
        """An original is one file, in the archive and in a report's record."""
        if len(parts) == 1:
            return parts[0]
        name, path = f"{parts[0].name} and {len(parts) - 1} more", scratch / parts[0].path.name
        with blaming(name):
            runner.workers.submit(tasks.joined, parts, path).result()
        return Source(name, path)

    if bool(form.reference) != bool(FORMS[form.job].reference):
        raise HTTPException(
            400, "Only some jobs take an original, a model or a table, and they need it."
        )
    options = FORMS[form.job].read(form)
    password = options.get("password")  # of archived originals
    with runner.workers.scratch_folder() as scratch:
        documents = [*map(sources, form.documents)]
        scans = [
            as_one_file(own) if len(own) == 1 or form.job is Job.ADD else own for own in documents
        ]
        reference = as_one_file(sources(form.reference)) if form.reference else None
        check = runner.start(Order(form.job, scans, reference, options))
    for ids in (*form.documents, form.reference):
        for id_ in ids:
            intake.remove(id_)
    return check
