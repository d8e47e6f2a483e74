"""A whole document that has no original."""

import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from scanproof.age import odd_pages
from scanproof.boxes import WHOLE_PAGE
from scanproof.documents.selection import Selection, heading
from scanproof.documents.source import Document, Page, Source
from scanproof.errors import WorkerError
from scanproof.results import Evidence, InspectedPage, Inspection, Suspicion
from scanproof.tampering import tasks
from scanproof.tampering.outcomes import Clue, Engine, Examination
from scanproof.verdicts import Kind, Verdict, worst
from scanproof.workers import Workers

_MOST_THREADS = 4  # for a page that has cores to spare; each takes about 60 MB
_FEWEST_IN_A_BATCH = 4


@dataclass(frozen=True)
class Settings:
    selection: Selection
    model: Path | None
    masks: Path | None
    with_heat_maps: bool
    scratch: Path
    cores: int  # for each document of the batch
    from_the_batch: Mapping[Path, Examination]  # by the path of a document's first file


def batch_findings(
    workers: Workers, documents: Sequence[Sequence[Source]]
) -> dict[Path, Examination]:
    """What shows only beside the other documents. A file that fails here gets its error later."""
    if len(documents) < _FEWEST_IN_A_BATCH:
        return {}
    glancing = [workers.submit(tasks.glance, parts[0]) for parts in documents]
    glances = {n: own.result() for n, own in enumerate(glancing) if not own.exception()}
    found = workers.submit(tasks.across_documents, glances).result()
    return {documents[number][0].path: own for number, own in found.items()}


def inspect_document(
    workers: Workers,
    parts: Sequence[Document],
    settings: Settings,
    on_page_done: Callable[[int], None],
) -> Inspection:
    chosen = settings.selection.chosen(parts)
    reading = {
        p.source: workers.submit(tasks.background, p.source, settings.scratch) for p in parts
    }
    owners = {part.source: part for part in parts}
    engine = Engine(settings.model, min(max(settings.cores // len(chosen), 1), _MOST_THREADS))
    seeks_odd_pages = len(chosen) >= odd_pages.FEWEST_PAGES
    running: dict[int, tuple[Path | None, Future[Examination]]] = {}
    for index, page in chosen.items():
        mask = settings.masks and settings.masks / _mask_name(owners[page.source], page.index)
        options = engine, mask and mask.absolute(), settings.with_heat_maps
        earlier, _ = reading[page.source].result()
        start = None if running else settings.from_the_batch.get(parts[0].source.path)
        task = workers.submit(tasks.inspect_page, page, earlier, *options, start, seeks_odd_pages)
        running[index] = mask, task
    found, masks = {}, {}
    for index, (mask, future) in running.items():
        try:
            found[index], masks[index] = future.result(), mask
        except WorkerError as error:
            found[index] = Examination(unchecked=[(WHOLE_PAGE, f"Not checked: {error}")])
        on_page_done(index)
    for index, more in _across_pages(workers, chosen, found).items():
        found[index].add(more)
        if (mask := masks[index]) and more.clues:
            workers.submit(
                tasks.add_to_mask, mask.absolute(), [own.box for own in more.clues]
            ).result()
    pages = [_page(index + 1, masks.get(index), own) for index, own in found.items()]
    if seeks_odd_pages:
        measured = {index: own.impression for index, own in found.items() if own.impression}
        odd = odd_pages.examined(workers, chosen, on_page_done, measured)
        pages = [_with_oddness(page, odd[page.number - 1]) for page in pages]
    notes = [note for part in parts for note in reading[part.source].result()[1]]
    if settings.model:
        notes.append(
            f"The network was {settings.model}; scores are calibrated for the shipped one."
        )
    verdicts = {page.verdict for page in pages} - {Verdict.BLANK}
    if not verdicts:
        notes.append("There was no print to inspect.")
    return Inspection(
        **heading(parts, chosen, notes),
        verdict=worst(verdicts or [Verdict.INCONCLUSIVE]),
        score=max(page.score for page in pages),
        model=str(settings.model) if settings.model else None,
        weights=tuple(sorted(set[str]().union(*(own.weights for own in found.values())))),
        pages=tuple(pages),
    )


def _across_pages(
    workers: Workers, pages: Mapping[int, Page], found: Mapping[int, Examination]
) -> dict[int, Examination]:
    kept = {index: own.kept for index, own in found.items() if own.kept}
    try:
        return workers.submit(tasks.across_pages, pages, kept).result() if kept else {}
    except WorkerError as error:
        reason = f"It was not checked against the other pages: {error}"
        return {index: Examination(unchecked=[(WHOLE_PAGE, reason)]) for index in kept}


def _with_oddness(page: InspectedPage, odd: InspectedPage) -> InspectedPage:
    if odd.distance is None or page.verdict is Verdict.BLANK:
        return page
    return page.model_copy(
        update={
            "verdict": worst([page.verdict, odd.verdict]),
            "score": max(page.score, odd.score * bool(odd.findings)),
            "distance": odd.distance,
            **{
                name: getattr(page, name) + getattr(odd, name)
                for name in ("findings", "checked", "notes")
            },
        }
    )


def _mask_name(document: Document, index: int) -> str:
    """With a part of the hash, since files in different folders may share a name."""
    stem = re.sub(r"[^\w-]+", "_", Path(document.source.name).stem)[:50]
    return f"{stem}-{document.sha256[:8]}-{index + 1}.png"


def _page(number: int, mask: Path | None, found: Examination) -> InspectedPage:
    findings = [_suspicion(clue) for clue in found.clues]
    findings += [
        Suspicion(kind=Kind.UNCHECKED, score=0, message=reason, box=box)
        for box, reason in ([] if found.is_blank else found.unchecked)
    ]
    verdict = worst([Verdict.NOTHING_FOUND, *(finding.kind.verdict for finding in findings)])
    return InspectedPage(
        number=number,
        verdict=Verdict.BLANK if found.is_blank else verdict,
        score=round(max([found.score, *(clue.score for clue in found.clues)]), 4),
        findings=tuple(findings),
        checked=tuple(
            kind for kind in dict.fromkeys(found.applied) if kind not in found.not_applied
        ),
        not_checked=tuple(Evidence(kind=k, message=why) for k, why in found.not_applied.items()),
        mask=str(mask) if mask else None,
        notes=tuple(dict.fromkeys(found.notes)),
        heat_map=found.heat_map,
    )


def _suspicion(clue: Clue) -> Suspicion:
    evidence = tuple(Evidence(kind=kind, message=why) for kind, why in clue.reasons.items())
    return Suspicion(
        kind=evidence[0].kind,
        score=round(clue.score, 4),
        message=evidence[0].message,
        box=clue.box,
        source_box=clue.source_box,
        original_text=clue.original_text,
        value=clue.value,
        evidence=evidence,
        earlier=clue.earlier,
    )
