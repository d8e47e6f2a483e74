"""Checking an archive, and rebuilding its index from the stored originals."""

import uuid
from collections.abc import Iterable
from sqlite3 import Connection

from scanproof.archive import database, tables
from scanproof.archive.adding import indexed
from scanproof.archive.entries import PageIndex
from scanproof.archive.store import Store
from scanproof.documents.tasks import open_document
from scanproof.errors import DamagedIndexError, PasswordError, UnreadableError, blaming
from scanproof.outputs import copy_permissions
from scanproof.results import ArchiveCheck, Archived
from scanproof.workers import Progress, Workers, in_turn, unwatched

_ADD_AGAIN = "Add the file again to repair it."


def check(store: Store, progress: Progress) -> ArchiveCheck:
    """The records are read in parts, so memory stays level and writers get their turn."""
    with database.reading(store.folder) as connection:
        connection.execute("BEGIN")
        (total,) = connection.execute("SELECT count(*) FROM documents").fetchone()
        is_sound = tables.index_is_sound(connection)
    problems = [] if is_sound else [str(DamagedIndexError("the index is damaged"))]
    unlisted, documents, pages = store.originals.hashes(), 0, 0
    with database.reading(store.folder) as connection:
        for documents, record in enumerate(tables.each_record(connection), 1):
            problems += _faults(store, connection, record)
            unlisted.discard(record.sha256)
            pages += record.pages
            progress("originals", documents, total)
    note = (
        f"An interrupted or running `add` or `remove` left {len(unlisted)} unlisted originals. "
        "They are not searched. The next `add` of the same files completes either."
    )
    notes = (note,) * bool(unlisted)
    return ArchiveCheck(documents=documents, pages=pages, problems=tuple(problems), notes=notes)


def check_named(store: Store, names: Iterable[str]) -> ArchiveCheck:
    """Only their own entries in the index are read."""
    with database.reading(store.folder) as connection:
        if database.stored_format(connection) < database.FORMAT:
            return check(store, unwatched)  # it is read-only, and lacks the lists of keys
        connection.execute("BEGIN")
        records = list(dict.fromkeys(store.named(connection, name) for name in names))
        problems = [fault for record in records for fault in _faults(store, connection, record)]
        problems += [
            str(DamagedIndexError(f"the index has lost entries of {record.file}"))
            for record in records
            if not tables.has_its_postings(connection, record.sha256)
        ]
    return _summary(records, problems)


def _faults(store: Store, connection: Connection, record: Archived) -> list[str]:
    if fault := store.originals.fault(record):
        return [f"{fault}. {_ADD_AGAIN}"]
    if len(tables.blankness(connection, record.sha256)) != record.pages:
        return [str(DamagedIndexError(f"{record.file} is not in the index"))]
    query = "SELECT 1 FROM unsettled WHERE sha256 = ?"
    is_settled = not connection.execute(query, [record.sha256]).fetchall()
    if is_settled and store.originals.record(record.sha256) != record:
        return [str(DamagedIndexError(f"the record of {record.file} is out of date"))]
    return []


def rebuild(
    store: Store, workers: Workers, password: str | None, progress: Progress
) -> ArchiveCheck:
    """One transaction, so an interruption leaves the old index."""

    def read(record: Archived) -> list[PageIndex]:
        if fault := store.originals.fault(record):
            raise UnreadableError(fault, _ADD_AGAIN)
        return indexed(workers, store.originals.document(record, password), progress)

    def is_locked(record: Archived) -> bool:
        source = store.originals.document(record, password).source
        with workers.scratch_folder() as scratch:
            failure = workers.submit(open_document, source, scratch).exception()
        return isinstance(failure, PasswordError)

    _set_aside_if_damaged(store)
    with database.writing(store.folder, create=True) as connection:
        store.settle_files(connection)
        records, problems = _all_records(store, connection)
        # Without its password an original cannot be indexed again, so it keeps what it has.
        opening = in_turn(is_locked, records, workers.jobs + 1)
        tables.clear_index(
            connection, [record.sha256 for record, locked in opening if locked.result()]
        )
        for record, reading in in_turn(read, records, workers.jobs + 1):
            tables.put_record(connection, record)
            if store.originals.record(record.sha256) != record:
                store.originals.put_record(record)
            try:
                with blaming(record.file):
                    tables.put_pages(connection, record.sha256, reading.result())
            except UnreadableError as error:
                problems.append(str(error))
        tables.list_unindexed(connection)
    return _summary(records, problems)


def _set_aside_if_damaged(store: Store) -> None:
    try:
        with database.reading(store.folder) as connection:
            tables.records(connection)
            if tables.is_whole(connection):
                return
    except DamagedIndexError, ValueError:
        pass
    path = store.folder / database.FILE_NAME
    if path.exists() and path.stat().st_size:
        try:
            damaged = path.rename(path.with_suffix(f".damaged-{uuid.uuid4().hex[:8]}"))
            path.touch(0o600, exist_ok=False)
            copy_permissions(damaged, path)
        except OSError as error:  # Windows renames no file that another run has open
            raise database.unusable(store.folder, error.strerror) from error


def _all_records(store: Store, connection: Connection) -> tuple[list[Archived], list[str]]:
    """Those in the database, and those that only the folder of originals has."""
    records, problems = tables.records(connection), []
    for sha256 in sorted(store.originals.hashes() - {record.sha256 for record in records}):
        if record := store.originals.record(sha256):
            records.append(record)
        else:
            problems.append(f"{store.originals.files(sha256)[0]} has no record. {_ADD_AGAIN}")
    return sorted(records, key=lambda record: record.added), problems


def _summary(records: list[Archived], problems: list[str]) -> ArchiveCheck:
    pages = sum(record.pages for record in records)
    return ArchiveCheck(documents=len(records), pages=pages, problems=tuple(problems), notes=())
