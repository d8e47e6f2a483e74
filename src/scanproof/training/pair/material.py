"""The folder of real pages that training tiles are cut from."""

from enum import IntFlag, StrEnum
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.pixels import Grey
from scanproof.simulation.fields import pick


class Source(StrEnum):
    """Each is a folder of examples, and an example is a few images in a folder of its own."""

    CAPTURED = "captured"  # original, its aligned capture, and zones; at the working resolution
    AVERAGED = "averaged"  # the same, with an original that was made from the capture's glyphs
    RENDERED = "rendered"  # original, another renderer's page at SHEET_DPI, and zones
    SIGNATURE = "signature"  # one image, at SHEET_DPI
    DIRT = "dirt"  # a scan with nothing left but its specks and borders, at SHEET_DPI


class Zone(IntFlag):
    DOUBTFUL = 1  # no label can be vouched for
    PEN = 2
    STAND_IN = 4


def save(folder: Path, source: Source, name: str, *images: Grey) -> None:
    example = folder / source / name
    example.mkdir(parents=True, exist_ok=True)
    for number, image in enumerate(images):
        cv2.imencode(".png", image)[1].tofile(example / f"{number}.png")


def sample(folder: Path, source: Source, rng: Generator) -> list[Grey]:
    """The images of a random example; none if the folder has no such source."""
    examples = _examples(folder / source)
    files = sorted(pick(rng, examples).iterdir()) if examples else []
    return [np.asarray(cv2.imdecode(np.fromfile(f, np.uint8), cv2.IMREAD_GRAYSCALE)) for f in files]


@cache
def _examples(folder: Path) -> list[Path]:
    return sorted(folder.glob("*"))
