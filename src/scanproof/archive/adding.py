"""Adding documents: read and indexed in parallel, and stored one at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from scanproof.advice import Advice
from scanproof.archive import tasks
from scanproof.archive.entries import PageIndex
from scanproof.archive.store import Store
from scanproof.documents.source import Document, Source
from scanproof.documents.tasks import open_document
from scanproof.errors import UnreadableError, blaming
from scanproof.results import Addition, Outcome
from scanproof.workers import Progress, Workers, in_turn

_PAGES_A_TASK = 16


@dataclass(frozen=True)
class _Read:
    document: Document
    pages: list[PageIndex] | None  # None if the archive has it


def add_each(
    store: Store, workers: Workers, sources: Iterable[Source], scratch: Path, progress: Progress
) -> Iterator[Addition]:
    def read(source: Source) -> _Read:
        document = workers.submit(open_document, source, scratch).result()
        if store.intact(document.sha256):
            return _Read(document, None)
        return _Read(document, indexed(workers, document, progress))

    for source, reading in in_turn(read, sources, workers.jobs + 1):
        try:
            with blaming(source.name):
                addition = _stored(store, source, reading.result())
        except UnreadableError as error:
            addition = Addition(file=source.name, outcome=Outcome.ERROR, error=str(error))
        yield addition


def indexed(workers: Workers, document: Document, progress: Progress) -> list[PageIndex]:
    count = document.page_count
    parts = [
        workers.submit(tasks.index_pages, document.source, range(count)[at : at + _PAGES_A_TASK])
        for at in range(0, count, _PAGES_A_TASK)
    ]
    pages: list[PageIndex] = []
    for part in parts:
        pages += part.result()
        progress(document.source.name, len(pages), count)
    return pages


def _stored(store: Store, source: Source, read: _Read) -> Addition:
    # Asked again, since this run or another may have added it in the meantime.
    if known := store.intact(read.document.sha256):
        hint = f"{source.name} is in the archive as withdrawn; {Advice.REINSTATE}"
        hints = (hint,) if known.withdrawn else ()
        return Addition(file=source.name, outcome=Outcome.PRESENT, original=known, notes=hints)
    if read.pages is None:
        raise UnreadableError(f"{source.name} was removed by another run", "Add it again.")
    record = store.put(source, read.document, read.pages)
    is_blank = not any(page.postings for page in read.pages)
    too_little = (f"{source.name} has too little print to be found from a scan.",) * is_blank
    notes = (*record.notes, *too_little)
    return Addition(file=source.name, outcome=Outcome.ADDED, original=record, notes=notes)
