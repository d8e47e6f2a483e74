"""Telling that a document was typeset again, and having it compared by its wording."""

from collections.abc import Callable, Sequence

from rapidfuzz import fuzz

from scanproof import limits
from scanproof.comparison.retypeset import findings, tasks
from scanproof.comparison.retypeset.misreadings import Questions
from scanproof.comparison.retypeset.text import TextLine
from scanproof.documents.source import Document, Page
from scanproof.errors import WorkerError
from scanproof.results import PageResult
from scanproof.workers import Workers

NOTE = (
    "The document was typeset again, and so was compared by its wording. Its fonts, rules and "
    "shading were not compared."
)
_SAMPLED_PAGES, _FEWEST_LINES = 4, 3
_FOUND = 90  # per cent alike
_KEPT = 0.75  # of the lines; edits alone break fewer anew
_END_LETTERS = 6


def by_wording(
    workers: Workers,
    original: Document,
    returned: Sequence[Page],
    on_page_done: Callable[[int], None],
) -> list[PageResult] | None:
    """None if it was not typeset again, or not from this text. Its pixels then have the say."""

    def read_again(questions: Questions) -> dict[TextLine, list[float]]:
        by_page: dict[int, Questions] = {}
        for line, expected in questions.items():
            by_page.setdefault(line.page, {})[line] = expected
        running = [workers.submit(tasks.read_again, returned[n], own) for n, own in by_page.items()]
        return {line: odds for future in running for line, odds in future.result().items()}

    fewer, more = sorted((original.page_count, len(returned)))
    if more > min(2 * fewer, limits.MAX_PAGES_BY_WORDING):
        return None
    try:
        if not (original.lacks_fonts or _has_other_line_breaks(workers, original, returned)):
            return None
        now = [workers.submit(tasks.returned_text, page, n) for n, page in enumerate(returned)]
        before = [workers.submit(tasks.original_text, page) for page in original.pages]
        for index, future in enumerate(now):
            future.result()
            on_page_done(index)
        texts = ([future.result() for future in own] for own in (before, now))
        return findings.compared(original.source.name, next(texts), next(texts), read_again)
    except WorkerError:  # comparing page by page says which one it is
        return None


def _has_other_line_breaks(workers: Workers, original: Document, returned: Sequence[Page]) -> bool:
    reading = [workers.submit(tasks.line_texts, page) for page in original.pages]
    if not (lines := [line for future in reading for line in future.result()]):
        return False
    some = returned[:: -(-len(returned) // _SAMPLED_PAGES)]
    sampling = [workers.submit(tasks.sample_lines, page) for page in some]
    text, ends = "".join(lines), {(line[:_END_LETTERS], line[-_END_LETTERS:]) for line in lines}
    sample = [line for future in sampling for line in future.result()]
    found = [line for line in sample if fuzz.partial_ratio(line, text, score_cutoff=_FOUND)]
    kept = sum((line[:_END_LETTERS], line[-_END_LETTERS:]) in ends for line in found)
    return len(found) >= max(_FEWEST_LINES, len(sample) / 2) and kept < _KEPT * len(found)
