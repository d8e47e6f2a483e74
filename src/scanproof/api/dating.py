"""Fitting an age model, and a batch of estimates of age or of searches for odd pages."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from scanproof.age.labels import Row
from scanproof.age.odd_pages import odd_pages
from scanproof.age.stored import StoredModel
from scanproof.api.batches import Batch, Scan
from scanproof.api.options import ReportOptions
from scanproof.api.undrawn import with_undrawn
from scanproof.documents.selection import Selection
from scanproof.documents.source import Document
from scanproof.results import AgeEstimate, OddPages


def fitted_model(batch: Batch, rows: Sequence[Row]) -> tuple[StoredModel, list[str]]:
    """Also gives an error for each file that could not be read."""
    from scanproof.age.fitting import fitted

    return fitted(rows, batch.workers, batch.scratch, batch.password, batch.progress)


def estimates(
    model: StoredModel, batch: Batch, documents: Iterable[Scan], options: ReportOptions
) -> Iterator[AgeEstimate]:
    from scanproof.age.estimating import Estimator

    def job(parts: list[Document], done: Callable[[int], None]) -> tuple[AgeEstimate, None]:
        return estimator.estimate(batch.workers, parts, Selection(pages), done), None

    estimator, pages = Estimator(model), options.get("pages")
    return batch.run(documents, with_undrawn(job, batch.workers, pages), AgeEstimate)


def searches_for_odd_pages(
    batch: Batch, documents: Iterable[Scan], options: ReportOptions
) -> Iterator[OddPages]:
    def job(parts: list[Document], on_page_done: Callable[[int], None]) -> tuple[OddPages, None]:
        return odd_pages(batch.workers, parts, Selection(pages), on_page_done), None

    pages = options.get("pages")
    return batch.run(documents, with_undrawn(job, batch.workers, pages), OddPages)
