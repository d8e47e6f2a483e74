"""`AgeModel`."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Self

from scanproof.age.stored import StoredModel
from scanproof.api.batches import FilePath, Scan
from scanproof.api.checker import Checker
from scanproof.results import AgeEstimate, AgeSkill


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
    def fit(labels: FilePath, *, password: str | None = None, jobs: int | None = None) -> AgeModel:
        """From a CSV with the columns `file`, `year` or `label`, and optionally `source`."""
        with Checker(jobs=jobs) as checker:
            return checker.fit_age(labels, password=password)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        return cls(StoredModel.load(Path(path)))

    def save(self, path: FilePath) -> None:
        self.stored.save(Path(path))

    @property
    def skill(self) -> AgeSkill:
        return self.stored.skill

    def estimate(
        self,
        document: Scan,
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
        jobs: int | None = None,
    ) -> AgeEstimate:
        """Raises `ScanproofError` if the file cannot be read."""
        with Checker(jobs=jobs) as checker:
            return checker.estimate_age(
                self, document, pages=pages, password=password, report=report
            )
