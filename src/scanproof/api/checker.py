"""`Checker`: every job that needs no archive, on processes that stay warm."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from scanproof.age.labels import read_labels
from scanproof.api.batches import FilePath, Pool, Scan, folders_listed
from scanproof.api.comparing import comparisons
from scanproof.api.dating import estimates, searches_for_odd_pages
from scanproof.api.deciphering import decipherings
from scanproof.api.duplicates import search
from scanproof.api.inspecting import inspections
from scanproof.documents.selection import Selection
from scanproof.documents.source import Input
from scanproof.results import (
    AgeEstimate,
    Comparison,
    Deciphered,
    Duplicates,
    IgnoredRegion,
    Inspection,
    OddPages,
)
from scanproof.workers import Progress

if TYPE_CHECKING:
    from scanproof.api.age import AgeModel


class Checker(Pool):
    """Keeps the worker processes warm between checks. Use it in a `with` block."""

    def compare(
        self,
        original: Input,
        scan: Scan,
        *,
        pages: Collection[int] | None = None,
        ignore: Sequence[IgnoredRegion] = (),
        password: str | None = None,
        require_signatures: bool = False,
        trust: Iterable[FilePath] = (),
        report: FilePath | None = None,
    ) -> Comparison:
        """As the function `compare`."""
        with self._batch(password, report, strict=True, trust=trust) as batch:
            (result,) = comparisons(
                batch,
                original,
                [scan],
                Selection(pages, ignore),
                require_signatures=require_signatures,
            )
        return result

    def compare_each(
        self,
        original: Input,
        scans: Iterable[Scan],
        *,
        pages: Collection[int] | None = None,
        ignore: Sequence[IgnoredRegion] = (),
        password: str | None = None,
        require_signatures: bool = False,
        trust: Iterable[FilePath] = (),
        report: FilePath | None = None,
        progress: Progress | None = None,
    ) -> Iterator[Comparison]:
        """One result for each scan, in order; `report` is written after the last.

        A file that cannot be read gives the verdict `error`, and the others go on.
        """
        with self._batch(password, report, progress, trust=trust) as batch:
            yield from comparisons(
                batch,
                original,
                folders_listed(scans),
                Selection(pages, ignore),
                require_signatures=require_signatures,
            )

    def inspect(
        self,
        document: Scan,
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        trust: Iterable[FilePath] = (),
        report: FilePath | None = None,
        masks: FilePath | None = None,
        model: FilePath | None = None,
    ) -> Inspection:
        """As the function `inspect`."""
        with self._batch(password, report, strict=True, trust=trust) as batch:
            (result,) = inspections(batch, [document], pages, None, masks, model)
        return result

    def inspect_each(
        self,
        documents: Iterable[Scan],
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        trust: Iterable[FilePath] = (),
        report: FilePath | None = None,
        csv: FilePath | None = None,
        masks: FilePath | None = None,
        model: FilePath | None = None,
        progress: Progress | None = None,
    ) -> Iterator[Inspection]:
        """One result for each, in order. `report` and `csv` have the most suspect first."""
        with self._batch(password, report, progress, trust=trust) as batch:
            yield from inspections(batch, folders_listed(documents), pages, csv, masks, model)

    def odd_pages(
        self,
        document: Scan,
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
    ) -> OddPages:
        """As the function `odd_pages`."""
        with self._batch(password, report, strict=True) as batch:
            (result,) = searches_for_odd_pages(batch, [document], pages)
        return result

    def odd_pages_each(
        self,
        documents: Iterable[Scan],
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
        progress: Progress | None = None,
    ) -> Iterator[OddPages]:
        """One result for each, in order. An unreadable one gives the verdict `error`."""
        with self._batch(password, report, progress) as batch:
            yield from searches_for_odd_pages(batch, folders_listed(documents), pages)

    def find_duplicates(
        self,
        *documents: Scan,
        archive: FilePath | None = None,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
        progress: Progress | None = None,
    ) -> Duplicates:
        """As the function `find_duplicates`."""
        if not archive and len(documents) == 1 and isinstance(documents[0], list):
            documents = (*documents[0],)  # one document alone has nothing to repeat
        with self._batch(password, report, progress) as batch:
            return search(batch, documents, archive, pages)[0]

    def decipher(
        self,
        document: Scan,
        *,
        language: FilePath | None = None,
        pages: Collection[int] | None = None,
        password: str | None = None,
    ) -> Deciphered:
        """As the function `decipher`."""
        with self._batch(password, strict=True) as batch:
            (result,) = decipherings(batch, [document], language, pages)
        return result

    def decipher_each(
        self,
        documents: Iterable[Scan],
        *,
        language: FilePath | None = None,
        pages: Collection[int] | None = None,
        password: str | None = None,
        progress: Progress | None = None,
    ) -> Iterator[Deciphered]:
        """One result for each, in order. An unreadable one has an `error`."""
        with self._batch(password, None, progress) as batch:
            yield from decipherings(batch, folders_listed(documents), language, pages)

    def fit_age(
        self, labels: FilePath, *, password: str | None = None, progress: Progress | None = None
    ) -> AgeModel:
        """As `AgeModel.fit`."""
        from scanproof.age.fitting import fitted
        from scanproof.api.age import AgeModel

        rows = read_labels(Path(labels))
        with self._batch(password, None, progress) as batch:
            return AgeModel(*fitted(rows, batch.workers, batch.scratch, password, batch.progress))

    def estimate_age(
        self,
        model: AgeModel,
        document: Scan,
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
    ) -> AgeEstimate:
        """As `AgeModel.estimate`."""
        with self._batch(password, report, strict=True) as batch:
            (result,) = estimates(batch, model.stored, [document], pages)
        return result

    def estimate_age_each(
        self,
        model: AgeModel,
        documents: Iterable[Scan],
        *,
        pages: Collection[int] | None = None,
        password: str | None = None,
        report: FilePath | None = None,
        progress: Progress | None = None,
    ) -> Iterator[AgeEstimate]:
        """One result for each, in order. An unreadable one gives the verdict `error`."""
        with self._batch(password, report, progress) as batch:
            yield from estimates(batch, model.stored, folders_listed(documents), pages)
