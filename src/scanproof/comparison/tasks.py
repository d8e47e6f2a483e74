"""The work that is sent to the pool.

Each task imports what it needs as it runs, so the parent starts without the image libraries.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from scanproof.boxes import Fractions
from scanproof.comparison.outcomes import PageOutcome, Sketch
from scanproof.documents.source import Document, Page, Source
from scanproof.workers import stays_local


def load() -> None:
    """Lets a worker import its libraries while the parent is still importing its own."""
    import_module("scanproof.comparison.page")
    import_module("scanproof.networks.runner").runtime()


def open_document(source: Source, scratch: Path) -> Document:
    from scanproof.documents import reading

    return reading.open_document(source, scratch)


@stays_local
def is_locked(source: Source) -> bool:
    from scanproof.documents import pdf

    return pdf.is_locked(source)


def compare_page(
    original: Page,
    scan: Page,
    page_count: int,
    ignored: Sequence[Fractions],
    least_agreement: float,
) -> PageOutcome | None:
    from scanproof.comparison import page

    return page.compare_page(original, scan, page_count, ignored, least_agreement)


def sketch(page: Page) -> Sketch:
    from scanproof.comparison import sketches

    return sketches.sketch(page)


def votes(originals: list[Sketch], scans: list[Sketch]) -> list[list[int]]:
    from scanproof.comparison import sketches

    return sketches.votes(originals, scans)
