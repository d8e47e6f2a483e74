"""Says in a result what its files hold that was not drawn, for the jobs that have no original."""

from collections.abc import Callable, Collection, Sequence

from scanproof.api.batches import Job
from scanproof.documents.extras import Extras, Gap, each_undrawn, unshared
from scanproof.documents.extras_reading import ExtrasReading
from scanproof.documents.selection import Selection
from scanproof.documents.source import Document, Page, pages_of
from scanproof.results import (
    DocumentResult,
    DuplicatePair,
    Duplicates,
    Finding,
    InspectedPage,
    Suspicion,
)
from scanproof.verdicts import Kind, Relation, Verdict, worst
from scanproof.workers import Workers

Sides = tuple[Sequence[Document], Sequence[Document]]


def with_undrawn[R: DocumentResult](
    job: Job[R], workers: Workers, pages: Collection[int] | None
) -> Job[R]:
    """Print that was not drawn becomes `unchecked`. What lies beside the print gets a note."""

    def run(parts: list[Document], done: Callable[[int], None]) -> tuple[R, Document | None]:
        reading = ExtrasReading(workers, Selection(pages).chosen(parts))
        result, original = job(parts, done)
        return _marked(result, reading.result()), original

    return run


def duplicates_with_undrawn(
    result: Duplicates,
    sides: Sequence[Sides],
    given: Sequence[Sequence[Document]],
    workers: Workers,
    pages: Collection[int] | None,
) -> Duplicates:
    """A pair is not fully checked if its files differ in anything that was not drawn."""
    wanted = {_key(parts): _chosen(parts, pages) for parts in given}
    for pair, (_, other) in zip(result.pairs, sides, strict=True):
        # An archived book that shares a page is not read whole. Its first stands for the file.
        shared = {1, *(own.b for own in pair.pages)} if pair.relation is Relation.PARTIAL else pages
        if pair.b_is_archived:
            wanted.setdefault(_key(other), {}).update(_chosen(other, shared))
    readings = {key: ExtrasReading(workers, chosen) for key, chosen in wanted.items()}
    extras = {key: reading.result() for key, reading in readings.items()}
    pairs = [
        _pair_marked(pair, extras[_key(a)], extras[_key(b)])
        for pair, (a, b) in zip(result.pairs, sides, strict=True)
    ]
    notes = [
        f"{parts[0].source.name}: {each.message}"
        for parts in given
        for _, each in each_undrawn(extras[_key(parts)])
        if each.is_print or each.gap is Gap.ATTACHMENT
    ]
    changes = {"pairs": tuple(pairs), "notes": (*result.notes, *dict.fromkeys(notes))}
    return result.model_copy(update=changes)


def _marked[R: DocumentResult](result: R, extras: dict[int, Extras]) -> R:
    pages, notes = {page.number - 1: page for page in result.pages}, list(result.notes)
    verdicts = [result.verdict]
    for index, each in each_undrawn(extras):
        page = pages[index]
        if each.is_print and (each.message, each.box) not in [
            (finding.message, finding.box) for finding in page.findings
        ]:
            made = Suspicion if isinstance(page, InspectedPage) else Finding
            finding = made(kind=Kind.UNCHECKED, score=0, message=each.message, box=each.box)
            verdicts.append(verdict := worst([page.verdict, Verdict.INCONCLUSIVE]))
            findings = (*page.findings, finding)
            pages[index] = page.model_copy(update={"verdict": verdict, "findings": findings})
        elif not each.is_print and each.gap is not Gap.ONLY_SHOWN and each.message not in notes:
            notes.append(each.message)
    changes = {"verdict": worst(verdicts), "pages": tuple(pages.values()), "notes": tuple(notes)}
    return result.model_copy(update=changes)


def _pair_marked(pair: DuplicatePair, a: dict[int, Extras], b: dict[int, Extras]) -> DuplicatePair:
    if pair.relation is Relation.IDENTICAL:
        return pair
    in_b = {own.a - 1: own.b - 1 for own in pair.pages}
    in_a = {second: first for first, second in in_b.items()}
    are_digital = all(own.is_born_digital for own in (*a.values(), *b.values()))
    notes = [
        f"{name}: {each.message}"
        for name, own, other, partners in ((pair.a, a, b, in_b), (pair.b, b, a, in_a))
        for _, each in unshared(own, other, partners)
        if each.is_print or are_digital
    ]
    targets = [{link.target for own in side.values() for link in own.links} for side in (a, b)]
    if are_digital and pair.relation is Relation.RESCAN and targets[0] != targets[1]:
        notes.append(f"Only one of them links to {min(targets[0] ^ targets[1])}.")
    changes = {"checked": pair.checked and not notes, "notes": (*pair.notes, *dict.fromkeys(notes))}
    return pair.model_copy(update=changes)


def _key(parts: Sequence[Document]) -> tuple[str, ...]:
    return tuple(part.sha256 for part in parts)


def _chosen(parts: Sequence[Document], numbers: Collection[int] | None) -> dict[int, Page]:
    """An archived document need not have any of the pages that were asked for."""
    pages = enumerate(pages_of(parts))
    return {index: page for index, page in pages if numbers is None or index + 1 in numbers}
