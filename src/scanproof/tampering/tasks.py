"""The work that is sent to the pool. Each task imports what it needs as it runs."""

from collections.abc import Mapping
from pathlib import Path

from scanproof.boxes import Fractions
from scanproof.documents.formats import Format, format_of
from scanproof.documents.source import Page, Source
from scanproof.errors import ScanproofError
from scanproof.tampering.outcomes import Engine, Examination, Revisions
from scanproof.workers import stays_local


def check_model(model: Path) -> None:
    import numpy as np

    from scanproof.tampering import heat
    from scanproof.tampering.traces import Traces

    try:
        heat.logits(Traces.of(np.eye(64, dtype=np.uint8) * 255, None), Engine(model))
    except Exception as error:  # ONNX Runtime's errors have no common base
        cause = f"{model} {'is not a forgery network' if model.is_file() else 'does not exist'}"
        raise ScanproofError(
            cause, "Give the .onnx file from `scanproof train forgery`."
        ) from error


def background(source: Source, scratch: Path) -> tuple[Revisions, list[str]]:
    """A PDF's earlier revisions, and what its metadata says."""
    if format_of(source.path) is not Format.PDF:
        return Revisions(), []
    from scanproof.documents import pdf
    from scanproof.tampering.structure.revisions import earlier_revisions

    revisions = earlier_revisions(source, scratch)
    with pdf.opened(source) as document:
        said = document.get_metadata_dict(skip_empty=True)
    names = ("Creator", "Producer", "CreationDate", "ModDate")
    facts = "; ".join(f"{name} {said[name][:200]}" for name in names if name in said)
    notes = [f"Its metadata, which anyone can change and which decides nothing: {facts}."]
    return revisions, notes if facts else []


def inspect_page(
    page: Page,
    earlier: Revisions,
    engine: Engine,
    mask: Path | None,
    with_heat_map: bool,
    from_the_batch: Examination | None,
    with_impression: bool,
) -> Examination:
    from scanproof.tampering.page import inspect_page

    return inspect_page(page, earlier, engine, mask, with_heat_map, from_the_batch, with_impression)


def across_pages(
    pages: Mapping[int, Page], kept: Mapping[int, Mapping[int, object]]
) -> dict[int, Examination]:
    from scanproof.tampering.page import across_pages

    return across_pages(pages, kept)


@stays_local
def add_to_mask(mask: Path, boxes: list[Fractions]) -> None:
    from scanproof.tampering.masks import add_to_mask

    add_to_mask(mask, boxes)


def glance(source: Source) -> list[object]:
    """By each detector."""
    from scanproof.tampering.detectors import DETECTORS

    return [detector.glance(source) for detector in DETECTORS]


def across_documents(glances: Mapping[int, list[object]]) -> dict[int, Examination]:
    from scanproof.tampering.detectors import DETECTORS

    found: dict[int, Examination] = {}
    for at, detector in enumerate(DETECTORS):
        kept = {number: own[at] for number, own in glances.items() if own[at] is not None}
        for number, own in detector.on_batch(kept).items():
            found.setdefault(number, Examination()).add(own)
    return found
