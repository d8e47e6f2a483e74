"""A scan against the archive: it is `changed` only if it differs from every candidate."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from scanproof.advice import Advice
from scanproof.archive import database, stacks, tables, tasks
from scanproof.archive.entries import Candidate, Search
from scanproof.archive.store import Store
from scanproof.boxes import area, grown, overlap
from scanproof.comparison.document import compare_documents
from scanproof.comparison.pairing import Hints
from scanproof.documents.selection import Selection, heading
from scanproof.documents.source import Document
from scanproof.errors import ArchiveError, PasswordError, WorkerError
from scanproof.results import Archived, Comparison, Finding, PageResult, Verification, Version
from scanproof.verdicts import Verdict
from scanproof.wording import page_list
from scanproof.workers import Workers, in_turn

_MOST_COMPARED = 4
_NEAR = 0.5  # of the best document's score; pages from one template have this much
_MOST_VERSIONS = 10
_ONE_AREA = 0.01  # of the page, around each finding: about a line
_BEST_FIRST = (Verdict.MATCH, Verdict.MARKED, Verdict.INCONCLUSIVE, Verdict.CHANGED)

Found = dict[int, list[Candidate]]  # by scanned page


@dataclass(frozen=True)
class _Trial:
    record: Archived
    original: Document
    result: Comparison

    @property
    def is_related(self) -> bool:
        return any(page.mesh is not None for page in self.result.pages)

    def distance(self, rival: _Trial) -> tuple[float, ...]:
        """What differs from both originals, such as a pen stroke, says nothing about either."""
        rivals = {
            page.number: page.findings for page in rival.result.pages if page.mesh is not None
        }
        changes = [
            finding.box
            for page in self.result.pages
            for finding in page.findings
            if finding.kind.verdict is Verdict.CHANGED
        ]
        return (
            sum(p.mesh is None and p.verdict is not Verdict.BLANK for p in self.result.pages),
            bool(changes),
            sum(_own_changes(p.findings, rivals.get(p.number, ())) for p in self.result.pages),
            sum(map(area, changes)),
            len(self.result.missing_pages),
            _BEST_FIRST.index(self.result.verdict),
            self.record.withdrawn is not None,
        )


def _own_changes(findings: Sequence[Finding], rivals: Sequence[Finding]) -> int:
    """Changed areas in which the rival has no finding. Two trials cut one area up differently."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    own = [finding for finding in findings if finding.kind.verdict is Verdict.CHANGED]
    if not own:
        return 0
    boxes = [grown(finding.box, _ONE_AREA) for finding in (*own, *rivals)]
    touching = [[overlap(a, b) for b in boxes] for a in boxes]
    areas = connected_components(csr_array(touching), directed=False)[1].tolist()
    return len({*areas[: len(own)]} - {*areas[len(own) :]})


def verify_stack(
    store: Store,
    workers: Workers,
    parts: Sequence[Document],
    selection: Selection,
    on_page_done: Callable[[int], None],
    search: Search,
) -> list[tuple[Verification, Document | None]]:
    """A result for each document in it."""

    def verified(indices: list[int]) -> tuple[Verification, Document | None]:
        own = Selection([index + 1 for index in indices], selection.ignored, True)
        looked_up = {n: found[n] for n in indices if n in found}
        result, original = _verified(store, workers, parts, own, on_page_done, looked_up, [])
        notes = (f"This is {page_list(n + 1 for n in indices)} of the stack.", *result.notes)
        changes = {"notes": notes, "stack_pages": tuple(index + 1 for index in indices)}
        return result.model_copy(update=changes | left_out), original

    found, _ = _looked_up(store, workers, parts, selection, search)
    chosen = selection.chosen(parts)
    left_out = {name: heading(parts, chosen)[name] for name in ("partial", "skipped_pages")}
    left_out["partial"] |= bool(selection.ignored)
    asking = {
        n: workers.submit(tasks.is_blank, page) for n, page in chosen.items() if not found.get(n)
    }
    blank = {n for n, answer in asking.items() if not answer.exception() and answer.result()}
    documents = stacks.documents_in({n: found.get(n, []) for n in chosen}, blank)
    return [running.result() for _, running in in_turn(verified, documents, workers.jobs + 1)]


def verify_document(
    store: Store,
    workers: Workers,
    parts: Sequence[Document],
    selection: Selection,
    on_page_done: Callable[[int], None],
    search: Search,
) -> tuple[Verification, Document | None]:
    """The result, and the original that it names."""
    found, failures = _looked_up(store, workers, parts, selection, search)
    result, original = _verified(store, workers, parts, selection, on_page_done, found, failures)
    known = {index: own for index, own in found.items() if own}
    if result.verdict is Verdict.CHANGED and (count := len(stacks.documents_in(known, ()))) > 1:
        note = f"This looks like a stack of {count} documents. {Advice.SPLIT}"
        result = result.model_copy(update={"notes": (note, *result.notes)})
    return result, original


