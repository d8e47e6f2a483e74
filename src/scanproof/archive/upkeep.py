"""Checking an archive, and rebuilding its index from the stored originals."""

import uuid
from sqlite3 import Connection

from scanproof.archive import database, tables
from scanproof.archive.adding import indexed
from scanproof.archive.entries import PageIndex
from scanproof.archive.store import Store
from scanproof.documents.tasks import open_document
from scanproof.errors import DamagedIndexError, PasswordError, UnreadableError, blaming
from scanproof.outputs import copy_permissions
from scanproof.results import ArchiveCheck, Archived
from scanproof.workers import Progress, Workers, in_turn

_ADD_AGAIN = "Add the file again to repair it."


def check(store: Store, progress: Progress) -> ArchiveCheck:
    problems = []
    with database.reading(store.folder) as connection:
        connection.execute("BEGIN")
        records = tables.records(connection)
        counts = dict(connection.execute("SELECT sha256, count(*) FROM pages GROUP BY sha256"))
        unsettled = {sha256 for (sha256,) in connection.execute("SELECT * FROM unsettled")}
        if not tables.index_is_sound(connection):
            problems.append(str(DamagedIndexError("the index is damaged")))
    for done, record in enumerate(records, 1):
        if fault := store.originals.fault(record):
            problems.append(f"{fault}. {_ADD_AGAIN}")
        elif counts.get(record.sha256) != record.pages:
            problems.append(str(DamagedIndexError(f"{record.file} is not in the index")))
        elif record.sha256 not in unsettled and store.originals.record(record.sha256) != record:
            problems.append(str(DamagedIndexError(f"the record of {record.file} is out of date")))
        progress("originals", done, len(records))
    notes = []
    if unlisted := store.originals.hashes() - {record.sha256 for record in records}:
        notes.append(
            f"An interrupted or running `add` or `remove` left {len(unlisted)} unlisted originals. "
            "They are not searched. The next `add` of the same files completes either."
        )
    return _summary(records, problems, notes)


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
    return _summary(records, problems, [])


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


def _summary(records: list[Archived], problems: list[str], notes: list[str]) -> ArchiveCheck:
    pages = sum(record.pages for record in records)
    return ArchiveCheck(
        documents=len(records), pages=pages, problems=tuple(problems), notes=tuple(notes)
    )
