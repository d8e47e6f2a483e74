"""The worker processes themselves: starting them, replacing them and stopping them."""

import ctypes
import gc
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Future
from multiprocessing.context import SpawnContext, SpawnProcess
from threading import Lock
from types import ModuleType
from typing import Any, TypeVar
from weakref import WeakSet

import pebble

T = TypeVar("T")

pebble.CONSTS.sleep_unit = 0.01  # its default adds up to 0.2 s to every run
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h


class Processes:
    def __init__(self, count: int) -> None:
        self._count, self._lock, self._is_stopped = count, Lock(), False
        self._context: Any = _Context()
        self._pool = self._new_pool()

    def schedule(
        self, function: Callable[..., T], args: Any, kwargs: Any, seconds: float
    ) -> Future[T]:
        with self._lock:
            if self._is_stopped:
                raise RuntimeError("the worker processes have been stopped")
            if not self._pool.active:  # Pebble gives up when a process dies while none has a task
                self._stop_pool()
                self._pool = self._new_pool()
            return self._pool.schedule(function, args, kwargs, seconds)

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            self._stop_pool()

    def _new_pool(self) -> pebble.ProcessPool:
        return pebble.ProcessPool(self._count, initializer=_prepare_worker, context=self._context)

    def _stop_pool(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        # Pebble would wait for each one in native code, and one that is starting would complain.
        for process in list(self._context.started):
            if process.pid:
                process.kill()
        self._pool.join()


def _prepare_worker() -> None:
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


class _Context(SpawnContext):
    def __init__(self) -> None:
        self.started: WeakSet[_Process] = WeakSet()

    def Process(self, *args: Any, **kwargs: Any) -> _Process:  # type: ignore[override]
        self.started.add(process := _Process(*args, **kwargs))
        return process
