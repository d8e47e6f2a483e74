"""A whole document to text, a few pages to each key."""

from collections.abc import Callable, Sequence

from scanproof.deciphering import tasks
from scanproof.deciphering.legibility import READABLE
from scanproof.documents.selection import Selection, heading
from scanproof.documents.source import Document
from scanproof.results import Deciphered, DecipheredPage
from scanproof.verdicts import Verdict, worst
from scanproof.workers import Workers

_PAGES_A_KEY = 6  # more add nothing to the key, and would leave cores idle


def decipher_document(
    workers: Workers,
    parts: Sequence[Document],
    selection: Selection,
    language: str | None,
    on_page_done: Callable[[int], None],
) -> Deciphered:
    chosen = selection.chosen(parts)
    wanted = list(chosen.values())
    running = [
        workers.submit(tasks.decipher, wanted[start : start + _PAGES_A_KEY], language)
        for start in range(0, len(wanted), _PAGES_A_KEY)
    ]
    pages = []
    for index, row in zip(chosen, (r for future in running for r in future.result()), strict=True):
        pages.append(_page(index + 1, *row))
        on_page_done(index)
    verdicts = {page.verdict for page in pages} - {Verdict.BLANK}
    return Deciphered(
        **heading(parts, chosen),
        verdict=worst(verdicts or [Verdict.INCONCLUSIVE]),
        pages=tuple(pages),
    )


def _page(number: int, text: str, language: str | None, known_words: float) -> DecipheredPage:
    verdict = Verdict.DECIPHERED if known_words >= READABLE else Verdict.INCONCLUSIVE
    return DecipheredPage(
        number=number,
        verdict=verdict if text else Verdict.BLANK,
        text=text,
        language=language,
        known_words=round(known_words, 3),
    )
