"""The work that is sent to the pool. Each task imports what it needs as it runs."""

from typing import TYPE_CHECKING

from scanproof.documents.source import Page

if TYPE_CHECKING:
    from scanproof.age.impressions import Impression
    from scanproof.age.specimens import Specimen


def specimen(page: Page, model_format: int) -> Specimen | None:
    from scanproof.age import specimens

    return specimens.specimen(page, model_format)


def impression(page: Page) -> Impression | None:
    from scanproof.age import impressions
    from scanproof.documents.reading import render_as_scanned
    from scanproof.layout.pieces import DRAWN_PIXELS

    return impressions.impression(render_as_scanned(page, DRAWN_PIXELS))
