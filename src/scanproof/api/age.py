"""`AgeModel`."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Self, Unpack

from scanproof.age.labels import read_labels
from scanproof.age.stored import StoredModel
from scanproof.api.batches import Scan, new_batch, run_one
from scanproof.api.dating import estimates, fitted_model
from scanproof.api.options import FilePath, JobOptions, ReportOptions, spelled_out
from scanproof.results import AgeEstimate, AgeSkill
from scanproof.workers import Workers


class AgeModel:
    """Dates or labels pages by a user's own references, and knows how well it does that.

    >>> model = AgeModel.fit("labels.csv")  # doctest: +SKIP
    >>> model.estimate("letter.tif").pages[0].year_range  # doctest: +SKIP
    """

    def __init__(self, stored: StoredModel, errors: Iterable[str] = ()) -> None:
        self.stored = stored
        self.errors = tuple(errors)
        """Of the files that `fit` could not read, and left out."""

    @staticmethod
    @spelled_out
    def fit(
        labels: FilePath, *, jobs: int | None = None, **options: Unpack[JobOptions]
    ) -> AgeModel:
        """From a CSV with the columns `file`, `year` or `label`, and optionally `source`."""
        with Workers(jobs) as workers, new_batch(workers, options) as batch:
            return AgeModel(*fitted_model(batch, read_labels(Path(labels))))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        return cls(StoredModel.load(Path(path)))

    def save(self, path: FilePath) -> None:
        self.stored.save(Path(path))

    @property
    def skill(self) -> AgeSkill:
        return self.stored.skill

    @spelled_out
    def estimate(
        self, document: Scan, *, jobs: int | None = None, **options: Unpack[ReportOptions]
    ) -> AgeEstimate:
        """Raises `ScanproofError` if the file cannot be read."""
        with Workers(jobs) as workers:
            return run_one(workers, partial(estimates, self.stored), document, options)
