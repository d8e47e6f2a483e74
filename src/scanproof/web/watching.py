"""Turning each file that arrives in a watched folder into a check of the review app."""

import logging
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread

from scanproof.documents.source import Source
from scanproof.watching.journal import Arrival, Journal, Line
from scanproof.watching.watcher import Watcher
from scanproof.web.jobs import Order
from scanproof.web.models import Job, State
from scanproof.web.runner import BusyError, Runner


@contextmanager
def watching(folder: Path, data: Path, runner: Runner, seconds: float) -> Iterator[None]:
    def check(source: Source, arrival: Arrival) -> list[Line]:
        """No line if it should be tried again."""
        try:
            own = runner.start(Order(Job.VERIFY, [replace(source, name=arrival.path)]))
        except BusyError:
            return []
        except OSError as error:
            logging.getLogger(__name__).warning(
                "%r cannot be read (%s)", arrival.path, error.strerror
            )
            return [{"check": None}]
        if ending := runner.ending(own.id):
            ending.result()
        was_cut_short = runner.is_closed and runner.current(own).state is State.CANCELLED
        return [] if was_cut_short else [{"check": own.id}]

    stop = Event()
    with Journal(data / "watched.jsonl") as journal:
        left_out = data, runner.archive.folder
        watcher = Watcher(folder, journal, runner.workers, check, left_out, None, seconds)
        thread = Thread(target=deque, args=(watcher.run(stop), 0), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
