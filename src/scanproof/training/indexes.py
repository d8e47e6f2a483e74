"""The tab-separated tables that list real pages, and say which may be trained on."""

import csv
import io
from pathlib import Path

from scanproof import limits
from scanproof.documents.text_files import read_utf8
from scanproof.errors import ScanproofError


def training_rows(index: Path, columns: tuple[str, ...]) -> list[dict[str, str]]:
    text = read_utf8(index, limits.MAX_LABELS_BYTES, "Save it as UTF-8.")
    rows = csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE)
    if missing := [name for name in (*columns, "use") if name not in (rows.fieldnames or ())]:
        raise ScanproofError(f"{index} has no column {missing[0]}", "Separate them with tabs.")
    return [row for row in rows if row["use"] == "train"]
