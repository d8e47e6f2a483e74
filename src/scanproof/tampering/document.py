"""A whole document that has no original."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from scanproof.age import odd_pages
from scanproof.boxes import WHOLE_PAGE
from scanproof.documents.selection import Selection, heading
from scanproof.documents.source import Document
from scanproof.errors import WorkerError
from scanproof.results import Evidence, InspectedPage, Inspection, Suspicion
from scanproof.tampering import tasks
from scanproof.tampering.outcomes import Clue, Engine, Examination
from scanproof.verdicts import Kind, Verdict, worst
from scanproof.workers import Workers

_MOST_THREADS = 4  # for a page that has cores to spare; each takes about 60 MB


@dataclass(frozen=True)
class Settings:
    selection: Selection
    model: Path | None
    masks: Path | None
    with_heat_maps: bool
    scratch: Path
    cores: int  # for each document of the batch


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
    running = {}
    for index, page in chosen.items():
        mask = settings.masks and settings.masks / _mask_name(owners[page.source], page.index)
        options = engine, mask and mask.absolute(), settings.with_heat_maps
        earlier, _ = reading[page.source].result()
        running[index] = mask, workers.submit(tasks.inspect_page, page, earlier, *options)
    pages = []
    for index, (mask, future) in running.items():
        pages.append(_page(index + 1, mask, future))
        on_page_done(index)
    if len(chosen) >= odd_pages.FEWEST_PAGES:
        odd = odd_pages.examined(workers, chosen, on_page_done)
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
        pages=tuple(pages),
    )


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


def _page(number: int, mask: Path | None, running: Future[Examination]) -> InspectedPage:
    try:
        found = running.result()
    except WorkerError as error:
        found, mask = Examination(unchecked=[(WHOLE_PAGE, f"Not checked: {error}")]), None
    findings = [_suspicion(clue) for clue in found.clues]
    findings += [
        Suspicion(kind=Kind.UNCHECKED, score=0, message=reason, box=box)
        for box, reason in ([] if found.is_blank else found.unchecked)
    ]
    verdict = worst([Verdict.NOTHING_FOUND, *(finding.kind.verdict for finding in findings)])
    return InspectedPage(
        number=number,
        verdict=Verdict.BLANK if found.is_blank else verdict,
        score=round(found.score, 4),
        findings=tuple(findings),
        checked=tuple(found.applied),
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
