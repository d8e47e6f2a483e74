"""Cleaning up when a signal ends the program, which Python otherwise does not do.

The program still dies by that signal. One that it ignores or handles itself is left alone.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

# Windows sends SIGBREAK for Ctrl-Break, and when the console is closed.
_SIGNALS = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
_cleanups: dict[Callable[[], object], int] = {}  # each with the process that asked for it


def register(cleanup: Callable[[], object]) -> None:
    """`cleanup` may interrupt the main thread anywhere, so it must wait for no lock."""
    _cleanups[cleanup] = os.getpid()
    _swap_handlers(signal.SIG_DFL, _clean_up_and_die)


def unregister(cleanup: Callable[[], object]) -> None:
    _cleanups.pop(cleanup, None)
    if not _cleanups:
        _swap_handlers(_clean_up_and_die, signal.SIG_DFL)


@contextmanager
def cleaning_up(cleanup: Callable[[], object]) -> Iterator[None]:
    """Calls `cleanup` when the block ends, or when a signal ends the program within it."""
    register(cleanup)
    try:
        yield
    finally:
        with suppress(OSError):
            cleanup()
        unregister(cleanup)


def _swap_handlers(old: object, new: Callable[[int, FrameType | None], None] | int) -> None:
    if threading.current_thread() is threading.main_thread():  # no other may set them
        for number in _SIGNALS:
            if signal.getsignal(number) == old:
                signal.signal(number, new)


def _clean_up_and_die(number: int, _frame: FrameType | None) -> None:
    for each in (*_SIGNALS, signal.SIGINT):  # a closing terminal sends SIGHUP twice
        signal.signal(each, signal.SIG_IGN)
    for cleanup, owner in list(_cleanups.items()):
        if owner == os.getpid():  # a forked child must spare its parent's files
            with suppress(Exception):
                cleanup()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process does not die by default
