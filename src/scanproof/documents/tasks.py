"""The work that is sent to the pool. Each task imports what it needs as it runs."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from scanproof.documents.extras import Extras
from scanproof.documents.source import Document, Page, Source
from scanproof.workers import stays_local

if TYPE_CHECKING:
    from scanproof.documents.digital_signatures import Validation


def open_document(source: Source, scratch: Path) -> Document:
    from scanproof.documents import reading

    return reading.open_document(source, scratch)


def read_to_its_end(source: Source, scratch: Path) -> None:
    """Raises `UnreadableError` if it is cut off."""
    from scanproof.documents import reading

    reading.render(reading.open_document(source, scratch).pages[-1], pixels=10_000)


@stays_local
def unpacked(source: Source, scratch: Path) -> list[Source]:
    from scanproof.documents import containers

    return containers.unpacked(source, scratch)


@stays_local
def joined(pictures: Sequence[Source], path: Path) -> None:
    from scanproof.documents import images

    images.join(pictures, path)


@stays_local
def page_count(source: Source) -> int:
    """Of a picture file."""
    from scanproof.documents import images

    return images.page_count(source)


def cut_up(document: Document, indices: list[int], scratch: Path) -> Document | None:
    from scanproof.documents import sheets

    return sheets.cut_up(document, indices, scratch)


def validations(source: Source, trusted: Sequence[Path]) -> list[Validation]:
    with warnings.catch_warnings(action="ignore"):  # pyHanko's, on algorithms that old files use
        from scanproof.documents import digital_signatures

        return digital_signatures.validations(source, trusted)


@stays_local
def check_roots(trusted: Sequence[Path]) -> None:
    with warnings.catch_warnings(action="ignore"):
        from scanproof.documents import digital_signatures

    digital_signatures.roots_in(trusted)


@stays_local
def is_locked(source: Source) -> bool:
    from scanproof.documents import pdf

    return pdf.is_locked(source)


def extras(source: Source, indices: list[int]) -> list[Extras]:
    from scanproof.documents import reading

    return reading.extras(source, indices)


def is_a_scan(page: Page) -> bool:
    from scanproof.documents import reading

    return reading.is_a_scan(page)
