"""Telling that a document was typeset again, and having it compared by its wording."""

from collections.abc import Callable, Sequence
from functools import partial

from rapidfuzz import fuzz, process

from scanproof import limits
from scanproof.comparison.retypeset import tasks
from scanproof.comparison.retypeset.comparing import Worded, compared
from scanproof.comparison.retypeset.drawings import distinct
from scanproof.comparison.retypeset.text import Answer, Question
from scanproof.documents.source import Page
from scanproof.errors import WorkerError
from scanproof.results import PageResult
from scanproof.verdicts import Kind
from scanproof.workers import Workers

NOT_COMPARED = "compared by its wording. Its fonts, rules and shading were not compared."
_SAMPLED_PAGES = 4
_FEWEST_LINES = 3  # that break anew; pages that were only shuffled have none
_FOUND = 90  # per cent alike
_MISREAD_EVERY = 40  # letters
_QUESTIONS_A_TASK = 20


def is_within_limits(original: Sequence[Page], returned: Sequence[Page]) -> bool:
    fewer, more = sorted((len(original), len(returned)))
    return more <= min(2 * fewer, limits.MAX_PAGES_BY_WORDING)


def has_other_line_breaks(
    workers: Workers, original: Sequence[Page], returned: Sequence[Page]
) -> bool:
    """It is the original's text, and some of its lines begin or end elsewhere."""
    some = returned[:: -(-len(returned) // _SAMPLED_PAGES)]
    sample: list[str] = []
    try:
        reading = [workers.submit(tasks.line_texts, page) for page in original]
        for half in (some[:2], some[2:]):
            sampling = [workers.submit(tasks.sample_lines, page) for page in half]
            lines = [line for future in reading for line in future.result()]
            sample += (line for future in sampling for line in future.result())
            text = "".join(lines)
            found = [own for own in sample if fuzz.partial_ratio(own, text, score_cutoff=_FOUND)]
            broken_anew = sum(not _is_among(line, lines) for line in found)
            if len(found) >= len(sample) / 2 and broken_anew >= _FEWEST_LINES:
                return True
    except WorkerError:  # comparing page by page says which one it is
        pass
    return False


def has_new_clause_numbers(pages: Sequence[PageResult]) -> bool:
    """Page by page, a clause that came or went is a finding for each number after it."""
    changed = [(f.original_text, f.clause) for page in pages for f in page.findings if f.value]
    return sum(bool(old and old.rstrip(".)") == clause) for old, clause in changed) >= _FEWEST_LINES


def change_count(pages: Sequence[PageResult]) -> int:
    """Of the original's print."""
    return sum(f.kind in (Kind.REPLACED, Kind.REMOVED) for page in pages for f in page.findings)


def by_wording(
    workers: Workers,
    original: Sequence[Page],
    returned: dict[int, Page],
    on_page_done: Callable[[int], None],
) -> Worded | None:
    """None if it is not mostly the original's text. Its pixels then have the say."""
    try:
        reading = [workers.submit(tasks.original_text, page) for page in original]
        before = [future.result() for future in reading]
        drawings = distinct(before)
        reading = [
            workers.submit(tasks.returned_text, page, number, drawings)
            for number, page in enumerate(returned.values())
        ]
        now = {}
        for index, future in zip(returned, reading, strict=True):
            now[index + 1] = future.result()
            on_page_done(index)
        read_again = partial(_read_again, workers)
        return compared(original[0].source.name, before, now, read_again)
    except WorkerError:
        return None


def _read_again(workers: Workers, questions: list[Question]) -> list[Answer]:
    starts = range(0, len(questions), _QUESTIONS_A_TASK)
    running = [workers.submit(tasks.answers, questions[n : n + _QUESTIONS_A_TASK]) for n in starts]
    return [answer for future in running for answer in future.result()]


def _is_among(line: str, lines: list[str]) -> bool:
    alike = process.extract(line, lines, scorer=fuzz.ratio, score_cutoff=_FOUND)
    return any(abs(len(other) - len(line)) <= len(line) // _MISREAD_EVERY for other, *_ in alike)
