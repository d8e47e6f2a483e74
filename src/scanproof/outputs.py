"""Writing files so that an interruption leaves the old one or the new one, never half of one."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scanproof.errors import ScanproofError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` if the block succeeds."""
    temporary = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield temporary
        temporary.replace(path)
    except OSError as error:
        raise ScanproofError(
            f"{path} cannot be written ({error.strerror})", "Choose another place or free space."
        ) from error
    finally:
        temporary.unlink(missing_ok=True)


def made_folder(folder: Path, *, private: bool = False) -> Path:
    try:
        folder.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
    except OSError as error:
        cause = f"the folder {folder} cannot be made ({error.strerror})"
        raise ScanproofError(cause, "Name another one.") from error
    return folder
