"""What a caller can hand over, and the small references to it that travel to workers."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from scanproof import limits
from scanproof.errors import LimitError, UnreadableError

if TYPE_CHECKING:
    from PIL.Image import Image

    from scanproof.pixels import Picture

type Input = str | os.PathLike[str] | bytes | BinaryIO | Image | Picture | Source


@dataclass(frozen=True)
class Source:
    name: str  # as the user gave it
    path: Path
    password: str | None = field(default=None, repr=False)
    fault: UnreadableError | None = None  # of a zip or a mail that could not be unpacked


@dataclass(frozen=True)
class Page:
    source: Source
    index: int  # from 0


@dataclass(frozen=True)
class Document:
    source: Source
    sha256: str
    size: int
    page_count: int
    notes: tuple[str, ...] = ()
    docx: Path | None = None  # the Word file that `source` was converted from
    lacks_fonts: bool = False  # it was converted with other fonts than it names
    signed: Source | None = None  # the file as it came, if it has digital signatures
    sheets: tuple[Page, ...] = ()  # for each page, if sheets were cut up into pages

    @property
    def pages(self) -> list[Page]:
        return [Page(self.source, index) for index in range(self.page_count)]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_proportions(source: Source, width: float, height: float) -> None:
    if max(width, height) > limits.MAX_SIDE_RATIO * min(width, height):
        cause = f"{source.name} has a page over {limits.MAX_SIDE_RATIO} times as long as it is wide"
        raise LimitError(cause, "Scan the whole sheet, or a long roll in parts.")


def pages_of(parts: Iterable[Document]) -> list[Page]:
    """Of the files that make up one document."""
    return [page for part in parts for page in part.pages]


def as_source(given: Input, scratch: Path, password: str | None = None) -> Source:
    """Inputs that are not files yet are written to `scratch`."""
    if isinstance(given, Source):
        return given
    if isinstance(given, str | os.PathLike):
        # A name that is not valid text could not be written to JSON or HTML.
        name = os.fsencode(given).decode(errors="replace")
        return Source(name, Path(given).absolute(), password)
    path = scratch / uuid.uuid4().hex
    if isinstance(given, bytes):
        path.write_bytes(given)
    elif hasattr(given, "read"):
        with path.open("wb") as copy:
            shutil.copyfileobj(given, copy)
    else:
        from PIL import Image

        from scanproof.documents.orientation import upright

        image = given if isinstance(given, Image.Image) else Image.fromarray(given)
        # A copy has none of the tags of the file that the image came from.
        upright(image).copy().save(path, "TIFF", compression="raw")
    return Source(str(getattr(given, "name", f"<{type(given).__name__}>")), path, password)
