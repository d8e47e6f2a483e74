"""The work that is sent to the pool.

Each task imports what it needs as it runs, so the parent starts without the image libraries.
"""

from collections.abc import Sequence
from importlib import import_module

from scanproof.boxes import Fractions
from scanproof.comparison.outcomes import PageOutcome, SigningPlace, Sketch
from scanproof.documents.source import Page


def load() -> None:
    """Lets a worker import its libraries while the parent is still importing its own."""
    import_module("scanproof.comparison.page")
    import_module("scanproof.networks.runner").runtime()


def compare_page(
    original: Page,
    scan: Page,
    page_count: int,
    ignored: Sequence[Fractions],
    least_agreement: float,
) -> PageOutcome | None:
    from scanproof.comparison import page

    return page.compare_page(original, scan, page_count, ignored, least_agreement)


def places(original: Page) -> list[SigningPlace]:
    from scanproof.comparison.signing.places import places_on

    return places_on(original)


def sketch(page: Page) -> Sketch:
    from scanproof.comparison import sketches

    return sketches.sketch(page)


def votes(originals: list[Sketch], scans: list[Sketch]) -> list[list[int]]:
    from scanproof.comparison import sketches

    return sketches.votes(originals, scans)


def has_twins(thumbnails: list[bytes]) -> bool:
    from scanproof.comparison import sketches

    return sketches.has_twins(thumbnails)
