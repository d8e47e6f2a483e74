"""Having a worker make the redline. It imports what it needs as it runs."""

from collections.abc import Sequence
from pathlib import Path

from scanproof.report.review import Review
from scanproof.report.sheets import Subject
from scanproof.workers import Workers


def write_redline(
    path: Path, subjects: Sequence[Subject], workers: Workers, review: Review
) -> None:
    (only,) = subjects
    path.write_bytes(workers.submit(_redline, only, review).result())


def _redline(subject: Subject, review: Review) -> bytes:
    from scanproof.report.redline.writing import redline

    return redline(subject, review)
