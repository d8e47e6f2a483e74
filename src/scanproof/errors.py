"""Failures that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from scanproof.advice import Advice


class ScanproofError(Exception):
    """Says what went wrong and what to do about it, in one line."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}. {self.remedy}"


class UnreadableError(ScanproofError):
    """The file is missing, empty, cut off or not a document."""


class PasswordError(UnreadableError):
    """The PDF needs a password, or another one."""

    def __init__(self, cause: str, remedy: str = Advice.PASSWORD) -> None:
        super().__init__(cause, remedy)


class LimitError(UnreadableError):
    """The file is past one of the limits in `scanproof.limits`."""


class WorkerError(ScanproofError):
    """The process that ran a task crashed or ran out of time."""


class ArchiveError(ScanproofError):
    """The archive is missing, busy, full or too new, or does not hold what was named."""


class DamagedIndexError(ArchiveError):
    """The archive's index is lost or damaged. Its originals are not."""

    def __init__(self, cause: str, remedy: str = "Run `scanproof archive rebuild`.") -> None:
        super().__init__(cause, remedy)


class ClusterError(ScanproofError):
    """The Dask cluster cannot be reached, or cannot do the work."""


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """A worker does not know which file made it crash or hang, so its caller says."""
    try:
        yield
    except WorkerError as error:
        raise UnreadableError(f"{name} cannot be read: {error.cause}", error.remedy) from error
