"""Starting a job. Files come only as uploads; no request names a path."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, create_model

from scanproof.api.options import ONE_DOCUMENT
from scanproof.documents.source import Source, as_source
from scanproof.web.forms import FORMS, JobForm
from scanproof.web.jobs import Order
from scanproof.web.lookups import OUTCOMES, Running, Wait, answer, problems
from scanproof.web.models import Check, Job
from scanproof.web.runner import Runner

router = APIRouter(
    prefix="/api/jobs", tags=["jobs"], responses={**problems(400, 413, 503), **OUTCOMES}
)
_FORM = Form(media_type="multipart/form-data")
LONGEST_NAME = 255


class Files(BaseModel):
    files: list[UploadFile] = Field(min_length=1)


def _offer(job: Job, offered: JobForm) -> None:
    fields = offered.fields()
    if "pages" in fields:
        fields["one_document"] = bool, Field(False, description=ONE_DOCUMENT)
    if offered.reference:
        fields[offered.reference] = UploadFile
    model = create_model(f"{job.title().replace('-', '')}Form", __base__=Files, **fields)

    async def start(form: Files, runner: Running, wait: Wait = 0) -> JSONResponse:
        reference = getattr(form, offered.reference) if offered.reference else None
        return await _run(runner, job, form, reference, wait)

    start.__annotations__["form"] = Annotated[model, _FORM]
    router.post(f"/{job}", name=job.name.lower(), description=offered.purpose)(start)


for job, offered in FORMS.items():
    _offer(job, offered)


@router.post("/demo")
async def demo(runner: Running, wait: Wait = 0) -> JSONResponse:
    """Compare a made-up lease with a simulated scan, in which one digit was altered."""
    from scanproof.simulation.demo import lease_and_signed_scan

    made = await run_in_threadpool(lambda: runner.workers.submit(lease_and_signed_scan).result())
    lease, scan = (
        UploadFile(BytesIO(data), filename=f"demo-{name}.pdf")
        for name, data in zip(("lease", "signed"), made, strict=True)
    )
    return await _run(runner, Job.COMPARE, Files(files=[scan]), lease, wait)


async def _run(
    runner: Runner, job: Job, form: Files, reference: UploadFile | None, wait: float
) -> JSONResponse:
    def stored(upload: UploadFile, folder: Path) -> Source:
        source = as_source(upload.file, folder, options.get("password"))
        return replace(source, name=(upload.filename or "unnamed")[-LONGEST_NAME:])

    def started() -> Check:
        with runner.workers.scratch_folder() as folder:
            files = [stored(own, folder) for own in form.files]
            scans = [files] if getattr(form, "one_document", False) else files
            held_against = stored(reference, folder) if reference else None
            return runner.start(Order(job, scans, held_against, options))

    options = FORMS[job].read(form)
    return await answer(runner, await run_in_threadpool(started), wait)
