"""Starting a job. Files come only as uploads; no request names a path."""

import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from typing import Annotated, Literal

from fastapi import APIRouter, Form, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from scanproof.api import choices
from scanproof.documents.selection import Selection
from scanproof.documents.source import Source
from scanproof.web.jobs import Order
from scanproof.web.lookups import OUTCOMES, Running, Wait, answer, problems
from scanproof.web.models import Check, Job
from scanproof.web.runner import Runner

router = APIRouter(
    prefix="/api/jobs", tags=["jobs"], responses={**problems(400, 413, 503), **OUTCOMES}
)
_FORM = Form(media_type="multipart/form-data")
_LONGEST_NAME = 255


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
    language: Literal["en", "de", "fr", "es", ""] = ""


@router.post("/compare")
async def compare(
    form: Annotated[Comparing, _FORM], runner: Running, wait: Wait = 0
) -> JSONResponse:
    """Show every character in which scans differ from their original."""
    return await _run(runner, Job.COMPARE, form, form.files, form.original, wait)


@router.post("/verify")
async def verify(
    form: Annotated[Verifying, _FORM], runner: Running, wait: Wait = 0
) -> JSONResponse:
    """Find each scan's original in the archive, and compare them."""
    return await _run(runner, Job.VERIFY, form, form.files, None, wait)


@router.post("/inspect")
async def inspect(form: Annotated[Scans, _FORM], runner: Running, wait: Wait = 0) -> JSONResponse:
    """Show where documents were edited. The most suspect comes first."""
    return await _run(runner, Job.INSPECT, form, form.files, None, wait)


@router.post("/duplicates")
async def duplicates(
    form: Annotated[Searching, _FORM], runner: Running, wait: Wait = 0
) -> JSONResponse:
    """Find the documents that are copies, versions or parts of each other."""
    return await _run(runner, Job.DUPLICATES, form, form.files, None, wait)


@router.post("/odd-pages")
async def odd_pages(form: Annotated[Scans, _FORM], runner: Running, wait: Wait = 0) -> JSONResponse:
    """Find a page whose paper, print or scan differs from the rest."""
    return await _run(runner, Job.ODD_PAGES, form, form.files, None, wait)


@router.post("/age-fit")
async def age_fit(form: Annotated[Fitting, _FORM], runner: Running, wait: Wait = 0) -> JSONResponse:
    """Learn an age model, which is then at `/api/checks/{id}/model`."""
    return await _run(runner, Job.AGE_FIT, form, form.files, form.labels, wait)


@router.post("/age-estimate")
async def age_estimate(
    form: Annotated[Estimating, _FORM], runner: Running, wait: Wait = 0
) -> JSONResponse:
    """Give each page a label, or a year with a 90% range."""
    return await _run(runner, Job.AGE_ESTIMATE, form, form.files, form.model, wait)


@router.post("/decipher")
async def decipher(
    form: Annotated[Deciphering, _FORM], runner: Running, wait: Wait = 0
) -> JSONResponse:
    """Read a scan of prose with no OCR."""
    return await _run(runner, Job.DECIPHER, form, form.files, None, wait)


@router.post("/add")
async def add(form: Annotated[Files, _FORM], runner: Running, wait: Wait = 0) -> JSONResponse:
    """Store originals in the archive."""
    return await _run(runner, Job.ADD, form, form.files, None, wait)


@router.post("/demo")
async def demo(runner: Running, wait: Wait = 0) -> JSONResponse:
    """Compare a made-up lease with a simulated scan, in which one digit was altered."""
    from scanproof.simulation.demo import lease_and_signed_scan

    made = await run_in_threadpool(lambda: runner.workers.submit(lease_and_signed_scan).result())
    lease, scan = (
        UploadFile(BytesIO(data), filename=f"demo-{name}.pdf")
        for name, data in zip(("lease", "signed"), made, strict=True)
    )
    return await _run(runner, Job.COMPARE, Files(files=[scan], password=""), [scan], lease, wait)


async def _run(
    runner: Runner,
    job: Job,
    form: BaseModel,
    files: Sequence[UploadFile],
    reference: UploadFile | None,
    wait: float,
) -> JSONResponse:
    given = {name: value for name, value in form if value}
    regions = [choices.region(text) for text in given.get("ignore", ()) if text]
    order = Order(
        job,
        [],
        selection=Selection(choices.page_numbers(given.get("pages")), regions),
        password=given.get("password"),
        one_document="one_document" in given,
        with_archive="archive" in given,
        require_signatures="require_signatures" in given,
        split="split" in given,
        language=given.get("language"),
    )
    check = await run_in_threadpool(
        _started, runner, order, [*files, *filter(None, [reference])], bool(reference)
    )
    return await answer(runner, check, wait)


def _started(
    runner: Runner, order: Order, uploads: list[UploadFile], ends_in_reference: bool
) -> Check:
    names = [(upload.filename or "unnamed")[-_LONGEST_NAME:] for upload in uploads]
    if order.job is not Job.AGE_FIT:  # whose table names its files
        seen: Counter[str] = Counter()
        for number, name in enumerate(names):
            seen[name] += 1
            names[number] += f" ({seen[name]})" * (seen[name] > 1)
    check, sources = runner.history.new(order.job, names), []
    with runner.starting(check) as orders:
        for number, (name, upload) in enumerate(zip(names, uploads, strict=True)):
            path = runner.history.folder(check.id) / "files" / str(number)
            with path.open("wb") as copy:
                shutil.copyfileobj(upload.file, copy)
            sources.append(Source(name, path, order.password))
        reference = sources.pop() if ends_in_reference else None
        orders.append(replace(order, files=sources, reference=reference))
    return check
