"""The work that is sent to the pool. Each task imports what it needs as it runs."""

from collections.abc import Sequence

from scanproof.documents.source import Page
from scanproof.duplicates.outcomes import Fingerprint, PageMatch
from scanproof.pixels import Array


def fingerprint(page: Page) -> Fingerprint:
    from scanproof.duplicates import fingerprints

    return fingerprints.fingerprint(page)


def judged(pages: tuple[Page, Page], prints: tuple[Fingerprint, Fingerprint]) -> PageMatch | None:
    from scanproof.duplicates import judging

    return judging.judged(pages, prints)


def fine_prints(
    frame: tuple[Page, Fingerprint], pages: Sequence[tuple[Page, Fingerprint]]
) -> list[Array | None]:
    from scanproof.duplicates import template_ranking

    return template_ranking.fine_prints(frame, pages)
