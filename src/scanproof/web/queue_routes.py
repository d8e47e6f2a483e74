"""Searching the queue, and exporting it as one table."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from scanproof.report.triage import table
from scanproof.web.lookups import Running
from scanproof.web.models import Row, Rows
from scanproof.web.queue import Filters

router = APIRouter(prefix="/api", tags=["queue"])
_COLUMNS = (
    *("file", "original", "job", "checked", "verdict", "findings", "confirmed", "dismissed"),
    *("status", "closed_by", "closed", "notes", "remarks", "sha256", "check"),
)


class Paged(Filters):
    skip: int = Field(0, ge=0)
    limit: int = Field(50, ge=1, le=1000)


@router.get("/queue")
def list_queue(runner: Running, asked: Annotated[Paged, Query()]) -> Rows:
    """A row for each document or pair, the newest check first."""
    rows, total = runner.queue.rows(asked, asked.skip, asked.limit)
    return Rows(rows=rows, total=total, verdicts=runner.queue.verdicts())


@router.get("/queue.csv", response_class=Response)
def export_queue(runner: Running, filters: Annotated[Filters, Query()]) -> Response:
    rows, _ = runner.queue.rows(filters)
    name = f"scanproof-queue-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.csv"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(table([_COLUMNS, *map(_cells, rows)]), media_type="text/csv", headers=headers)


def _cells(row: Row) -> list[str]:
    closing = row.closing
    cells = (
        *(row.title, row.original, row.job, row.created, row.verdict),
        *(row.findings, row.confirmed, row.dismissed),
        *((closing.value, closing.by, closing.time) if closing else ("open", None, None)),
        *("\n".join(row.notes), "\n".join(row.remarks), row.sha256, f"{row.id}/{row.number}"),
    )
    return [
        own.isoformat(timespec="seconds")
        if isinstance(own, datetime)
        else ""
        if own is None
        else str(own)
        for own in cells
    ]
