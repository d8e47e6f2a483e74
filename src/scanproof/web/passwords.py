"""The passwords of past checks' files, which are held in memory only."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from scanproof.documents import tasks
from scanproof.documents.source import Source
from scanproof.web.exhibits import Exhibits
from scanproof.web.history import History
from scanproof.web.models import Check
from scanproof.workers import Workers


class Passwords:
    def __init__(self, history: History, workers: Workers) -> None:
        self._history, self._workers = history, workers
        self._encrypted: dict[str, dict[Path, Source]] = {}  # by check

    def of(self, check: Check) -> dict[Path, str]:
        return {path: own.password for path, own in self._files(check).items() if own.password}

    def locked(self, check: Check) -> list[Source]:
        return [own for own in self._files(check).values() if not own.password]

    def offer(self, check: Check, password: str) -> bool:
        """Whether it opens any of the encrypted files."""
        files = self._files(check)
        tried = [replace(own, password=password) for own in files.values()]
        opened = set(tried) - set(self._still_locked(tried))
        files |= {own.path: own for own in opened}
        return bool(opened)

    def forget(self, id_: str) -> None:
        self._encrypted.pop(id_, None)

    def _files(self, check: Check) -> dict[Path, Source]:
        """The files are asked, since a password may have been given that none of them needs."""
        if not check.needs_password:
            return {}
        if check.id not in self._encrypted:
            exhibits = Exhibits(self._history.folder(check.id))
            sources = dict.fromkeys(exhibits.sources(self._history.read(check.id, "exhibits")))
            self._encrypted[check.id] = {own.path: own for own in self._still_locked(sources)}
        return self._encrypted[check.id]

    def _still_locked(self, sources: Iterable[Source]) -> list[Source]:
        asked = [(own, self._workers.submit(tasks.is_locked, own)) for own in sources]
        return [own for own, answer in asked if not answer.exception() and answer.result()]
