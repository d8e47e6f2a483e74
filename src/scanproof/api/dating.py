"""A batch of estimates of age, or of searches for odd pages."""

from collections.abc import Callable, Collection, Iterable, Iterator

from scanproof.age.odd_pages import odd_pages
from scanproof.age.stored import StoredModel
from scanproof.api.batches import Batch, Scan
from scanproof.api.undrawn import with_undrawn
from scanproof.documents.selection import Selection
from scanproof.documents.source import Document
from scanproof.results import AgeEstimate, OddPages


def estimates(
    batch: Batch, model: StoredModel, documents: Iterable[Scan], pages: Collection[int] | None
) -> Iterator[AgeEstimate]:
    from scanproof.age.estimating import Estimator

    def job(parts: list[Document], done: Callable[[int], None]) -> tuple[AgeEstimate, None]:
        return estimator.estimate(batch.workers, parts, Selection(pages), done), None

    estimator = Estimator(model)
    return batch.run(documents, with_undrawn(job, batch.workers, pages), AgeEstimate)


def searches_for_odd_pages(
    batch: Batch, documents: Iterable[Scan], pages: Collection[int] | None
) -> Iterator[OddPages]:
    def job(parts: list[Document], on_page_done: Callable[[int], None]) -> tuple[OddPages, None]:
        return odd_pages(batch.workers, parts, Selection(pages), on_page_done), None

    return batch.run(documents, with_undrawn(job, batch.workers, pages), OddPages)
