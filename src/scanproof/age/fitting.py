"""From a table of labelled files to a model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scanproof import limits
from scanproof.age import tasks
from scanproof.age.labels import Row
from scanproof.age.methods import Pages, References
from scanproof.age.specimens import Specimen
from scanproof.age.stored import FORMAT, Reference, StoredModel
from scanproof.age.validation import validated
from scanproof.documents.source import Source
from scanproof.documents.tasks import open_document
from scanproof.errors import LimitError, ScanproofError, UnreadableError, blaming
from scanproof.workers import Progress, Workers, in_turn

_PAGES_A_FILE = 10  # spread over it; more would teach nothing new about one source


def fitted(
    rows: Sequence[Row], workers: Workers, scratch: Path, password: str | None, progress: Progress
) -> tuple[StoredModel, list[str]]:
    """Also gives an error for each file that could not be read."""

    def read(row: Row) -> tuple[str, dict[int, Specimen]]:
        document = workers.submit(
            open_document, Source(row.name, row.path, password), scratch
        ).result()
        chosen = document.pages[:: -(-document.page_count // _PAGES_A_FILE)]
        found = {p.index + 1: workers.submit(tasks.specimen, p, FORMAT) for p in chosen}
        return document.sha256, {n: own for n, future in found.items() if (own := future.result())}

    if len(rows) > limits.MAX_REFERENCE_FILES:
        raise LimitError(
            f"the table lists more than {limits.MAX_REFERENCE_FILES} files", "Take a sample."
        )
    seen: dict[str, Row] = {}
    entries, errors, notes = [], [], []
    for done, (row, reading) in enumerate(in_turn(read, rows, workers.jobs + 1), 1):
        try:
            with blaming(row.name):
                sha256, specimens = reading.result()
        except UnreadableError as error:
            errors.append(str(error))
            continue
        if (first := seen.setdefault(sha256, row)).value != row.value:
            cause = f"{first.name} ({first.value}) and {row.name} ({row.value}) are the same file"
            raise ScanproofError(cause, "Keep one of the rows.")
        if first is row:  # a copy would be its own best neighbour
            entries += [(row, row.source or sha256, *entry) for entry in specimens.items()]
            notes += [f"{row.name} has too little text, and was left out."] * (not specimens)
        progress("Reading", done, len(rows))
    return _model(entries, errors, notes), errors


def _model(
    entries: list[tuple[Row, str, int, Specimen]], errors: list[str], notes: list[str]
) -> StoredModel:
    values, sources = [row.value for row, *_ in entries], [source for _, source, *_ in entries]
    if min(len(set(values)), len(set(sources))) < 2:
        remedy = next(iter(errors + notes), "List more files.")
        raise ScanproofError(
            "a model needs readable pages from two sources, with different years or labels", remedy
        )
    specimens = [own for *_, own in entries]
    pages = Pages(np.array([own.traits for own in specimens]), [own.blocks for own in specimens])
    skill, farthest = validated(
        References(pages, values), sources, np.array([own.capture for own in specimens])
    )
    references = [
        Reference(
            file=row.name,
            page=number,
            value=row.value,
            traits=[None if np.isnan(trait) else round(trait, 5) for trait in own.traits.tolist()],
            blocks=np.rint(1000 * own.blocks).astype(int).tolist()
            if skill.method == "texture"
            else [],
        )
        for row, _, number, own in entries
    ]
    notes = [*skill.notes, *notes, *(f"Left out: {error}" for error in errors)]
    return StoredModel(
        skill=skill.model_copy(update={"notes": tuple(notes)}),
        farthest=farthest,
        references=references,
    )
