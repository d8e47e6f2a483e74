"""A batch of documents to decipher."""

import os
from collections.abc import Callable, Iterable, Iterator

from scanproof.api.batches import Batch, Scan
from scanproof.api.options import DecipherOptions
from scanproof.api.undrawn import with_undrawn
from scanproof.deciphering import tasks
from scanproof.deciphering.document import decipher_document
from scanproof.documents.selection import Selection
from scanproof.documents.source import Document
from scanproof.results import Deciphered


def decipherings(
    batch: Batch, documents: Iterable[Scan], options: DecipherOptions
) -> Iterator[Deciphered]:
    def job(parts: list[Document], done: Callable[[int], None]) -> tuple[Deciphered, None]:
        return decipher_document(batch.workers, parts, Selection(pages), name, done), None

    language, pages = options.get("language"), options.get("pages")
    if name := os.fspath(language) if language else None:
        batch.workers.submit(tasks.check_language, name).result()
    return batch.run(documents, with_undrawn(job, batch.workers, pages), Deciphered)
