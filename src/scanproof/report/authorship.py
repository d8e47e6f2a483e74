"""Telling scanproof's own reports from other files, which must never be replaced."""

import os
import re
from pathlib import Path

from scanproof.outputs import start_of
from scanproof.workers import Workers

_HTML_START = re.compile(
    rb'<!doctype html>\s+<html lang="en">\s+<head>\s+'
    rb"(?:<(?:meta|link) [^>]*>\s+)+<title>scanproof: "
)
# A program that saves a PDF again drops its comments, and one that adds to it writes a new end.
# So a report loses this when someone annotates it, signs it or joins it to other pages.
_PDF_COMMENT = b"%scanproof report\n"
_PDF_END = re.compile(re.escape(_PDF_COMMENT) + rb"startxref\s+\d+\s+%%EOF\s*\Z")
ZIP_COMMENT = b"scanproof report"  # of a DOCX; a word processor drops it on saving
_ENOUGH_BYTES = 1024


def mark_pdf(path: Path) -> None:
    """Puts the comment after the last trailer, where it moves no object."""
    end = _end_of(path)
    end = end[end.rindex(b"startxref") :]
    with path.open("r+b") as file:
        file.seek(-len(end), os.SEEK_END)
        file.write(_PDF_COMMENT + end)


def is_report(path: Path, workers: Workers) -> bool:
    start = start_of(path, _ENOUGH_BYTES)
    if start.startswith(b"PK"):
        return _end_of(path).endswith(ZIP_COMMENT)
    if not start.startswith(b"%PDF-"):
        return bool(_HTML_START.match(start))
    if _PDF_END.search(_end_of(path)):
        return True
    from scanproof.report.unmarked_pdf import is_unmarked_report

    parsing = workers.submit(is_unmarked_report, path.absolute())
    return not parsing.exception() and parsing.result()


def _end_of(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _ENOUGH_BYTES, 0))
        return file.read()
