"""Writing files so that an interruption leaves the old one or the new one, never half of one."""

import os
import shutil
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from scanproof.errors import ScanproofError
from scanproof.termination import cleaning_up


def check_replaceable(path: Path, kind: str, is_own: Callable[[Path], bool]) -> None:
    """Raises unless `path` is free, or holds an earlier `kind` of output that `is_own` knows."""
    if not os.path.lexists(path):
        return
    try:
        is_earlier_output = path.is_file() and is_own(path)
    except OSError:
        is_earlier_output = False
    if not is_earlier_output:
        cause = f"{path} exists and is no {kind} to replace"
        raise ScanproofError(cause, "Choose another name: scanproof replaces only what it wrote.")
    if not os.access(path, os.W_OK):  # a rename would pay no heed to that
        raise ScanproofError(f"{path} is write-protected", "Choose another name.")


def start_of(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place and the permissions of `path` if the block succeeds."""
    target = Path(os.path.realpath(path))  # a link stays a link
    temporary = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with cleaning_up(lambda: temporary.unlink(missing_ok=True)):
            temporary.touch(0o600 if target.exists() else 0o666)
            yield temporary
            copy_permissions(target, temporary)
            temporary.replace(target)
    except OSError as error:
        raise ScanproofError(
            f"{path} cannot be written ({error.strerror})", "Choose another place or free space."
        ) from error


def copy_permissions(old: Path, new: Path) -> None:
    """The mode and the group, if `old` exists."""
    if not old.exists():
        return
    shutil.copymode(old, new)
    if sys.platform != "win32" and old.stat().st_gid != new.stat().st_gid:
        try:
            os.chown(new, -1, old.stat().st_gid)
        except OSError:  # what one group was allowed must not pass to another
            new.chmod(old.stat().st_mode & 0o707)


def made_folder(folder: Path, *, private: bool = False) -> Path:
    try:
        folder.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
    except OSError as error:
        cause = f"the folder {folder} cannot be made ({error.strerror})"
        raise ScanproofError(cause, "Name another one.") from error
    return folder
