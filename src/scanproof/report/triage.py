"""A batch of inspections in order of their evidence, and as a table for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from scanproof.errors import ScanproofError
from scanproof.outputs import check_replaceable, replacing, start_of
from scanproof.results import DocumentResult, Inspection
from scanproof.verdicts import Verdict

_FIRST = (Verdict.SUSPECT, Verdict.ERROR, Verdict.INCONCLUSIVE)
_COLUMNS = ("file", "verdict", "score", "findings", "pages", "evidence", "reason", "sha256")
_FORMULA_STARTS = ("=", "+", "-", "@")


def urgency(result: DocumentResult) -> tuple[int, float]:
    """A sort key: suspect files by their score, then those that could not be checked."""
    if not isinstance(result, Inspection):
        return 0, 0
    return (
        _FIRST.index(result.verdict) if result.verdict in _FIRST else len(_FIRST)
    ), -result.score


def check_table_path(path: Path) -> None:
    if path.suffix.lower() != ".csv" or not path.parent.is_dir():
        cause = f"{path} is no place for the table"
        raise ScanproofError(cause, "Name a .csv in a folder that exists.")
    header = f"{','.join(_COLUMNS)}\r\n".encode("utf-8-sig")
    check_replaceable(path, "table", lambda old: start_of(old, len(header)) == header)


def write_csv(path: Path, results: Iterable[Inspection]) -> None:
    check_table_path(path)
    with replacing(path) as temporary:
        temporary.write_bytes(table([_COLUMNS, *map(_row, sorted(results, key=urgency))]))


def table(rows: Iterable[Sequence[str]]) -> bytes:
    """CSV in which a spreadsheet takes no cell for a formula."""
    csv.writer(text := io.StringIO(newline="")).writerows(
        ["'" + cell if cell.lstrip().startswith(_FORMULA_STARTS) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")  # the mark makes Excel read it as UTF-8


def _row(result: Inspection) -> Sequence[str]:
    findings = [finding for page in result.pages for finding in page.findings]
    suspicions = sorted((f for f in findings if f.evidence), key=lambda finding: -finding.score)
    strongest = next(iter(suspicions + findings), None)
    return (
        result.file,
        result.verdict + " (partial)" * result.partial,
        "" if result.error else f"{result.score:.3f}",
        str(len(suspicions)),
        " ".join(str(page.number) for page in result.pages if page.findings),
        " ".join(dict.fromkeys(e.kind for finding in suspicions for e in finding.evidence)),
        result.error or (strongest.message if strongest else ""),
        result.sha256 or "",
    )
