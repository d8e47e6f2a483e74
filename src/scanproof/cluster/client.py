"""`Workers` whose tasks run on a Dask cluster."""

import hashlib
import uuid
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import distributed
from distributed.comm.addressing import resolve_address

from scanproof import limits, termination
from scanproof.cluster import remote
from scanproof.cluster.parcels import packed, unpacked
from scanproof.cluster.remote import Place, Reply
from scanproof.errors import ClusterError, ScanproofError, WorkerError
from scanproof.outputs import replacing
from scanproof.workers import Workers

_CONNECT_SECONDS, _PATIENCE_SECONDS = 10, 30
_ALWAYS_SENT_BYTES = 1024**2  # a larger file is sent only to a worker that asks for it


class Cluster(Workers):
    """Tasks that read the archive's index still run in `jobs` processes on this machine."""

    def __init__(
        self, address: str, jobs: int | None = None, *, seconds: float = limits.MAX_TASK_SECONDS
    ) -> None:
        self._address, self._session = address, uuid.uuid4().hex
        try:
            resolve_address(address)  # a client that fails on this hangs at exit
            self._client: Any = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError, TypeError) as error:
            raise ClusterError(
                f"no Dask scheduler answers at {address}", "Check the address."
            ) from error
        try:
            threads = self._threads()
        except ClusterError:
            self._client.close()
            raise
        super().__init__(jobs, seconds=seconds)
        self.jobs = threads
        # Each thread sees one task through, which bounds the work and the files in flight.
        self._couriers = ThreadPoolExecutor(2 * threads)
        termination.register(self._delete_sent_files)

    def close(self) -> None:
        super().close()
        self._couriers.shutdown(wait=False, cancel_futures=True)
        self._delete_sent_files()
        termination.unregister(self._delete_sent_files)
        self._client.close()

    def _delete_sent_files(self) -> None:
        with suppress(OSError, RuntimeError):
            self._client.run(
                remote.forget, self._session, on_error="ignore", callback_timeout=_CONNECT_SECONDS
            )

    def _threads(self) -> int:
        with suppress(TimeoutError):
            self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        wanted = version("scanproof")
        versions = self._client.run(version, "scanproof", on_error="return")
        if not versions:
            raise ClusterError(f"the cluster at {self._address} has no workers", "Start some.")
        if others := [name for name, own in versions.items() if own != wanted]:
            raise ClusterError(
                f"the worker {others[0]} has no scanproof {wanted}", "Install it there."
            )
        return int(sum(self._client.nthreads().values()))

    def _schedule[T](self, function: Callable[..., T], args: Any, kwargs: Any) -> Future[T]:
        paths: dict[Path, int] = {}
        task = packed((function, args, kwargs), lambda path: paths.setdefault(path, len(paths)))
        try:
            places = [_place(path) for path in paths]
        except OSError:  # the task itself says what is wrong with the file
            return super()._schedule(function, args, kwargs)
        if getattr(function, "stays_local", False):
            return super()._schedule(function, args, kwargs)
        return self._couriers.submit(self._delivered, task, places, list(paths))

    def _delivered(self, task: bytes, places: list[Place], paths: list[Path]) -> Any:
        for most_bytes in (_ALWAYS_SENT_BYTES, limits.MAX_FILE_BYTES):
            sent = [
                place._replace(data=path.read_bytes())
                if place.key and path.stat().st_size <= most_bytes
                else place
                for place, path in zip(places, paths, strict=True)
            ]
            if reply := self._asked(task, sent):
                break
        assert reply
        for (number, below), data in reply.written.items():
            (paths[number] / below).parent.mkdir(parents=True, exist_ok=True)
            with replacing(paths[number] / below) as temporary:
                temporary.write_bytes(data)
        return unpacked(reply.value, lambda name: paths[name[0]] / name[1])

    def _asked(self, task: bytes, places: list[Place]) -> Reply | None:
        """If a worker dies, Dask gives the task to another."""
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            running = self._client.submit(
                partial(remote.run, task, places, self._session, self._seconds), pure=False
            )
            while True:
                with suppress(TimeoutError):
                    reply: Reply | None = running.result(_PATIENCE_SECONDS)
                    return reply
                if not self._client.nthreads():
                    raise ClusterError(
                        f"the cluster at {self._address} has lost its workers", "Run it again."
                    )
        except distributed.KilledWorker as error:
            raise WorkerError("the machines that read it stopped", "Run it again.") from error
        except ScanproofError:
            raise
        except Exception as error:  # Dask reports a lost scheduler in several ways
            raise ClusterError(
                f"the cluster at {self._address} failed ({error!r})", "Run it again."
            ) from error


def _place(path: Path) -> Place:
    if not path.is_file():
        return Place(None, path.is_dir())
    with path.open("rb"):
        facts = path.stat()
    if facts.st_size > limits.MAX_FILE_BYTES:
        raise OSError
    identity = repr((path, facts.st_size, facts.st_mtime_ns)).encode()
    return Place(hashlib.sha256(identity).hexdigest(), False)
