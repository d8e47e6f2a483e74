"""The genuine pages that forgeries are made on: simulated ones, made once, and real ones."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scanproof.outputs import replacing
from scanproof.simulation.sheets import random_sheet
from scanproof.training.forgery.examples import SimulatedExamples
from scanproof.training.indexes import training_rows
from scanproof.workers import Workers

log = logging.getLogger(__name__)


def simulated_examples(
    folder: Path, sheets: int, indexes: Sequence[Path], seed: int
) -> SimulatedExamples:
    simulated = simulated_sheets(folder / "sheets", sheets, seed)
    return SimulatedExamples(simulated, real_sheets(indexes), seed)


def simulated_sheets(folder: Path, count: int, seed: int) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{number:05}.npy" for number in range(count)]
    with Workers() as workers:
        making = [
            workers.submit(save_sheet, path, [seed, number])
            for number, path in enumerate(paths)
            if not path.exists()
        ]
        for done, future in enumerate(making, 1):
            future.result()
            if done % 100 == 0:
                log.info("sheets: %d of %d", done, len(making))
    return paths


def save_sheet(path: Path, seed: list[int]) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.save(file, random_sheet(np.random.default_rng(seed)))


def real_sheets(indexes: Sequence[Path]) -> list[Path]:
    """The JPEG files that the tables list as meant for training."""
    paths = [own.parent / row["file"] for own in indexes for row in training_rows(own, ("file",))]
    return [path for path in paths if path.suffix.lower() in (".jpg", ".jpeg")]
