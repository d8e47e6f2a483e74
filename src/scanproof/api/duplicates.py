"""A search for duplicates, with its report."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from scanproof.api.batches import Batch, Scan, folders_listed
from scanproof.api.options import DuplicatesOptions
from scanproof.api.undrawn import duplicates_with_undrawn
from scanproof.archive import database
from scanproof.archive.store import Store
from scanproof.documents.source import Document, Source
from scanproof.report import check_report_path
from scanproof.results import Duplicates


def search(
    batch: Batch, documents: Iterable[Scan], options: DuplicatesOptions
) -> tuple[Duplicates, list[tuple[Sequence[Document], Sequence[Document]]]]:
    """Also gives the files of both sides of each pair."""
    from scanproof.duplicates.search import Search
    from scanproof.report.groups import subjects_of, write_groups

    archive, pages = options.get("archive"), options.get("pages")
    store = Store(Path(archive).expanduser()) if archive else None
    if store:
        store.check_outside(batch.report)
        with database.reading(store.folder):
            pass
    files = list(_each_once(batch, folders_listed(documents, store.folder if store else None)))
    if batch.report is not None:
        inputs = [source for own in files for source in own]
        check_report_path(Path(batch.report), inputs, batch.workers)
    run = Search(batch.workers, batch.scratch, pages, store, batch.progress)
    result, sides = run.run(files), [(a.parts, b.parts) for a, b in run.owners]
    given = [member.parts for member in run.members if not member.is_archived]
    result = duplicates_with_undrawn(result, sides, given, batch.workers, pages)
    if batch.report is not None:
        write_groups(Path(batch.report), subjects_of(result, sides), batch.workers)
    return result, sides


def _each_once(batch: Batch, documents: Iterable[Scan]) -> Iterator[list[Source]]:
    """A file that is named twice, or through a link, is no copy that could be deleted."""
    seen = set()
    for sources in batch.documents(documents):
        if (paths := tuple(os.path.realpath(source.path) for source in sources)) not in seen:
            seen.add(paths)
            yield sources
