"""`AgeModel`."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Self

from scanproof.age.labels import read_labels
from scanproof.age.stored import StoredModel
from scanproof.api.batches import Batch, FilePath, Scan, scratch_folder
from scanproof.comparison.document import Selection
from scanproof.documents.source import Document
from scanproof.results import AgeEstimate, AgeSkill
from scanproof.workers import Progress, Workers, unwatched


class AgeModel:
    """Dates or labels pages by a user's own references, and knows how well it does that.

    >>> model = AgeModel.fit("labels.csv")  # doctest: +SKIP
    >>> model.estimate("letter.tif").pages[0].year_range  # doctest: +SKIP
    """

    def __init__(self, stored: StoredModel, errors: Iterable[str] = ()) -> None:
        self._stored = stored
        self.errors = tuple(errors)
        """Of the files that `fit` could not read, and left out."""

    @classmethod
    def fit(
        cls,
        labels: FilePath,
        *,
        password: str | None = None,
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """From a CSV with the columns `file`, `year` or `label`, and optionally `source`."""
        from scanproof.age.fitting import fitted

        rows = read_labels(Path(labels))
        with scratch_folder() as scratch, Workers(jobs) as workers:
            return cls(*fitted(rows, workers, scratch, password, progress or unwatched))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        return cls(StoredModel.load(Path(path)))

    def save(self, path: FilePath) -> None:
        self._stored.save(Path(path))

    @property
    def skill(self) -> AgeSkill:
        return self._stored.skill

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
        with scratch_folder() as scratch, Workers(jobs) as workers:
            batch = Batch(workers, scratch, password, report, None, strict=True)
            (result,) = estimates(batch, self._stored, [document], pages)
        return result

    def estimate_each(
        self,
        documents: Iterable[Scan],
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> Iterator[AgeEstimate]:
        """One result for each, in order. An unreadable one gives the verdict `error`."""
        with scratch_folder() as scratch, Workers(jobs) as workers:
            batch = Batch(workers, scratch, password, report, progress, strict=False)
            yield from estimates(batch, self._stored, documents, pages)


def estimates(
    batch: Batch, model: StoredModel, documents: Iterable[Scan], pages: Collection[int] | None
) -> Iterator[AgeEstimate]:
    from scanproof.age.estimating import Estimator

    def job(parts: list[Document], done: Callable[[int], None]) -> tuple[AgeEstimate, None]:
        return estimator.estimate(batch.workers, parts, Selection(pages), done), None

    estimator = Estimator(model)
    return batch.run(documents, job, AgeEstimate)
