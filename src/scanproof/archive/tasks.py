"""The work that is sent to the pool. Each task imports what it needs as it runs."""

from collections.abc import Sequence
from pathlib import Path

from scanproof.archive.entries import Candidate, PageIndex, Search
from scanproof.documents.source import Page, Source
from scanproof.workers import stays_local


def index_pages(source: Source, indices: Sequence[int]) -> list[PageIndex]:
    from scanproof.archive import indexing

    return indexing.index_pages(source, indices)


def is_blank(page: Page) -> bool:
    from scanproof.documents import reading
    from scanproof.layout import blankness, sizing

    return blankness.is_blank(sizing.sheet_sized(reading.render(page)))


@stays_local
def candidates(folder: Path, page: Page, search: Search) -> list[Candidate]:
    from scanproof.archive import lookup

    return lookup.candidates(folder, page, search)


@stays_local
def sharing_a_passage(folder: Path, tokens: bytes) -> list[Candidate]:
    from scanproof.archive import lookup

    return lookup.sharing_a_passage(folder, tokens)
