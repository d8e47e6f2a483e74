"""A bounded queue of checks, which share one pool of worker processes."""

import logging
import shutil
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import BoundedSemaphore

from scanproof import limits
from scanproof.api.archive import Archive
from scanproof.api.batches import Batch
from scanproof.comparison import tasks
from scanproof.errors import ScanproofError
from scanproof.web.history import History
from scanproof.web.jobs import Order, Product, produced
from scanproof.web.models import Check, State
from scanproof.workers import Workers, summed


class BusyError(Exception):
    """The queue is full."""


@dataclass
class _Live:
    check: Check
    workers: Workers
    ended: Future[None] = field(default_factory=Future)
    turn: Future[None] | None = None

    def advance(self, done: int, total: int) -> None:
        self.check.pages_done, self.check.pages = done, total


class Runner:
    def __init__(
        self, history: History, workers: Workers, archive: Path | None, most_waiting: int
    ) -> None:
        self.history, self.workers = history, workers
        self.archive, self._archive_folder = Archive(archive, workers=workers), archive
        self.passwords: dict[str, str] = {}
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

    @contextmanager
    def starting(self, check: Check) -> Iterator[list[Order]]:
        """The caller stores the files and appends the order. Nothing is kept if that fails."""
        orders: list[Order] = []
        if self.is_closed or not self._room.acquire(blocking=False):
            self.history.delete(check.id)
            raise BusyError
        try:
            yield orders
            self.history.put(check)
        except BaseException:
            self._room.release()
            self.history.delete(check.id)
            raise
        live = self._live[check.id] = _Live(check, self.workers.share())
        live.ended.set_running_or_notify_cancel()  # so that a client that hangs up cannot cancel it
        live.turn = self._threads.submit(self._run, live, orders[0])
        live.turn.add_done_callback(lambda _: self._end(live))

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

    def close(self) -> None:
        self.is_closed = True
        for id_ in list(self._live)[::-1]:
            self.cancel(id_)
        self._threads.shutdown()

    def _run(self, live: _Live, order: Order) -> None:
        check, folder = live.check, self.history.folder(live.check.id)
        check.state = State.RUNNING
        batch = Batch(live.workers, folder / "files", order.password, progress=summed(live.advance))
        archive = Archive(self._archive_folder, workers=live.workers)
        try:
            self._keep(check, produced(order, batch, archive, folder), order)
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
        if order.password:
            self.passwords[check.id], check.needs_password = order.password, True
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
            state = (
                State.DONE if check.outcome else State.FAILED if check.errors else State.CANCELLED
            )
            self.history.put(check.model_copy(update={"state": state}))
        finally:
            del self._live[check.id]
            self._room.release()
            live.ended.set_result(None)
