"""The worker processes themselves: starting them, replacing them and stopping them."""

import ctypes
import gc
import os
import shutil
import signal
import sys
import tempfile
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.context import SpawnContext, SpawnProcess
from pathlib import Path
from threading import Lock, Semaphore
from types import ModuleType
from typing import Any
from weakref import WeakSet

import pebble
import psutil

from scanproof import termination

pebble.CONSTS.sleep_unit = 0.01  # its default adds up to 0.2 s to every run
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h


class Processes:
    """Their temporary files are all in one private folder, since a killed process removes none."""

    def __init__(self, count: int, temporary_parent: Path | None) -> None:
        self._count, self._lock, self._is_stopped = count, Lock(), False
        self._context: Any = _Context()
        self._temporary = tempfile.TemporaryDirectory(
            prefix="scanproof-", dir=temporary_parent, ignore_cleanup_errors=True
        )
        self._pool = self._new_pool()
        self._waiting: deque[tuple[Future[Any], tuple[Any, ...]]] = deque()
        termination.register(self._abandon)

    def temporary_folder(self) -> Path:
        if self._is_stopped:
            raise RuntimeError("the worker processes have been stopped")
        folder = Path(self._temporary.name)
        folder.mkdir(0o700, exist_ok=True)  # the system sweeps it away if a server is idle for days
        return folder

    def schedule[T](
        self, function: Callable[..., T], args: Any, kwargs: Any, seconds: float
    ) -> Future[T]:
        with self._lock:
            self.temporary_folder()
            if not self._pool.active:  # Pebble gives up when a process dies while none has a task
                self._stop_pool()
                self._pool = self._new_pool()
        outcome: Future[T] = Future()  # never marked as running, so that it can be cancelled
        self._waiting.append((outcome, (function, args, kwargs, seconds)))
        self._hand_over()
        return outcome

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            self._stop_pool()
            self._temporary.cleanup()
            termination.unregister(self._abandon)

    def _hand_over(self) -> None:
        """Pebble's threads call this too, so it must not take the lock."""
        while self._waiting and self._room.acquire(blocking=False):
            try:
                outcome, call = self._waiting.popleft()
            except IndexError:  # another thread was first
                self._room.release()
                continue
            if outcome.cancelled():
                self._room.release()
                continue
            try:
                task = self._pool.schedule(*call)
            except RuntimeError as error:  # the pool has been stopped, or has given up
                self._room.release()
                with suppress(InvalidStateError):
                    outcome.set_exception(BrokenProcessPool(error))
                continue
            self._link(task, outcome)

    def _link(self, task: Future[Any], outcome: Future[Any]) -> None:
        def pass_on(_: object) -> None:
            self._room.release()
            self._hand_over()
            with suppress(InvalidStateError):  # it has been cancelled
                try:
                    outcome.set_result(task.result())
                except Exception as error:
                    outcome.set_exception(error)

        task.add_done_callback(pass_on)
        outcome.add_done_callback(lambda _: task.cancel())

    def _abandon(self) -> None:
        """As `stop`, without waiting for any thread."""
        self._is_stopped = True
        self._kill_all()
        shutil.rmtree(self._temporary.name, ignore_errors=True)

    def _new_pool(self) -> pebble.ProcessPool:
        # Pebble cannot take a task back from its pipe: it lets a process start a cancelled one,
        # and then kills that process. So it gets only as many as keep the processes busy.
        self._room = Semaphore(2 * self._count)
        return pebble.ProcessPool(
            self._count,
            initializer=_prepare_worker,
            initargs=[self._temporary.name],
            context=self._context,
        )

    def _stop_pool(self) -> None:
        self._kill_all()
        self._pool.join()

    def _kill_all(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        # Pebble would wait for each one in native code, and one that is starting would complain.
        for process in list(self._context.started):
            process.terminate()


def kill_with_children(pid: int) -> None:
    """LibreOffice, for one, would go on writing after the process that started it."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        process.suspend()  # so that it starts no more
        try:
            for child in process.children():
                kill_with_children(child.pid)
        finally:
            process.kill()


def _prepare_worker(temporary_folder: str) -> None:
    tempfile.tempdir = temporary_folder
    os.environ.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), temporary_folder))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops the pool
    # libtiff and libjpeg print their own complaints about a file, beside the error that names it.
    sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    gc.set_threshold(20_000)  # a page makes thousands of small objects, and no cycles
    # The cores are shared out by page, so threads inside a worker would only compete.
    for library in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ[library] = "1"
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # glibc would hand every page-sized array back to the kernel, and fault it in again.
        mallopt(_M_MMAP_THRESHOLD, 32 * 1024**2)
        mallopt(_M_TRIM_THRESHOLD, 256 * 1024**2)


class _Process(SpawnProcess):
    def start(self) -> None:
        # A spawned process runs the caller's script again, unless it cannot see one. Without
        # this, every script that calls `compare` would need an `if __name__` guard.
        main = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = main

    def terminate(self) -> None:
        if self.pid and self.exitcode is None:
            kill_with_children(self.pid)


class _Context(SpawnContext):
    def __init__(self) -> None:
        self.started: WeakSet[_Process] = WeakSet()

    def Process(self, *args: Any, **kwargs: Any) -> _Process:  # type: ignore[override]
        self.started.add(process := _Process(*args, **kwargs))
        return process
