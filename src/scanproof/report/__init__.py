"""Results and their documents, shown in the terminal, as HTML or as PDF."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scanproof.documents.source import Document, Source
from scanproof.errors import ScanproofError
from scanproof.outputs import replacing
from scanproof.report.triage import urgency
from scanproof.results import DocumentResult
from scanproof.workers import Workers


@dataclass(frozen=True)
class Checked:
    result: DocumentResult
    parts: Sequence[Document]  # the files that made up its scan
    original: Document | None


def check_report_path(path: Path, inputs: Sequence[Source]) -> None:
    """Fail before the work is done rather than after."""
    if path.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise ScanproofError(f"{path} is not a report's name", "End it in .html or .pdf.")
    if not path.parent.is_dir():
        raise ScanproofError(f"the folder of {path} does not exist", "Create it first.")
    if path.exists() and any(s.path.exists() and path.samefile(s.path) for s in inputs):
        raise ScanproofError(f"the report would replace the input {path}", "Choose another name.")


def write_report(path: Path, checked: Sequence[Checked], workers: Workers) -> None:
    checked = sorted(checked, key=lambda each: urgency(each.result))
    with replacing(path) as temporary:
        if path.suffix.lower() == ".pdf":
            from scanproof.report.pdf import write_pdf as write
        else:
            from scanproof.report.html import write_html as write
        write(temporary, checked, workers)
