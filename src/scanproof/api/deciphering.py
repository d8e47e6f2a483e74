"""`decipher`."""

import os
from collections.abc import Collection
from pathlib import Path

from scanproof.api.batches import FilePath, scratch_folder
from scanproof.comparison.document import Selection
from scanproof.comparison.tasks import open_document
from scanproof.deciphering import tasks
from scanproof.documents.source import Input, Source, as_source
from scanproof.errors import UnreadableError, WorkerError
from scanproof.results import Deciphered, DecipheredPage
from scanproof.workers import Workers

_PAGES_A_KEY = 6  # more add nothing to the key, and would leave cores idle


def decipher(
    document: Input,
    *,
    language: FilePath | None = None,
    pages: Collection[int] | None = None,
    password: str | None = None,
    jobs: int | None = None,
) -> Deciphered:
    """Read a scan of prose from the statistics of its own symbols, with no OCR.

    `language` is en, de, fr or es, or the path of a UTF-8 text in another. None guesses it.

    >>> print(decipher("letter.tif").text)  # doctest: +SKIP
    """
    with scratch_folder() as scratch, Workers(jobs) as workers:
        return deciphered(workers, scratch, as_source(document, scratch, password), language, pages)


def deciphered(
    workers: Workers,
    scratch: Path,
    source: Source,
    language: FilePath | None,
    pages: Collection[int] | None,
) -> Deciphered:
    try:
        opened = workers.submit(open_document, source, scratch).result()
        chosen = Selection(pages).chosen([opened])
        wanted, name = list(chosen.values()), os.fspath(language) if language else None
        running = [
            workers.submit(tasks.decipher, wanted[start : start + _PAGES_A_KEY], name)
            for start in range(0, len(wanted), _PAGES_A_KEY)
        ]
        rows = [row for future in running for row in future.result()]
    except WorkerError as error:
        raise UnreadableError.after(error, source.name) from error
    read = (
        DecipheredPage(number=index + 1, text=text, language=found, known_words=round(share, 3))
        for index, (text, found, share) in zip(chosen, rows, strict=True)
    )
    return Deciphered(file=source.name, sha256=opened.sha256, pages=tuple(read))
