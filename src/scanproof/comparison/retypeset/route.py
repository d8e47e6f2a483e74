"""Telling that a document was typeset again, and having it compared by its wording."""

from collections.abc import Callable, Sequence

from rapidfuzz import fuzz, process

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
_SAMPLED_PAGES = 4
_FEWEST_LINES = 3  # that break anew; pages that were only shuffled have none
_FOUND = 90  # per cent alike
_MISREAD_LETTERS = 2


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
    sample, text = [line for future in sampling for line in future.result()], "".join(lines)
    found = [line for line in sample if fuzz.partial_ratio(line, text, score_cutoff=_FOUND)]
    broken_anew = sum(not _is_among(line, lines) for line in found)
    is_this_text = len(found) >= len(sample) / 2
    return is_this_text and broken_anew >= _FEWEST_LINES


def _is_among(line: str, lines: list[str]) -> bool:
    alike = process.extract(line, lines, scorer=fuzz.ratio, score_cutoff=_FOUND)
    return any(abs(len(other) - len(line)) <= _MISREAD_LETTERS for other, *_ in alike)
