"""Each job, from uploaded files to what is kept of it."""

import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any, Self

from pydantic import BaseModel

from scanproof.age.labels import read_labels
from scanproof.age.stored import StoredModel
from scanproof.api.archive import Archive
from scanproof.api.batches import Batch, Scan
from scanproof.api.comparing import comparisons, verifications
from scanproof.api.dating import estimates, fitted_model, searches_for_odd_pages
from scanproof.api.deciphering import decipherings
from scanproof.api.duplicates import search
from scanproof.api.inspecting import inspections
from scanproof.archive.store import Store
from scanproof.documents.source import Source
from scanproof.errors import ScanproofError
from scanproof.report import Checked, skill
from scanproof.report.triage import urgency
from scanproof.results import Addition, DocumentResult
from scanproof.verdicts import worst
from scanproof.web.exhibits import Exhibits
from scanproof.web.models import Job
from scanproof.wording import counted

MODEL_FILE = "age.model"


@dataclass(frozen=True)
class Order:
    job: Job
    scans: Sequence[Source | list[Source]]  # a list holds the pages of one document
    reference: Source | None = None  # the original, the age model or the table of labels
    options: Any = field(default_factory=dict, repr=False)  # the job's own, from `api/options.py`

    @property
    def files(self) -> list[Source]:
        return [file for own in self.scans for file in (own if isinstance(own, list) else [own])]

    @property
    def all_files(self) -> list[Source]:
        return [*self.files, *filter(None, [self.reference])]

    @property
    def passwords(self) -> list[str]:
        return [*dict.fromkeys(own.password for own in self.all_files if own.password)]

    def copied_to(self, folder: Path) -> Self:
        """Each file under a number. Those that share a name are told apart."""
        copies, seen = {}, Counter[str]()
        for number, file in enumerate(self.all_files):
            seen[file.name] += self.job is not Job.AGE_FIT  # whose table names its files
            name = file.name + f" ({seen[file.name]})" * (seen[file.name] > 1)
            path = shutil.copyfile(file.path, folder / str(number))
            copies[file] = replace(file, name=name, path=path)
        scans = [
            [copies[file] for file in own] if isinstance(own, list) else copies[own]
            for own in self.scans
        ]
        return replace(self, scans=scans, reference=self.reference and copies[self.reference])


@dataclass(frozen=True)
class Product:
    results: Sequence[BaseModel]
    outcome: str
    exhibits: object = None
    errors: Sequence[str] = ()
    notes: Sequence[str] = ()
    was_cancelled: bool = False


def produced(order: Order, batch: Batch, archive: Archive, folder: Path) -> Product:
    scans: list[Scan] = [[*own] if isinstance(own, list) else own for own in order.scans]
    if order.job is Job.DUPLICATES:
        folder_searched = archive.folder if order.options.get("archive") else None
        found, sides = search(batch, scans, order.options | {"archive": folder_searched})
        exhibits = Exhibits(folder).of_duplicates(found, sides)
        return Product(
            found.pairs, counted(len(found.pairs), "pair"), exhibits, found.errors, found.notes
        )
    if order.job is Job.ADD:
        return _added(order, batch, archive)
    if order.job is Job.AGE_FIT:
        return _fitted(order, batch, folder)
    kept: list[Checked] = []
    verdict = worst(r.verdict for r in _results(order, replace(batch, kept=kept), scans, archive))
    kept.sort(key=lambda each: urgency(each.result))
    results, plain = (
        [each.result for each in kept],
        [Exhibits(folder).of_checked(each) for each in kept],
    )
    return Product(
        results, verdict, plain, list(dict.fromkeys(r.error for r in results if r.error))
    )


def _results(
    order: Order, batch: Batch, scans: list[Scan], archive: Archive
) -> Iterable[DocumentResult]:
    match order.job, order.reference:
        case Job.COMPARE, Source() as original:
            return comparisons(original, batch, scans, order.options)
        case Job.AGE_ESTIMATE, Source(path=model):
            return estimates(StoredModel.load(model), batch, scans, order.options)
        case Job.VERIFY, _:
            return verifications(Store(archive.folder), batch, scans, order.options)
        case Job.DECIPHER, _:
            return decipherings(batch, scans, order.options)
        case Job.ODD_PAGES, _:
            return searches_for_odd_pages(batch, scans, order.options)
    return inspections(batch, scans, order.options)


def _added(order: Order, batch: Batch, archive: Archive) -> Product:
    """One that is cancelled still says what got in."""
    added: list[Addition] = []
    was_cancelled = False
    try:
        added.extend(archive.add_each(order.files, progress=batch.progress))
    except CancelledError:
        was_cancelled = True
    counts = Counter(own.outcome for own in added)
    outcome = ", ".join(f"{count} {outcome}" for outcome, count in counts.items()) or "0 added"
    errors, notes = [own.error for own in added if own.error], [n for a in added for n in a.notes]
    return Product(added, outcome, None, errors, notes, was_cancelled)


def _fitted(order: Order, batch: Batch, folder: Path) -> Product:
    """The table names uploaded files, and never a path on the server."""
    assert order.reference
    uploads, rows = {PureWindowsPath(file.name).name: file.path for file in order.files}, []
    if len(uploads) < len(order.files):
        raise ScanproofError("two of the files have the same name", "Rename one, in the table too.")
    for row in read_labels(order.reference.path):
        if (name := PureWindowsPath(row.name).name) not in uploads:
            raise ScanproofError(f"the table lists {row.name}, which was not sent", "Send it too.")
        rows.append(replace(row, path=uploads[name]))
    model, errors = fitted_model(batch, rows)
    model.save(folder / MODEL_FILE)
    return Product(
        [model.skill], counted(model.skill.pages, "page"), None, errors, skill.account(model.skill)
    )
