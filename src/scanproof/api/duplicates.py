"""A search for duplicates, with its report."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from scanproof.api.batches import FilePath, Scan, scratch_folder
from scanproof.archive import database
from scanproof.archive.store import Store
from scanproof.documents.formats import documents_in
from scanproof.documents.source import Source, as_source
from scanproof.errors import UnreadableError
from scanproof.report import check_report_path
from scanproof.results import Duplicates
from scanproof.workers import Progress, Workers, unwatched


def search(
    workers: Workers,
    documents: Iterable[Scan],
    archive: FilePath | None,
    pages: Collection[int] | None,
    password: str | None,
    report: FilePath | None,
    progress: Progress | None,
) -> Duplicates:
    from scanproof.duplicates.search import Search
    from scanproof.report.groups import write_groups

    store = Store(Path(archive).expanduser()) if archive else None
    if store:
        store.check_outside(report)
        with database.reading(store.folder):
            pass
    with scratch_folder() as scratch:
        files = list(_each_once(documents, scratch, password, store))
        if report is not None:
            check_report_path(Path(report), [source for own in files for source in own])
        run = Search(workers, scratch, pages, store, progress or unwatched)
        result = run.run(files)
        if report is not None:
            write_groups(Path(report), result, [(a.pages, b.pages) for a, b in run.owners], workers)
    return result


def _each_once(
    documents: Iterable[Scan], scratch: Path, password: str | None, store: Store | None
) -> Iterator[list[Source]]:
    """A file that is named twice, or through a link, is no copy that could be deleted."""
    seen = set()
    for given in documents:
        each: list[Scan] = [given]
        if isinstance(given, str | os.PathLike) and Path(given).is_dir():
            each = [*documents_in(Path(given), store.folder if store else None)[0]]
        for document in each:
            parts = document if isinstance(document, list) else [document]
            if not parts:
                raise UnreadableError("the list of scanned pages is empty", "Give at least one.")
            sources = [as_source(part, scratch, password) for part in parts]
            if (paths := tuple(os.path.realpath(source.path) for source in sources)) not in seen:
                seen.add(paths)
                yield sources
