"""Each job, from uploaded files to what is kept of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

from pydantic import BaseModel

from scanproof.age.labels import read_labels
from scanproof.age.stored import StoredModel
from scanproof.api.archive import Archive
from scanproof.api.batches import Batch, Scan
from scanproof.api.comparing import comparisons, verifications
from scanproof.api.dating import estimates, searches_for_odd_pages
from scanproof.api.deciphering import decipherings
from scanproof.api.duplicates import search
from scanproof.api.inspecting import inspections
from scanproof.archive.store import Store
from scanproof.documents.selection import Selection
from scanproof.documents.source import Source
from scanproof.errors import ScanproofError
from scanproof.report import Checked, skill
from scanproof.report.triage import urgency
from scanproof.results import DocumentResult
from scanproof.verdicts import worst
from scanproof.web.exhibits import Exhibits
from scanproof.web.models import Job
from scanproof.wording import counted

MODEL_FILE = "age.model"


@dataclass(frozen=True)
class Order:
    job: Job
    files: list[Source]
    reference: Source | None = None  # the original, the age model or the table of labels
    selection: Selection = field(default_factory=Selection)
    password: str | None = None
    one_document: bool = False
    with_archive: bool = False
    require_signatures: bool = False
    split: bool = False
    language: str | None = None


@dataclass(frozen=True)
class Product:
    results: Sequence[BaseModel]
    outcome: str
    exhibits: object = None
    errors: Sequence[str] = ()
    notes: Sequence[str] = ()


def produced(order: Order, batch: Batch, archive: Archive, folder: Path) -> Product:
    scans: list[Scan] = [[*order.files]] if order.one_document else [*order.files]
    if order.job is Job.DUPLICATES:
        found, sides = search(
            batch, scans, archive.folder if order.with_archive else None, order.selection.pages
        )
        exhibits = Exhibits(folder).of_duplicates(found, sides)
        return Product(
            found.pairs, counted(len(found.pairs), "pair"), exhibits, found.errors, found.notes
        )
    if order.job is Job.ADD:
        added = list(archive.add_each(order.files, progress=batch.progress))
        counts = ", ".join(
            f"{n} {outcome}" for outcome, n in Counter(a.outcome for a in added).items()
        )
        return Product(
            added,
            counts,
            None,
            [a.error for a in added if a.error],
            [n for a in added for n in a.notes],
        )
    if order.job is Job.DECIPHER:
        texts = list(decipherings(batch, scans, order.language, order.selection.pages))
        errors = [text.error for text in texts if text.error]
        return Product(texts, worst(text.verdict for text in texts), None, errors)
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
    pages, signed = order.selection.pages, order.require_signatures
    match order.job, order.reference:
        case Job.COMPARE, Source() as original:
            return comparisons(batch, original, scans, order.selection, require_signatures=signed)
        case Job.AGE_ESTIMATE, Source(path=model):
            return estimates(batch, StoredModel.load(model), scans, pages)
        case Job.VERIFY, _:
            store, split = Store(archive.folder), order.split
            return verifications(
                batch, store, scans, order.selection, require_signatures=signed, split=split
            )
        case Job.ODD_PAGES, _:
            return searches_for_odd_pages(batch, scans, pages)
    return inspections(batch, scans, pages, None, None, None)


def _fitted(order: Order, batch: Batch, folder: Path) -> Product:
    """The table names uploaded files, and never a path on the server."""
    from scanproof.age.fitting import fitted

    assert order.reference
    uploads, rows = {PureWindowsPath(file.name).name: file.path for file in order.files}, []
    if len(uploads) < len(order.files):
        raise ScanproofError("two of the files have the same name", "Rename one, in the table too.")
    for row in read_labels(order.reference.path):
        if (name := PureWindowsPath(row.name).name) not in uploads:
            raise ScanproofError(f"the table lists {row.name}, which was not sent", "Send it too.")
        rows.append(replace(row, path=uploads[name]))
    model, errors = fitted(rows, batch.workers, batch.scratch, order.password, batch.progress)
    model.save(folder / MODEL_FILE)
    return Product(
        [model.skill], counted(model.skill.pages, "page"), None, errors, skill.account(model.skill)
    )
