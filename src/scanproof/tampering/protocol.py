"""What a detector is. `detectors.py` lists them."""

from collections.abc import Mapping
from typing import Any, ClassVar

from scanproof.documents.source import Page, Source
from scanproof.tampering.outcomes import Examination
from scanproof.tampering.view import View
from scanproof.verdicts import Kind


class Detector:
    """It overrides the steps that it needs. Each runs in a worker, and passes on plain data."""

    kinds: ClassVar[tuple[Kind, ...]] = ()
    """They count as looked for on every page, unless it names them in `not_applied`."""

    def obstacle(self, view: View) -> str | None:
        """Why it cannot apply to this page."""
        return None

    def on_page(self, view: View, found: Examination) -> Any:
        """Adds to `found`. What it returns, unless that is None, is kept for `on_document`."""

    def on_document(
        self, kept: Mapping[int, Any], pages: Mapping[int, Page], found: Mapping[int, Examination]
    ) -> None:
        """Adds to `found`. All three are by the page's index."""

    def glance(self, source: Source) -> Any:
        """A quick look at each file of a batch. Unless it is None, it is kept for `on_batch`."""

    def on_batch(self, kept: Mapping[int, Any]) -> Mapping[int, Examination]:
        """What the first pages start with, by the documents' numbers in the batch."""
        return {}


class PdfDetector(Detector):
    def obstacle(self, view: View) -> str | None:
        return None if view.is_a_pdf else "The file is not a PDF."
