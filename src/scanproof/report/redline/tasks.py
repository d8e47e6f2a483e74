"""Having a worker make the redline. It imports what it needs as it runs."""

from collections.abc import Sequence
from pathlib import Path

from scanproof.documents.source import Document
from scanproof.report import Checked, Review
from scanproof.results import DocumentResult
from scanproof.workers import Workers


def write_redline(path: Path, checked: Sequence[Checked], workers: Workers, review: Review) -> None:
    (only,) = checked
    path.write_bytes(workers.submit(_redline, only.result, only.original).result())


def _redline(result: DocumentResult, original: Document | None) -> bytes:
    from scanproof.report.redline.writing import redline

    return redline(result, original)
