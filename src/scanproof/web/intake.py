"""Files that wait for a check: unpacked, and looked at far enough to know what to ask."""

import secrets
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel

from scanproof.documents import tasks
from scanproof.documents.formats import (
    Format,
    container_of,
    format_of,
    is_meant_as_document,
    stored_name,
)
from scanproof.documents.source import Source
from scanproof.errors import PasswordError, ScanproofError, blaming
from scanproof.workers import Workers

_KEPT_SECONDS = 24 * 3600


class Waiting(BaseModel):
    id: str
    name: str
    is_a_picture: bool = False  # of one page, so perhaps a part of a document
    is_locked: bool = False
    problem: str | None = None


@dataclass
class Intake:
    folder: Path
    workers: Workers
    _files: dict[str, tuple[Source, float]] = field(default_factory=dict)

    def add(self, name: str, content: BinaryIO, *, skips_strays: bool) -> list[Waiting]:
        """The documents that it holds, which for a stray file are none."""
        for id_, (_, added) in self._files.copy().items():
            if time.monotonic() - added > _KEPT_SECONDS:
                self.remove(id_)
        path = self.folder / stored_name(name)
        with path.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        if skips_strays and not is_meant_as_document(path):
            path.unlink()
            return []
        return [*self._examined(Source(name, path))]

    def unlock(self, id_: str, password: str) -> list[Waiting]:
        """What takes its place in the list."""
        source = replace(self.source(id_), password=password)
        found = [*self._examined(source, raises=PasswordError)]
        del self._files[id_]
        return found

    def source(self, id_: str) -> Source:
        if id_ not in self._files:
            raise ScanproofError("the server no longer has one of the files", "Add it again.")
        return self._files[id_][0]

    def ids(self) -> set[str]:
        return set(self._files)

    def remove(self, id_: str) -> None:
        if kept := self._files.pop(id_, None):
            kept[0].path.unlink(missing_ok=True)

    def _examined(
        self, source: Source, raises: type[Exception] | tuple[()] = ()
    ) -> Iterator[Waiting]:
        waiting = Waiting(id=secrets.token_hex(8), name=source.name)
        try:
            with blaming(source.name):
                if container_of(source.path):
                    members = self.workers.submit(tasks.unpacked, source, self.folder).result()
                    source.path.unlink()
                    yield from (own for member in members for own in self._examined(member))
                    return
                kind = format_of(source.path)
                if kind is Format.PDF and self.workers.submit(tasks.is_locked, source).result():
                    raise PasswordError(f"{source.name} does not open with that password")
                if kind is Format.IMAGE:
                    count = self.workers.submit(tasks.page_count, source).result()
                    waiting.is_a_picture = count == 1
        except raises:
            raise
        except PasswordError:
            waiting.is_locked = True
        except ScanproofError as error:
            waiting.problem = str(error)
        self._files[waiting.id] = source, time.monotonic()
        yield waiting
