"""Looking at a folder every second, which also works on a network drive."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event

from scanproof.documents import tasks
from scanproof.documents.formats import container_of, documents_in
from scanproof.documents.source import Source, as_source, sha256_of
from scanproof.errors import ScanproofError
from scanproof.verdicts import Verdict
from scanproof.watching.journal import Arrival, Journal, Line
from scanproof.workers import Workers

SETTLING_SECONDS = 5.0
_PATIENCE = 12  # times as long, for a file that does not open: its writer may only have paused
_UNFINISHED = ".part", ".partial", ".tmp", ".crdownload", ".filepart"


def check_watched(folder: Path, *, out: Path) -> None:
    if not folder.is_dir():
        raise ScanproofError(f"{folder} is not a folder", "Create it, or check the path.")
    if folder.resolve().is_relative_to(out.resolve()):
        cause = f"the watched folder {folder} lies in {out}, where the results go"
        raise ScanproofError(cause, "Name another folder for them.")


@dataclass
class Watcher:
    folder: Path
    journal: Journal
    workers: Workers
    check: Callable[[Source, Arrival], Sequence[Line]]
    left_out: Sequence[Path]
    password: str | None = None
    settling_seconds: float = SETTLING_SECONDS
    _due: dict[Arrival, float] = field(default_factory=dict)
    _unreadable: set[Arrival] = field(default_factory=set)

    def run(self, stop: Event) -> Iterator[Line]:
        """Each line once it is in the journal. It ends when `stop` is set."""
        running: dict[str, Future[Sequence[Line]]] = {}
        threads = ThreadPoolExecutor(self.workers.jobs + 1)
        try:
            while not stop.is_set():
                for arrival in (own for own in self._settled() if own.path not in running):
                    running[arrival.path] = threads.submit(self._checked, arrival)
                stop.wait(min(self.settling_seconds / 2, 1))
                for path in [path for path, own in running.items() if own.done()]:
                    with suppress(CancelledError):
                        yield from running.pop(path).result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _settled(self) -> list[Arrival]:
        now, left_out = time.monotonic(), [own.resolve() for own in self.left_out]
        present = (
            arrival
            for path in documents_in(self.folder)[0]
            if not (path.name.startswith(".") or path.name.lower().endswith(_UNFINISHED))
            and (arrival := self._stamped(path))
            and not self.journal.has(arrival)
            and not any(map(path.resolve().is_relative_to, left_out))
        )
        due = self._due
        for arrival in set(due).difference(waiting := list(present)):
            del due[arrival]
        return [own for own in waiting if due.setdefault(own, now + self.settling_seconds) <= now]

    def _stamped(self, path: Path) -> Arrival | None:
        try:
            facts = path.stat()
        except OSError:  # it has gone again
            return None
        return Arrival(path.relative_to(self.folder).as_posix(), facts.st_size, facts.st_mtime_ns)

    def _checked(self, arrival: Arrival) -> Sequence[Line]:
        source = as_source(path := self.folder / arrival.path, self.folder, self.password)
        hashed = arrival
        with suppress(OSError):  # the check says why
            hashed = replace(arrival, sha256=sha256_of(path) if path.is_file() else "")
        if hashed.sha256 and self.journal.has(hashed):
            return []
        if arrival not in self._unreadable and not self._opens(source):
            self._unreadable.add(arrival)
            self._due[arrival] = time.monotonic() + _PATIENCE * self.settling_seconds
            return []
        try:
            lines = self.check(source, hashed)
        except ScanproofError, CancelledError:  # of the output, or of the whole program
            raise
        except Exception as error:  # a bug that one file brings out
            said = f"scanproof failed on {source.name} ({error!r}). Please report this."
            lines = [{"file": source.name, "verdict": Verdict.ERROR, "error": said}]
        self._unreadable.discard(arrival)
        if not lines or self._stamped(path) != arrival:  # it grew meanwhile, and will come again
            return []
        self.journal.add(hashed, lines)
        return lines

    def _opens(self, source: Source) -> bool:
        with self.workers.scratch_folder() as scratch:
            try:
                if container_of(source.path):
                    sources = self.workers.submit(tasks.unpacked, source, scratch).result()
                    source = sources[-1]
                self.workers.submit(tasks.read_to_its_end, source, scratch).result()
            except ScanproofError:
                return False
        return True
