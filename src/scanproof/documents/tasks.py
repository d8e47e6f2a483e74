"""The work that is sent to the pool. Each task imports what it needs as it runs."""

from pathlib import Path

from scanproof.documents.extras import Extras
from scanproof.documents.source import Document, Page, Source
from scanproof.workers import stays_local


def open_document(source: Source, scratch: Path) -> Document:
    from scanproof.documents import reading

    return reading.open_document(source, scratch)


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
