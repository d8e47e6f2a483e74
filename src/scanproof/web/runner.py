"""A bounded queue of checks, which share one pool of worker processes."""

import logging
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from threading import BoundedSemaphore

from scanproof import limits
from scanproof.api.archive import Archive
from scanproof.api.batches import Batch
from scanproof.comparison import tasks
from scanproof.errors import ScanproofError
from scanproof.report.review import Change, Review
from scanproof.web.history import History
from scanproof.web.jobs import Order, Product, produced
from scanproof.web.models import Check, State
from scanproof.web.passwords import Passwords
from scanproof.web.queue import Queue
from scanproof.workers import Workers, summed


class BusyError(Exception):
    """The queue is full."""


@dataclass
class _Live:
    check: Check
    workers: Workers
    ended: Future[None] = field(default_factory=Future)
    turn: Future[None] | None = None
    is_whole: bool = False

    def advance(self, done: int, total: int) -> None:
        self.check.pages_done, self.check.pages = done, total


class Runner:
    def __init__(
        self, history: History, workers: Workers, archive: Path | None, most_waiting: int
    ) -> None:
        self.history, self.workers = history, workers
        self.archive, self._archive_folder = Archive(archive, workers=workers), archive
        self.passwords, self.queue = Passwords(history, workers), Queue(history)
        self._room = BoundedSemaphore(most_waiting)
        self._threads = ThreadPoolExecutor(workers.jobs + 1)
        self.is_closed = False
        self._live: dict[str, _Live] = {}
        for _ in range(workers.jobs):
            workers.submit(tasks.load)

    def has_room(self) -> bool:
        if has_room := self._room.acquire(blocking=False):
            self._room.release()
        return has_room

    def start(self, order: Order) -> Check:
        """The check gets its own copies of the files. Nothing is kept if that fails."""
        if self.is_closed or not self._room.acquire(blocking=False):
            raise BusyError
        with ExitStack() as undoing:
            undoing.callback(self._room.release)
            check = self.history.new(order.job)
            undoing.callback(self.history.delete, check.id)
            order = order.copied_to(self.history.folder(check.id) / "files")
            check.files = [own.name for own in order.all_files]
            self.history.put(check)
            undoing.pop_all()
        self.queue.update(check)
        live = self._live[check.id] = _Live(check, self.workers.share())
        live.ended.set_running_or_notify_cancel()  # so that a client that hangs up cannot cancel it
        live.turn = self._threads.submit(self._run, live, order)
        live.turn.add_done_callback(lambda _: self._end(live))
        return check

    def current(self, check: Check) -> Check:
        live = self._live.get(check.id)
        return (live.check if live else self.history.get(check.id)) or check

    def ending(self, id_: str) -> Future[None] | None:
        return live.ended if (live := self._live.get(id_)) else None

    def cancel(self, id_: str) -> None:
        """Returns when the check has ended."""
        if live := self._live.get(id_):
            live.workers.cancel()
            if live.turn:
                live.turn.cancel()
            live.ended.result(limits.MAX_TASK_SECONDS)

    def delete(self, id_: str) -> None:
        self.cancel(id_)
        with self.history.held():
            self.history.delete(id_)
            self.queue.remove(id_)
        self.passwords.forget(id_)

    def amend(self, check: Check, changes_to: Callable[[Review], Sequence[Change]]) -> Review:
        """Adds what `changes_to` makes of the review, with nothing else written in between."""
        with self.history.held():
            self.history.add_changes(check.id, changes_to(self.history.review(check.id)))
            self.queue.update(check)
            return self.history.review(check.id)

    def close(self) -> None:
        self.is_closed = True
        for id_ in list(self._live)[::-1]:
            self.cancel(id_)
        self._threads.shutdown()

    def _run(self, live: _Live, order: Order) -> None:
        check, folder = live.check, self.history.folder(live.check.id)
        check.state = State.RUNNING
        password = next(iter(order.passwords), None)
        batch = Batch(live.workers, folder / "files", password, progress=summed(live.advance))
        archive = Archive(self._archive_folder, workers=live.workers)
        try:
            product = produced(order, batch, archive, folder)
            self._keep(check, product, order)
            live.is_whole = not product.was_cancelled
        except CancelledError:
            pass
        except ScanproofError as error:
            # An upload is stored under a number, which would mean nothing to its sender.
            path, name = (
                (str(order.reference.path), order.reference.name) if order.reference else ("", "")
            )
            check.errors = [str(error).replace(path, name)]
        except Exception as error:
            logging.getLogger(__name__).exception("A check failed")
            check.errors = [f"scanproof failed ({error!r}). Please report this."]

    def _keep(self, check: Check, product: Product, order: Order) -> None:
        self.history.write(
            check.id, "results", [own.model_dump(mode="json") for own in product.results]
        )
        if product.exhibits is not None:
            self.history.write(check.id, "exhibits", product.exhibits)
        given = check.model_copy(update={"needs_password": True})
        opens = [self.passwords.offer(given, password) for password in order.passwords]
        check.needs_password = any(opens)
        check.errors, check.notes, check.outcome = (
            [*product.errors],
            [*product.notes],
            product.outcome,
        )

    def _end(self, live: _Live) -> None:
        check, folder = live.check, self.history.folder(live.check.id)
        try:
            if not (folder / "exhibits.json").exists():  # nothing will ever show its files
                shutil.rmtree(folder / "files", ignore_errors=True)
            unless_done = State.FAILED if check.errors and not check.outcome else State.CANCELLED
            ended = check.model_copy(update={"state": State.DONE if live.is_whole else unless_done})
            self.history.put(ended)
            self.queue.update(ended)
        finally:
            del self._live[check.id]
            self._room.release()
            live.ended.set_result(None)
