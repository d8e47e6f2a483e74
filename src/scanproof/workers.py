"""A supervised pool of processes: a crash or a time-out fails one task and no other."""

import copy
import os
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import pebble

from scanproof import limits
from scanproof.errors import ScanproofError, WorkerError
from scanproof.processes import Processes

Progress = Callable[[str, int, int], None]
"""Called from other threads with a document's name, its pages done, and all its pages."""


class Workers:
    """Runs functions in `jobs` processes, by default one for each core that may be used."""

    def __init__(
        self,
        jobs: int | None = None,
        *,
        seconds: float = limits.MAX_TASK_SECONDS,
        temporary_parent: Path | None = None,
    ):
        self.jobs = jobs or _usable_cores()
        self._seconds = seconds
        self._unfinished: dict[Future[Any], None] = {}  # in order
        self._is_cancelled = False
        self._processes = Processes(self.jobs, temporary_parent)

    def submit[**P, T](
        self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        """The future raises `WorkerError` if the task crashes, fails unexpectedly or times out."""
        if self._is_cancelled:
            raise CancelledError
        outcome: Future[T] = Future()

        def settle(task: Future[T]) -> None:
            self._unfinished.pop(task, None)
            try:
                outcome.set_result(task.result())
            except Exception as error:
                outcome.set_exception(self._explained(error))

        task = self._schedule(function, args, kwargs)
        self._unfinished[task] = None
        task.add_done_callback(settle)
        if self._is_cancelled:
            task.cancel()
        return outcome

    @contextmanager
    def scratch_folder(self) -> Iterator[Path]:
        """What a running task still holds or writes there is removed by `close`."""
        parent = self._processes.temporary_folder()
        with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def share(self) -> Self:
        """The same processes, for one job whose tasks can be cancelled without the others'."""
        own = copy.copy(self)
        own._unfinished = {}
        return own

    def cancel(self) -> None:
        """Running tasks are stopped. They fail, so that no thread waits for them for ever."""
        self._is_cancelled = True
        for task in list(self._unfinished)[::-1]:  # or each would make room for a later one
            task.cancel()

    def close(self) -> None:
        """Stop at once."""
        self._processes.stop()
        self.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _schedule[T](self, function: Callable[..., T], args: Any, kwargs: Any) -> Future[T]:
        return self._processes.schedule(function, args, kwargs, self._seconds)

    def _explained(self, error: BaseException) -> BaseException:
        if isinstance(error, ScanproofError | CancelledError):
            return error
        if isinstance(error, TimeoutError):
            cause = f"it took more than {self._seconds:g} seconds"
            return WorkerError(cause, "Save or scan it again, more simply.")
        if isinstance(error, pebble.ProcessExpired | BrokenProcessPool):
            return WorkerError("the process that read it crashed", "Save or scan it again.")
        # A bug that one file brings out must not stop a batch.
        failure = WorkerError(f"scanproof failed on it ({error!r})", "Please report this.")
        failure.__cause__ = error
        return failure


def stays_local[**P, T](task: Callable[P, T]) -> Callable[P, T]:
    """Marks a task that a cluster must leave to this machine."""
    vars(task)["stays_local"] = True
    return task


def unwatched(_name: str, _done: int, _total: int) -> None:
    """The `Progress` that nobody is shown."""


def summed(show: Callable[[int, int], None]) -> Progress:
    """A `Progress` that adds up the documents."""
    counts: dict[str, tuple[int, int]] = {}

    def advance(name: str, done: int, total: int) -> None:
        counts[name] = done, total
        show(*map(sum, zip(*list(counts.values()), strict=True)))

    return advance


def in_turn[T, R](
    function: Callable[[T], R], items: Iterable[T], at_once: int
) -> Iterator[tuple[T, Future[R]]]:
    """Each item with its running call, in order. Only a few are started ahead."""
    threads = ThreadPoolExecutor(at_once)
    started: deque[tuple[T, Future[R]]] = deque()
    try:
        for item in items:
            started.append((item, threads.submit(function, item)))
            if len(started) > 2 * at_once:
                yield started.popleft()
        yield from started
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
