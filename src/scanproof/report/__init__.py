"""Results and their documents, shown in the terminal, as HTML or as PDF."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from scanproof.documents.source import Document, Source
from scanproof.errors import ScanproofError
from scanproof.outputs import check_replaceable, replacing
from scanproof.report.authorship import is_report, mark_pdf
from scanproof.report.review import UNREVIEWED, Review
from scanproof.report.triage import urgency
from scanproof.results import DocumentResult
from scanproof.workers import Workers

if TYPE_CHECKING:
    from scanproof.report.sheets import Subject


@dataclass(frozen=True)
class Checked:
    result: DocumentResult
    parts: Sequence[Document]  # the files that made up its scan
    original: Document | None
    program: str | None = None  # that checked it, if that may not be this one


def check_report_path(
    path: Path, inputs: Sequence[Source], workers: Workers, *, is_one_comparison: bool = False
) -> None:
    """Fail before the work is done rather than after."""
    if path.suffix.lower() == ".docx" and not is_one_comparison:
        cause = f"{path} would be a redline, which shows one document against its original"
        raise ScanproofError(cause, "Compare one at a time, or end the name in .html or .pdf.")
    if path.suffix.lower() not in (".html", ".htm", ".pdf", ".docx"):
        raise ScanproofError(f"{path} is not a report's name", "End it in .html or .pdf.")
    if not path.parent.is_dir():
        raise ScanproofError(f"the folder of {path} does not exist", "Create it first.")
    if path.exists() and any(s.path.exists() and path.samefile(s.path) for s in inputs):
        raise ScanproofError(f"the report would replace the input {path}", "Choose another name.")
    _check_replaceable(path, workers)


def _check_replaceable(path: Path, workers: Workers) -> None:
    check_replaceable(path, "report", lambda old: is_report(old, workers))


@contextmanager
def replacing_report(path: Path, workers: Workers) -> Iterator[Path]:
    """As `replacing`, for a report of any job."""
    with replacing(path) as temporary:
        yield temporary
        if path.suffix.lower() == ".pdf":
            mark_pdf(temporary)
        _check_replaceable(path, workers)  # again, since a batch may take hours


def write_report(path: Path, checked: Sequence[Checked], workers: Workers) -> None:
    """The most urgent first."""
    from scanproof.report.documents import subject_of

    ordered = sorted(checked, key=lambda each: urgency(each.result))
    write_documents(path, [subject_of(own, n) for n, own in enumerate(ordered, 1)], workers)


def write_documents(
    path: Path, subjects: Sequence[Subject], workers: Workers, review: Review = UNREVIEWED
) -> None:
    with replacing_report(path, workers) as temporary:
        if path.suffix.lower() == ".docx":
            from scanproof.report.redline.tasks import write_redline as write
        elif path.suffix.lower() == ".pdf":
            from scanproof.report.pdf import write_pdf as write
        else:
            from scanproof.report.html import write_subjects as write
        write(temporary, subjects, workers, review)
