"""Changing an archive. Each change is one transaction, so it happens wholly or not at all."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from sqlite3 import Connection

from scanproof.archive import database, tables
from scanproof.archive.entries import PageIndex
from scanproof.archive.originals import Originals
from scanproof.documents.formats import DOCUMENT_SUFFIXES
from scanproof.documents.source import Document, Source, sha256_of
from scanproof.errors import ArchiveError, DamagedIndexError
from scanproof.results import Archived

_HASH_PREFIX = re.compile(r"[0-9a-f]{8,64}")


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.originals = Originals(folder)

    def create(self) -> None:
        """Make the archive, for its owner alone, unless it is there."""
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise database.unusable(self.folder, error.strerror) from error
        # With originals but no tables, the index was lost, and an empty one would hide that.
        is_new = not isinstance(database.absent(self.folder), DamagedIndexError)
        with database.writing(self.folder, create=is_new) as connection:
            self.settle_files(connection)

    def check_outside(self, output: str | PathLike[str] | None) -> None:
        stored = (self.folder / "originals").resolve()
        if output is not None and Path(output).resolve().is_relative_to(stored):
            raise ArchiveError(f"{output} is among the archive's originals", "Put it elsewhere.")

    def records(self) -> list[Archived]:
        with database.reading(self.folder) as connection:
            return tables.records(connection)

    def intact(self, sha256: str) -> Archived | None:
        """The record, if the document is stored, unaltered and indexed."""
        with database.reading(self.folder) as connection:
            record, pages = tables.record(connection, sha256), tables.blankness(connection, sha256)
        is_sound = record and record.pages == len(pages) and not self.originals.fault(record)
        return record if is_sound and self.originals.record(sha256) == record else None

    def put(self, given: Source, document: Document, pages: Sequence[PageIndex]) -> Archived:
        """If the document is there already it is repaired, and keeps its name and its dates."""
        is_converted = document.source.path != given.path
        suffix = Path(given.name).suffix.lower()
        record = Archived(
            file=given.name,
            sha256=document.sha256,
            size=document.size,
            pages=document.page_count,
            added=datetime.now(UTC).replace(microsecond=0),
            suffix=suffix if DOCUMENT_SUFFIXES.fullmatch(suffix) else "",
            rendition=sha256_of(document.source.path) if is_converted else None,
            notes=document.notes,
        )
        with database.writing(self.folder) as connection:
            self.settle_files(connection)
            if known := tables.record(connection, record.sha256):
                record = known.model_copy(update=record.model_dump(include={"pages", "rendition"}))
                tables.delete_pages(connection, record.sha256)
            tables.put_record(connection, record)
            self.originals.put(record, given.path, document.source.path)
            tables.put_pages(connection, record.sha256, pages)
        return record

    def set_withdrawn(self, name: str, withdrawn: bool) -> Archived:
        with database.writing(self.folder) as connection:
            record = self.named(connection, name)
            since = record.withdrawn or datetime.now(UTC).replace(microsecond=0)
            record = record.model_copy(update={"withdrawn": since if withdrawn else None})
            tables.put_record(connection, record)
            connection.execute("INSERT OR IGNORE INTO unsettled VALUES (?)", [record.sha256])
        with database.writing(self.folder) as connection:
            self.settle_files(connection)
        return record

    def remove(self, name: str) -> Archived:
        with database.writing(self.folder) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            record = self.named(connection, name)
            tables.delete_pages(connection, record.sha256)
            connection.execute("DELETE FROM documents WHERE sha256 = ?", [record.sha256])
            connection.execute("INSERT OR IGNORE INTO unsettled VALUES (?)", [record.sha256])
        with database.writing(self.folder) as connection:
            self.settle_files(connection)
        return record

    def settle_files(self, connection: Connection) -> None:
        """Files follow their rows once those are committed. Every writer catches up on this."""
        for (sha256,) in connection.execute("SELECT sha256 FROM unsettled").fetchall():
            connection.execute("DELETE FROM unsettled WHERE sha256 = ?", [sha256])
            if record := tables.record(connection, sha256):
                self.originals.put_record(record)
            else:
                self.originals.delete(sha256)

    def named(self, connection: Connection, name: str) -> Archived:
        """By the path that it was added under, the end of that, or the start of its SHA-256."""
        parts = Path(name).parts
        records = tables.records_by_path(connection, name) if parts else []
        found = [record for record in records if Path(record.file).parts == parts]
        if not found and _HASH_PREFIX.fullmatch(name.lower()):
            found = tables.records_by_hash(connection, name.lower())
        if not found:
            found = [
                record for record in records if Path(record.file).parts[-len(parts) :] == parts
            ]
        if not found and Path(name).is_file():
            found = tables.records_by_hash(connection, sha256_of(Path(name)))
        if not found:
            raise ArchiveError(f"{name} is not in the archive", "See `scanproof archive list`.")
        if len(found) > 1:
            choices = "; ".join(
                f"{r.sha256[:12]} added {r.added:%Y-%m-%d %H:%M}" for r in found[:5]
            )
            cause = f"{len(found)} originals are named {name}"
            raise ArchiveError(cause, f"Name one by the start of its SHA-256: {choices}.")
        return found[0]
