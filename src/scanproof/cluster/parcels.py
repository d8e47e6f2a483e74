"""Values with the files that they name. Tasks speak of paths, and need not know where they run."""

import io
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any


def packed(value: object, name_of: Callable[[Path], object]) -> bytes:
    """Each path in the value is replaced by its name."""

    class Packer(pickle.Pickler):
        def persistent_id(self, part: object) -> object:
            return name_of(part) if isinstance(part, Path) else None

    Packer(output := io.BytesIO()).dump(value)
    return output.getvalue()


def unpacked(data: bytes, path_of: Callable[[Any], Path]) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, name: object) -> Path:
            return path_of(name)

    return Unpacker(io.BytesIO(data)).load()
