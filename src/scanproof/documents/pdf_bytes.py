"""Where a PDF and each of its revisions end, read from the bytes of the file."""

import mmap
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from scanproof.documents.source import Source

_END = b"%%EOF"
_OBJECT = re.compile(rb"\d\s+\d{1,5}\s+obj\b")
_TRAILER_END = re.compile(rb"startxref\s+(\d{1,10})(\s*%%EOF)?")
_CROSS_REFERENCES = re.compile(rb"\s*(xref|\d+\s+\d+\s+obj)")
# Parsers look for the trailer in about the last kilobyte, and beyond that guess at the objects.
_HARMLESS_PADDING_BYTES = 512


def without_padding(source: Source, scratch: Path) -> Source | None:
    """The file, or a copy that lacks what a copier or a server appended. None if it is cut off."""
    with _mapped(source.path) as data:
        end = data.rfind(_END)
        if end < 0 or _OBJECT.search(data, end):
            return None
        is_padded = len(data) - end > _HARMLESS_PADDING_BYTES
    return cut_at(source, end + len(_END), scratch) if is_padded else source


def revision_ends(path: Path) -> list[int]:
    """The file's length after each time that it was saved, the last included."""
    with _mapped(path) as data:
        header = max(data.find(b"%PDF-"), 0)
        # An attached PDF's trailer, and a linearised file's first, point at no table before them.
        return [
            trailer.end()
            for trailer in _TRAILER_END.finditer(data)
            if any(
                _CROSS_REFERENCES.match(data, start + int(trailer[1]), trailer.start())
                for start in {0, header}
            )
            or data.find(b"startxref", trailer.end()) < 0
        ]


def cut_at(source: Source, end: int, scratch: Path) -> Source:
    path = Path(tempfile.mkdtemp(dir=scratch), "document.pdf")
    shutil.copyfile(source.path, path)
    os.truncate(path, end)
    return replace(source, path=path)


@contextmanager
def _mapped(path: Path) -> Iterator[mmap.mmap]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield data