def _verified(
    store: Store,
    workers: Workers,
    parts: Sequence[Document],
    selection: Selection,
    on_page_done: Callable[[int], None],
    found: Found,
    failures: list[WorkerError],
) -> tuple[Verification, Document | None]:
    ranked = _ranked(store, found, parts)
    trials: list[_Trial] = []
    locked: list[str] = []
    for record, score in ranked[:_MOST_COMPARED]:
        if any(trial.is_related for trial in trials) and score < _NEAR * ranked[0][1]:
            break
        if fault := store.originals.fault(record):
            raise ArchiveError(fault, "Add the file again, then run `scanproof archive check`.")
        original = store.originals.document(record, parts[0].source.password)
        regions = [region for region in selection.ignored if (region.page or 1) <= record.pages]
        own, hints = replace(selection, ignored=regions), _hints(store, record, found)
        try:
            result = compare_documents(workers, original, parts, own, on_page_done, hints)
        except PasswordError:
            locked.append(record.file)
            continue
        trials.append(_Trial(record, original, result))
        if result.verdict in (Verdict.MATCH, Verdict.MARKED) and not record.withdrawn:
            break
    related = [trial for trial in trials if trial.is_related]
    closest = reduce(_closer, related) if related else None
    caveats = []
    if not closest or closest.result.verdict is Verdict.CHANGED:
        if locked:
            cause = (
                f"{parts[0].source.name} may show the archived {locked[0]}, which needs a password"
            )
            raise PasswordError(cause)
        if failures and not closest:
            raise failures[0]
        caveats = _not_searched(store)
    verified = (
        _known(closest, trials, ranked, found)
        if closest
        else _unknown(parts, list(found or selection.chosen(parts)))
    )
    verified = verified.model_copy(update={"notes": (*verified.notes, *caveats)})
    return verified, closest.original if closest else None


def _closer(a: _Trial, b: _Trial) -> _Trial:
    return b if b.distance(a) < a.distance(b) else a


def _not_searched(store: Store) -> list[str]:
    with database.reading(store.folder) as connection:
        count = tables.unindexed(connection)
    note = (
        f"{count} of the archive's originals are not in its index. Run `scanproof archive check`."
    )
    return [note] if count else []


def _looked_up(
    store: Store, workers: Workers, parts: Sequence[Document], selection: Selection, search: Search
) -> tuple[Found, list[WorkerError]]:
    searches = {
        index: workers.submit(tasks.candidates, store.folder.absolute(), page, search)
        for index, page in selection.chosen(parts).items()
    }
    found, failures = {}, []
    for index, running in searches.items():
        try:
            found[index] = running.result()
        except WorkerError as error:  # the other pages may still find the original
            failures.append(error)
    return found, failures


def _ranked(store: Store, found: Found, parts: Sequence[Document]) -> list[tuple[Archived, float]]:
    """Documents by what all the scan's pages say for them, so one telling page settles it."""
    scores: dict[str, float] = defaultdict(float)
    for candidates in found.values():
        for sha256, strength in {c.sha256: c.strength for c in reversed(candidates)}.items():
            scores[sha256] += strength
    # The file itself may be in the archive, and then no twin may come before it.
    scores[parts[0].sha256] = max([len(found), *scores.values()]) + 1e-3
    page_count = sum(part.page_count for part in parts)
    with database.reading(store.folder) as connection:
        records = tables.records(connection, scores)
    records.sort(key=lambda r: (-scores[r.sha256], abs(r.pages - page_count), bool(r.withdrawn)))
    return [(record, scores[record.sha256]) for record in records]


def _hints(store: Store, record: Archived, found: Found) -> Hints:
    with database.reading(store.folder) as connection:
        blankness = tables.blankness(connection, record.sha256)
    strengths = {
        scan: {c.index: c.strength for c in candidates if c.sha256 == record.sha256}
        for scan, candidates in found.items()
    }
    return Hints(strengths, {index for index, is_blank in enumerate(blankness) if is_blank})


def _known(
    closest: _Trial, trials: list[_Trial], ranked: list[tuple[Archived, float]], found: Found
) -> Verification:
    record, result = closest.record, closest.result
    tried = {trial.record.sha256: trial for trial in trials}
    bar = _NEAR * next(score for other, score in ranked if other == record)
    versions = [
        Version(
            file=other.file,
            sha256=other.sha256,
            withdrawn=other.withdrawn,
            verdict=trial.result.verdict if trial else None,
        )
        for other, score in ranked
        if other != record
        and score >= bar
        and not ((trial := tried.get(other.sha256)) and not trial.is_related)
    ]
    is_superseded = record.withdrawn and result.verdict is not Verdict.CHANGED
    return Verification(
        **{
            **dict(result),
            "verdict": Verdict.SUPERSEDED if is_superseded else result.verdict,
            "notes": (*result.notes, *_strangers(result, ranked, found)),
        },
        withdrawn=record.withdrawn,
        versions=tuple(versions[:_MOST_VERSIONS]),
        version_count=len(versions),
    )


def _strangers(result: Comparison, ranked: list[tuple[Archived, float]], found: Found) -> list[str]:
    """Extra pages that may belong to another original, as when two letters were fed together."""
    names = {record.sha256: record.file for record, _ in ranked}
    return [
        f"Page {page.number} resembles page {best.index + 1} of {names[best.sha256]}; "
        "it was not compared with that."
        for page in result.pages
        if page.verdict is Verdict.CHANGED and not page.original
        for best in found.get(page.number - 1, [])[:1]
        if best.strength > _NEAR and best.sha256 in names
    ]


def _unknown(parts: Sequence[Document], looked_up: list[int]) -> Verification:
    pages = tuple(PageResult(number=index + 1, verdict=Verdict.UNKNOWN) for index in looked_up)
    return Verification(**heading(parts, set(looked_up)), verdict=Verdict.UNKNOWN, pages=pages)
