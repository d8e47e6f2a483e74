"""The stored originals, named by their SHA-256, each with a record from which it can be indexed.

Whoever writes here holds the database's write lock, so one temporary name serves them all.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scanproof.archive import database
from scanproof.documents.source import Document, Source, sha256_of
from scanproof.errors import UnreadableError
from scanproof.outputs import copy_permissions
from scanproof.results import Archived

_RECORD = ".record.json"
_RENDITION = ".rendition.pdf"


class Originals:
    def __init__(self, archive: Path) -> None:
        self._archive = archive
        self._folder = archive.absolute() / "originals"

    def path(self, record: Archived) -> Path:
        return self._named(record.sha256, record.suffix)

    def document(self, record: Archived, password: str | None) -> Document:
        """Its pages stay as they were laid out when it was added."""
        path = self._named(record.sha256, _RENDITION if record.rendition else record.suffix)
        source = Source(record.file, path, password)
        return Document(source, record.sha256, record.size, record.pages, record.notes)

    def fault(self, record: Archived) -> str | None:
        wanted = {self.path(record): record.sha256}
        if record.rendition:
            wanted[self._named(record.sha256, _RENDITION)] = record.rendition
        try:
            is_intact = all(sha256_of(path) == digest for path, digest in wanted.items())
        except OSError as error:
            return f"the stored copy of {record.file} cannot be read ({error.strerror})"
        return None if is_intact else f"the stored copy of {record.file} has been altered"

    def put(self, record: Archived, file: Path, rendition: Path) -> None:
        with self._durably(self.path(record)) as temporary:
            shutil.copyfile(file, temporary)
            if sha256_of(temporary) != record.sha256:
                raise UnreadableError(f"{record.file} changed while it was read", "Add it again.")
        if record.rendition:
            with self._durably(self._named(record.sha256, _RENDITION)) as temporary:
                shutil.copyfile(rendition, temporary)
        self.put_record(record)

    def put_record(self, record: Archived) -> None:
        with self._durably(self._named(record.sha256, _RECORD)) as temporary:
            temporary.write_text(record.model_dump_json(indent=1), "utf-8")

    def record(self, sha256: str) -> Archived | None:
        """None if it is missing or damaged."""
        try:
            fields = json.loads(self._named(sha256, _RECORD).read_bytes())
            if fields["format"] > database.FORMAT:
                raise database.newer(self._archive, fields["format"])
            record = Archived.model_validate(fields)
        except OSError, ValueError, KeyError, TypeError:
            return None
        return record if record.sha256 == sha256 else None

    def hashes(self) -> set[str]:
        return {path.name[:64] for path in self._folder.glob(f"??/{'[0-9a-f]' * 64}*")}

    def files(self, sha256: str) -> list[Path]:
        return sorted(self._named(sha256, "").parent.glob(f"{sha256}*"))

    def delete(self, sha256: str) -> None:
        for path in self.files(sha256):
            path.unlink()

    def _named(self, sha256: str, suffix: str) -> Path:
        return self._folder / sha256[:2] / f"{sha256}{suffix}"

    @contextmanager
    def _durably(self, path: Path) -> Iterator[Path]:
        """The file is on the disk, whole, before the database can mention it."""
        self._folder.mkdir(0o700, exist_ok=True)
        path.parent.mkdir(self._folder.stat().st_mode & 0o777, exist_ok=True)
        temporary = self._folder / "incoming.part"
        try:
            temporary.unlink(missing_ok=True)  # one that a crash left may have another mode
            temporary.touch(database.file_mode(self._archive))
            yield temporary
            _flush(temporary, os.O_RDWR)
            copy_permissions(path, temporary)
            temporary.replace(path)
            if os.name == "posix":
                _flush(path.parent, os.O_RDONLY)
                _flush(self._folder, os.O_RDONLY)
        finally:
            temporary.unlink(missing_ok=True)


def _flush(path: Path, access: int) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
