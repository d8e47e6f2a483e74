"""The real pages and JPEG tables that the networks of `inspect` learn from."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scanproof.errors import ScanproofError
from scanproof.simulation.saving import Encoders, Jpeg, RealTables
from scanproof.training.indexes import training_rows


@dataclass(frozen=True)
class Sources:
    jpegs: Sequence[Path] = ()  # captures, with the history that they really have
    bilevel: Sequence[Path] = ()  # black-and-white scans, to be printed again
    encoders: Encoders = Jpeg.random


def sources_of(indexes: Sequence[Path], tables: Path | None, *, calibrating: bool) -> Sources:
    """A quarter of the files, chosen by name, is kept from the networks to calibrate on."""
    paths = [
        index.parent / row["file"]
        for index in indexes
        for row in training_rows(index, ("file",))
        if (zlib.crc32(row["file"].encode()) % 4 == 0) == calibrating
    ]
    return Sources(
        [path for path in paths if path.suffix.lower() in (".jpg", ".jpeg")],
        [path for path in paths if path.suffix.lower() in (".tif", ".tiff")],
        _real_tables(tables) if tables else Jpeg.random,
    )


def _real_tables(folder: Path) -> RealTables:
    try:
        files = (folder / f"{name}.json" for name in ("luminance", "chrominance"))
        lists = [np.array(json.loads(file.read_bytes()), int) for file in files]
        return RealTables(*(tables.reshape(len(tables), 64) for tables in lists))
    except (OSError, TypeError, ValueError) as error:
        raise ScanproofError(
            f"{folder} holds no JPEG tables",
            "It needs luminance.json and chrominance.json, each a list of lists of 64 steps.",
        ) from error
