"""LABELS.csv, as a spreadsheet saves it."""

import csv
import io
import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from scanproof import limits
from scanproof.documents.text_files import read_utf8
from scanproof.errors import ScanproofError

_COLUMNS = "Give the columns file, year or label, and optionally source."
_YEAR = re.compile(r"([0-9]{3,4})(?:[.,]0+)?")


@dataclass(frozen=True)
class Row:
    name: str  # of the file, as it was written
    path: Path
    value: int | str  # a year or a label
    source: str | None


def read_labels(path: Path) -> list[Row]:
    """Paths are relative to the table, or failing that to the working folder."""
    try:
        header, records = _table(path)
    except csv.Error as error:
        raise ScanproofError(f"{path} is no table ({error})", "Check its quotes.") from error
    if "year" in header and "label" in header:
        raise ScanproofError(f"{path} has both a year and a label column", "Keep one of them.")
    column, spellings = "year" if "year" in header else "label", dict[str, str]()
    rows = []
    for line, cells in records:
        where, record = f"line {line} of {path}", dict(zip(header, cells, strict=False))
        if any(cells[len(header) :]):
            raise ScanproofError(
                f"{where} has more cells than the header",
                "Put quotes around names that hold the separator.",
            )
        for needed in ("file", column):
            if not record.get(needed):
                raise ScanproofError(f"{where} has no {needed}", "Fill it in, or delete the row.")
        name, text = record["file"], record[column]
        value = _year(text, where) if column == "year" else spellings.setdefault(_plain(text), text)
        rows.append(
            Row(
                name,
                _located(name, path.parent),
                value,
                _plain(record.get("source", "")) or None,
            )
        )
    if not rows:
        raise ScanproofError(f"{path} lists no files", _COLUMNS)
    return rows


def _table(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header, which may have a title above it, and the rows that are not empty."""
    lines = io.StringIO(_text(path)).readlines()
    for start, line in enumerate(lines[:20]):
        for separator in ",;\t|":
            header = [
                cell.strip().casefold()
                for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            ]
            if "file" not in header or not {"year", "label"} & set(header):
                continue
            if twice := [n for n in ("file", "year", "label", "source") if header.count(n) > 1]:
                raise ScanproofError(f"{path} has two columns named {twice[0]}", "Keep one.")
            reader = csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=True)
            rows = ((start + 1 + reader.line_num, [cell.strip() for cell in row]) for row in reader)
            return header, [(number, cells) for number, cells in rows if any(cells)]
    raise ScanproofError(f"{path} has no header row", _COLUMNS)


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > limits.MAX_LABELS_BYTES:
            raise ScanproofError(f"{path} is too large for a table of labels", "Check the path.")
        return read_utf8(path, limits.MAX_LABELS_BYTES, "Save it as CSV UTF-8.")
    except OSError as error:
        cause = f"{path} cannot be read ({error.strerror})"
        raise ScanproofError(cause, "Check the path.") from error


def _plain(text: str) -> str:
    """One source that was typed in two ways would be tested against itself."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def _year(text: str, where: str) -> int:
    if not (found := _YEAR.fullmatch(text)):
        raise ScanproofError(f"{where} has {text!r} as its year", "Write a whole year, like 1887.")
    return int(found[1])


def _located(name: str, folder: Path) -> Path:
    spellings = (Path(name), Path(name.replace("\\", "/")))
    places = [base / path for base in (folder, Path()) for path in spellings]
    return next((place for place in places if os.path.isfile(place)), places[0]).absolute()  # noqa: PTH113
