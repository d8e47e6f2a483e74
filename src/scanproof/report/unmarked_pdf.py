"""Knowing the PDF reports of scanproof 0.1, which carry no mark, by their layout."""

import re
from itertools import groupby
from pathlib import Path

import pikepdf

from scanproof.workers import stays_local

_HEADING = re.compile(r".+: [a-z-]+|(Pairs found|No duplicates were found) in .+")
_END = re.compile(
    r"Program: scanproof 0\.1\.0(; SHA-256 of weights begins:( [\w-]+ [0-9a-f]{16};?)+)?"
    r"( Not checked: .{1,200}(document authentic|is never checked)\.)?\Z"
)


@stays_local
def is_unmarked_report(path: Path) -> bool:
    """It has only summaries and pictures of scans, and no other program has saved it since."""
    with pikepdf.open(path) as pdf:
        producer = str(pdf.docinfo.get("/Producer", "ReportLab"))
        if "/Prev" in pdf.trailer or not producer.startswith("ReportLab"):
            return False
        if not pdf.pages or _is_picture(pdf.pages[0]) or not all(map(_has_own_notes, pdf.pages)):
            return False
        runs = groupby(pdf.pages, _is_picture)
        return all(_is_summary(list(pages)) for is_picture, pages in runs if not is_picture)


def _is_picture(page: pikepdf.Page) -> bool:
    """Or the empty page that stands for one that could not be drawn."""
    resources = page.resources
    return "/Font" not in resources and set(resources.get("/XObject", {}).keys()) <= {"/Scan"}


def _has_own_notes(page: pikepdf.Page) -> bool:
    return all(note.get("/T") == "scanproof" for note in page.obj.get("/Annots", []))


def _is_summary(pages: list[pikepdf.Page]) -> bool:
    first = _paragraphs(pages[0])
    if not first or not _HEADING.fullmatch(first[0]):
        return False
    # The last page has the record, or the little of it that did not fit on the page before.
    last = _paragraphs(pages[-1])
    before = _paragraphs(pages[-2]) if len(pages) > 1 else []
    return bool(last and _END.search(" ".join(before + last)))


def _paragraphs(page: pikepdf.Page) -> list[str]:
    paragraphs: list[list[str]] = []
    for step in pikepdf.parse_content_stream(page, "BT Tj"):
        if step.operands:
            paragraphs[-1].append(str(step.operands[0]))
        else:
            paragraphs.append([])
    return [" ".join(lines) for lines in paragraphs if lines]
