"""Starting a job. Files come only as uploads; no request names a path."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Form, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from scanproof.api import choices
from scanproof.documents.selection import Selection
from scanproof.documents.source import Source, as_source
from scanproof.web.jobs import Order
from scanproof.web.lookups import OUTCOMES, Running, Wait, answer, problems
from scanproof.web.models import Check, Job
from scanproof.web.runner import Runner

router = APIRouter(
    prefix="/api/jobs", tags=["jobs"], responses={**problems(400, 413, 503), **OUTCOMES}
)
_FORM = Form(media_type="multipart/form-data")
LONGEST_NAME = 255
Language = Literal["en", "de", "fr", "es", ""]


class Files(BaseModel):
    files: list[UploadFile] = Field(min_length=1)
    password: str = Field("", description="For encrypted PDFs. It is not stored.")


class Scans(Files):
    pages: str = Field("", description="Only these pages, as in 1,3-5.")
    one_document: bool = Field(False, description="The files are the pages of one document.")


class Returned(Scans):
    ignore: list[str] = Field([], description="Regions that may differ, as [PAGE:]L,T,R,B.")
    require_signatures: bool = Field(False, description="An empty place makes it `unsigned`.")


class Verifying(Returned):
    split: bool = Field(False, description="Each file is a stack of documents.")


class Comparing(Returned):
    original: UploadFile


class Searching(Scans):
    archive: bool = Field(False, description="Look for them in the archive too.")


class Estimating(Scans):
    model: UploadFile


class Fitting(Files):
    labels: UploadFile = Field(description="LABELS.csv, naming the uploaded files.")


class Deciphering(Scans):
    language: Language = ""


@router.post("/compare")
async def compare(
    form: Annotated[Comparing, _FORM], runner: Running, wait: Wait = 0
) -> JSONResponse:
    """Show every character in which scans differ from their original."""
    return await _run(runner, Job.COMPARE, form, form.original, wait)


@router.post("/verify")
async def verify(
    form: Annotated[Verifying, _FORM], runner: Running, wait: Wait = 0
) -> JSONResponse:
    """Find each scan's original in the archive, and compare them."""
    return await _run(runner, Job.VERIFY, form, None, wait)


@router.post("/inspect")
async def inspect(form: Annotated[Scans, _FORM], runner: Running, wait: Wait = 0) -> JSONResponse:
    """Show where documents were edited. The most suspect comes first."""
    return await _run(runner, Job.INSPECT, form, None, wait)


@router.post("/duplicates")
async def duplicates(
    form: Annotated[Searching, _FORM], runner: Running, wait: Wait = 0
) -> JSONResponse:
    """Find the documents that are copies, versions or parts of each other."""
    return await _run(runner, Job.DUPLICATES, form, None, wait)


@router.post("/odd-pages")
async def odd_pages(form: Annotated[Scans, _FORM], runner: Running, wait: Wait = 0) -> JSONResponse:
    """Find a page whose paper, print or scan differs from the rest."""
    return await _run(runner, Job.ODD_PAGES, form, None, wait)


@router.post("/age-fit")
async def age_fit(form: Annotated[Fitting, _FORM], runner: Running, wait: Wait = 0) -> JSONResponse:
    """Learn an age model, which is then at `/api/checks/{id}/model`."""
    return await _run(runner, Job.AGE_FIT, form, form.labels, wait)


@router.post("/age-estimate")
async def age_estimate(
    form: Annotated[Estimating, _FORM], runner: Running, wait: Wait = 0
) -> JSONResponse:
    """Give each page a label, or a year with a 90% range."""
    return await _run(runner, Job.AGE_ESTIMATE, form, form.model, wait)


@router.post("/decipher")
async def decipher(
    form: Annotated[Deciphering, _FORM], runner: Running, wait: Wait = 0
) -> JSONResponse:
    """Read a scan of prose with no OCR."""
    return await _run(runner, Job.DECIPHER, form, None, wait)


@router.post("/add")
async def add(form: Annotated[Files, _FORM], runner: Running, wait: Wait = 0) -> JSONResponse:
    """Store originals in the archive."""
    return await _run(runner, Job.ADD, form, None, wait)


@router.post("/demo")
async def demo(runner: Running, wait: Wait = 0) -> JSONResponse:
    """Compare a made-up lease with a simulated scan, in which one digit was altered."""
    from scanproof.simulation.demo import lease_and_signed_scan

    made = await run_in_threadpool(lambda: runner.workers.submit(lease_and_signed_scan).result())
    lease, scan = (
        UploadFile(BytesIO(data), filename=f"demo-{name}.pdf")
        for name, data in zip(("lease", "signed"), made, strict=True)
    )
    return await _run(runner, Job.COMPARE, Files(files=[scan], password=""), lease, wait)


def order_of(job: Job, form: BaseModel) -> Order:
    """With the form's options, and no files yet."""
    given = {name: value for name, value in form if value}
    regions = [choices.region(text) for text in given.get("ignore", ()) if text]
    return Order(
        job,
        [],
        selection=Selection(choices.page_numbers(given.get("pages")), regions),
        with_archive="archive" in given,
        require_signatures="require_signatures" in given,
        split="split" in given,
        language=given.get("language"),
    )


async def _run(
    runner: Runner, job: Job, form: Files, reference: UploadFile | None, wait: float
) -> JSONResponse:
    def stored(upload: UploadFile, folder: Path) -> Source:
        source = as_source(upload.file, folder, form.password or None)
        return replace(source, name=(upload.filename or "unnamed")[-LONGEST_NAME:])

    def started() -> Check:
        with runner.workers.scratch_folder() as folder:
            files = [stored(own, folder) for own in form.files]
            scans = [files] if isinstance(form, Scans) and form.one_document else files
            held_against = stored(reference, folder) if reference else None
            return runner.start(replace(order, scans=scans, reference=held_against))

    order = order_of(job, form)
    return await answer(runner, await run_in_threadpool(started), wait)
