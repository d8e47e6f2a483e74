"""A batch of scans against one original, or against an archive."""

from collections.abc import Callable, Iterable, Iterator

from scanproof.api.batches import Batch, Scan
from scanproof.archive import database
from scanproof.archive.store import Store
from scanproof.archive.verification import verify_document
from scanproof.comparison.document import compare_documents
from scanproof.documents import tasks
from scanproof.documents.selection import Selection
from scanproof.documents.source import Document, Input, as_source
from scanproof.errors import blaming
from scanproof.results import Comparison, Verification


def comparisons(
    batch: Batch, original: Input, scans: Iterable[Scan], selection: Selection
) -> Iterator[Comparison]:
    def job(parts: list[Document], done: Callable[[int], None]) -> tuple[Comparison, Document]:
        with blaming(source.name):
            opened = opening.result()
        return compare_documents(batch.workers, opened, parts, selection, done), opened

    source = as_source(original, batch.scratch, batch.password)
    opening = batch.workers.submit(tasks.open_document, source, batch.scratch)
    return batch.run(scans, job, Comparison, [source])


def verifications(
    batch: Batch, store: Store, scans: Iterable[Scan], selection: Selection
) -> Iterator[Verification]:
    def job(
        parts: list[Document], done: Callable[[int], None]
    ) -> tuple[Verification, Document | None]:
        return verify_document(store, batch.workers, parts, selection, done)

    store.check_outside(batch.report)
    with database.reading(store.folder):
        yield from batch.run(scans, job, Verification)
