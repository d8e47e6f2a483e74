"""The JSON lines of a watched folder, which are also the record of what has been done."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import Lock
from typing import Any, Self

import filelock

from scanproof.errors import ScanproofError

_START = b'{"watched": '  # of each line
Line = dict[str, Any]


@dataclass(frozen=True)
class Arrival:
    path: str  # within the folder
    size: int
    modified_ns: int
    sha256: str = ""


class Journal:
    """One watcher has it at a time. Use it in a `with` block."""

    def __init__(self, path: Path) -> None:
        self._path, self._writing = path, Lock()
        self._claim = filelock.FileLock(path.with_suffix(".lock"), thread_local=False)
        self._stamps: set[tuple[str, int, int]] = set()
        self._contents: set[tuple[str, str]] = set()

    def __enter__(self) -> Self:
        try:
            self._claim.acquire(blocking=False)
        except filelock.Timeout as error:
            cause = f"another watcher writes to {self._path.parent}"
            raise ScanproofError(cause, "Stop it, or name another folder.") from error
        try:
            self._read()
        except BaseException:
            self._claim.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._claim.release()

    def has(self, arrival: Arrival) -> bool:
        """By its size and time, or by its hash if that is known."""
        if (arrival.path, arrival.sha256) in self._contents:
            self._remember(arrival)  # it was only touched, and need not be hashed again
        return (arrival.path, arrival.size, arrival.modified_ns) in self._stamps

    def add(self, arrival: Arrival, lines: Sequence[Line]) -> None:
        watched = {"watched": asdict(arrival) | {"results": len(lines)}}
        data = "".join(json.dumps(watched | line) + "\n" for line in lines).encode()
        with self._writing, self._path.open("ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            self._remember(arrival)

    def _remember(self, arrival: Arrival) -> None:
        self._stamps.add((arrival.path, arrival.size, arrival.modified_ns))
        self._contents.add((arrival.path, arrival.sha256))

    def _read(self) -> None:
        """The lines of a file that were cut short by a kill are taken off, so it is done again."""
        with self._path.open("ab+") as file:
            file.seek(0)
            whole = position = count = 0
            for number, line in enumerate(file, 1):
                if not line.endswith(b"\n") and _START.startswith(line[: len(_START)]):
                    break
                try:
                    said = json.loads(line)["watched"]
                    results, arrival = said.pop("results"), Arrival(**said)
                except (ValueError, KeyError, TypeError, AttributeError) as error:
                    cause = f"line {number} of {self._path} was not written by a watcher"
                    raise ScanproofError(cause, "Name another folder for the results.") from error
                position, count = position + len(line), count + 1
                if count == results:
                    whole, count = position, 0
                    self._remember(arrival)
            file.truncate(whole)
