"""`Checker`: every job that needs no archive, on processes that stay warm."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Unpack

from scanproof.age.labels import read_labels
from scanproof.api.age import AgeModel
from scanproof.api.batches import Pool, Scan, new_batch, run_each, run_one
from scanproof.api.comparing import comparisons
from scanproof.api.dating import estimates, fitted_model, searches_for_odd_pages
from scanproof.api.deciphering import decipherings
from scanproof.api.duplicates import search
from scanproof.api.inspecting import inspections
from scanproof.api.options import (
    CompareOptions,
    DecipherOptions,
    DuplicatesOptions,
    FilePath,
    InspectOptions,
    JobOptions,
    ReportOptions,
    TriageOptions,
    spelled_out,
)
from scanproof.documents.source import Input
from scanproof.results import AgeEstimate, Comparison, Deciphered, Duplicates, Inspection, OddPages


class Checker(Pool):
    """Keeps the worker processes warm between checks. Use it in a `with` block.

    A method that ends in `_each` gives one result for each document, in order, and writes `report`
    after the last. A file that cannot be read gives the verdict `error`, and the others go on.
    """

    @spelled_out
    def compare(self, original: Input, scan: Scan, **options: Unpack[CompareOptions]) -> Comparison:
        """As the function `compare`."""
        return run_one(self._workers, partial(comparisons, original), scan, options)

    @spelled_out
    def compare_each(
        self, original: Input, scans: Iterable[Scan], **options: Unpack[CompareOptions]
    ) -> Iterator[Comparison]:
        return run_each(self._workers, partial(comparisons, original), scans, options)

    @spelled_out
    def inspect(self, document: Scan, **options: Unpack[InspectOptions]) -> Inspection:
        """As the function `inspect`."""
        return run_one(self._workers, inspections, document, options)

    @spelled_out
    def inspect_each(
        self, documents: Iterable[Scan], **options: Unpack[TriageOptions]
    ) -> Iterator[Inspection]:
        """`report` and `csv` have the most suspect first."""
        job = partial(inspections, csv=options.get("csv"))
        return run_each(self._workers, job, documents, options)

    @spelled_out
    def odd_pages(self, document: Scan, **options: Unpack[ReportOptions]) -> OddPages:
        """As the function `odd_pages`."""
        return run_one(self._workers, searches_for_odd_pages, document, options)

    @spelled_out
    def odd_pages_each(
        self, documents: Iterable[Scan], **options: Unpack[ReportOptions]
    ) -> Iterator[OddPages]:
        return run_each(self._workers, searches_for_odd_pages, documents, options)

    @spelled_out
    def find_duplicates(self, *documents: Scan, **options: Unpack[DuplicatesOptions]) -> Duplicates:
        """As the function `find_duplicates`."""
        if not options.get("archive") and len(documents) == 1 and isinstance(documents[0], list):
            documents = (*documents[0],)  # one document alone has nothing to repeat
        with new_batch(self._workers, options) as batch:
            return search(batch, documents, options)[0]

    @spelled_out
    def decipher(self, document: Scan, **options: Unpack[DecipherOptions]) -> Deciphered:
        """As the function `decipher`."""
        return run_one(self._workers, decipherings, document, options)

    @spelled_out
    def decipher_each(
        self, documents: Iterable[Scan], **options: Unpack[DecipherOptions]
    ) -> Iterator[Deciphered]:
        return run_each(self._workers, decipherings, documents, options)

    @spelled_out
    def fit_age(self, labels: FilePath, **options: Unpack[JobOptions]) -> AgeModel:
        """As `AgeModel.fit`."""
        with new_batch(self._workers, options) as batch:
            return AgeModel(*fitted_model(batch, read_labels(Path(labels))))

    @spelled_out
    def estimate_age(
        self, model: AgeModel, document: Scan, **options: Unpack[ReportOptions]
    ) -> AgeEstimate:
        """As `AgeModel.estimate`."""
        return run_one(self._workers, partial(estimates, model.stored), document, options)

    @spelled_out
    def estimate_age_each(
        self, model: AgeModel, documents: Iterable[Scan], **options: Unpack[ReportOptions]
    ) -> Iterator[AgeEstimate]:
        job = partial(estimates, model.stored)
        return run_each(self._workers, job, documents, options)
