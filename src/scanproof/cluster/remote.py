"""What runs on a Dask worker: it sets out a task's files, and hands it to a pool of its own."""

import multiprocessing
import os
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from distributed import get_worker

from scanproof.cluster.parcels import packed, unpacked
from scanproof.workers import Workers

_KEPT_SECONDS = 60  # after a file's last use; a document's pages come one after another
_starting = Lock()


class Place(NamedTuple):
    """A path of the client's: a file, a folder to write in, or a file that is not there."""

    key: str | None  # of a file's content
    is_folder: bool
    data: bytes | None = None


class Reply(NamedTuple):
    value: bytes
    written: dict[tuple[int, str], bytes]  # by place, and the path below it


def run(task: bytes, places: list[Place], session: str, seconds: float) -> Reply | None:
    """None if a file is needed that was not sent and is not here."""
    home = Path(get_worker().local_directory) / "scanproof"
    home.mkdir(0o700, exist_ok=True)
    _sweep(home, "*.kept", _KEPT_SECONDS)
    with tempfile.TemporaryDirectory(dir=home) as folder:
        paths = [Path(folder, str(number)) for number in range(len(places))]
        for place, path in zip(places, paths, strict=True):
            if place.is_folder:
                path.mkdir()
            elif place.key and not _set_out(place, home / f"{session}-{place.key}.kept", path):
                return None
        function, args, kwargs = unpacked(task, paths.__getitem__)
        with _starting:
            pool = _pool(get_worker().state.nthreads, seconds, home)
        before = [_inode(path) for path in paths]
        return _reply(pool.submit(function, *args, **kwargs).result(), before, paths)


def forget(session: str, dask_worker: object) -> None:
    _sweep(Path(vars(dask_worker)["local_directory"]) / "scanproof", f"{session}-*", -1)


@cache
def _pool(jobs: int, seconds: float, home: Path) -> Workers:
    """So that a crash or a hang costs one task here too, and PDFium has a process to itself."""
    multiprocessing.current_process().daemon = False  # or it could have no children
    return Workers(jobs, seconds=seconds, temporary_parent=home)  # which Dask removes


def _set_out(place: Place, kept: Path, path: Path) -> bool:
    if place.data is not None:
        path.write_bytes(place.data)
        with suppress(FileExistsError):
            os.link(path, kept)
        return True
    try:
        os.link(kept, path)
    except FileNotFoundError:
        return False
    path.touch()
    return True


def _sweep(home: Path, pattern: str, seconds: float) -> None:
    for path in home.glob(pattern):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > seconds:
                path.unlink()


def _inode(path: Path) -> int | None:
    return path.stat().st_ino if path.is_file() else None


def _reply(value: object, inodes_before: list[int | None], paths: list[Path]) -> Reply:
    """Files go back if the task made or replaced them, or if the value names them."""
    made = {(n, "") for n, path in enumerate(paths) if _inode(path) != inodes_before[n]}

    def name_of(path: Path) -> tuple[int, str]:
        number, *below = path.relative_to(paths[0].parent).parts
        name = int(number), "/".join(below)
        made.update([name] * bool(below))
        return name

    data = packed(value, name_of)
    return Reply(data, {(n, below): (paths[n] / below).read_bytes() for n, below in made})
