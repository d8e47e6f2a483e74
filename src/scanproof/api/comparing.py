"""A batch of scans against one original, or against an archive."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from scanproof.advice import Advice
from scanproof.api.batches import Batch, Scan
from scanproof.api.digital_signatures import with_digital_signatures
from scanproof.api.options import CompareOptions, VerifyOptions
from scanproof.archive import database
from scanproof.archive.entries import Search
from scanproof.archive.store import Store
from scanproof.archive.verification import verify_document, verify_stack
from scanproof.comparison.document import compare_documents
from scanproof.comparison.signing.outcome import with_signatures_required
from scanproof.documents import tasks
from scanproof.documents.selection import Selection
from scanproof.documents.source import Document, Input
from scanproof.errors import blaming
from scanproof.report import Checked
from scanproof.results import Comparison, Verification
from scanproof.verdicts import Verdict
from scanproof.wording import page_list

_Found = tuple[Comparison, Document | None]  # with its original


def comparisons(
    original: Input, batch: Batch, scans: Iterable[Scan], options: CompareOptions
) -> Iterator[Comparison]:
    def job(parts: list[Document], done: Callable[[int], None]) -> list[Checked]:
        def compared(own: Sequence[Document]) -> _Found:
            return compare_documents(batch.workers, opened, own, selection, done), opened

        with blaming(source.name):
            opened = opening.result()
        return [_finished(batch, *_whole_or_cut_up(batch, compared, parts), options)]

    source, selection = batch.one_file(original), _selection(options)
    opening = batch.workers.submit(tasks.open_document, source, batch.scratch)
    checked = batch.checked(scans, job, Comparison, [source])
    return batch.reported(_with_notes_on_pictures(checked), Comparison)


def verifications(
    store: Store, batch: Batch, scans: Iterable[Scan], options: VerifyOptions
) -> Iterator[Verification]:
    def job(parts: list[Document], done: Callable[[int], None]) -> list[Checked]:
        if split:
            found = verify_stack(store, batch.workers, parts, selection, done, search)
            return [_finished(batch, own, parts, options) for own in found]
        verified = partial(
            verify_document,
            store,
            batch.workers,
            selection=selection,
            on_page_done=done,
            search=search,
        )
        return [_finished(batch, *_whole_or_cut_up(batch, verified, parts), options)]

    selection, split = _selection(options), options.get("split", False)
    search = Search.BY_LAYOUT if options.get("by_layout") else Search.WHOLE
    store.check_outside(batch.report)
    with database.reading(store.folder):
        checked = batch.checked(scans, job, Verification, is_split=split)
        yield from batch.reported(_with_notes_on_pictures(checked), Verification)


def _selection(options: CompareOptions) -> Selection:
    return Selection(options.get("pages"), options.get("ignore", ()))


def _finished(
    batch: Batch, found: _Found, parts: Sequence[Document], options: CompareOptions
) -> Checked:
    result = with_digital_signatures(found[0], parts, batch.workers, batch.trusted)
    result = with_signatures_required(result) if options.get("require_signatures") else result
    return Checked(result, parts, found[1])


def _whole_or_cut_up(
    batch: Batch, check: Callable[[Sequence[Document]], _Found], parts: Sequence[Document]
) -> tuple[_Found, Sequence[Document]]:
    """Where pages are missing, some sheets may hold several."""
    whole, _ = found = check(parts)
    if not whole.missing_pages or whole.skipped_pages:
        return found, parts
    unsettled, cut, first = {p.number for p in whole.pages if p.verdict is Verdict.CHANGED}, [], 1
    for part in parts:
        indices = [index for index in range(part.page_count) if first + index in unsettled]
        cutting = indices and batch.workers.submit(tasks.cut_up, part, indices, batch.scratch)
        cut.append((cutting and not cutting.exception() and cutting.result()) or part)
        first += part.page_count
    if cut == list(parts):
        return found, parts
    result, original = check(cut)
    if not result.original or len(result.missing_pages) >= len(whole.missing_pages):
        return found, parts
    notes = (*result.notes, "Its sheets hold several pages each, and were cut up to be counted.")
    return (result.model_copy(update={"notes": notes}), original), cut


def _with_notes_on_pictures(checked: Iterable[Checked]) -> Iterator[Checked]:
    """Files in a row that each show another page of one original are most likely one document."""

    def original_of(each: Checked) -> Document | None:
        is_one_page = isinstance(each.result, Comparison) and len(each.result.pages) == 1
        is_a_part = is_one_page and each.result.pages[0].original and each.result.missing_pages  # type: ignore[attr-defined]
        return each.original if is_a_part and sum(p.page_count for p in each.parts) == 1 else None

    for original, run in groupby(checked, original_of):
        if not original:
            yield from run
            continue
        files = list(run)
        shown = sorted({p.original.page for f in files for p in f.result.pages if p.original})
        note = (
            f"{len(files)} files in a row show {page_list(shown)} of this original. "
            f"{Advice.ONE_DOCUMENT}"
        )
        for each in files:
            notes = (*each.result.notes, *[note] * (len(shown) > 1))
            yield replace(each, result=each.result.model_copy(update={"notes": notes}))
