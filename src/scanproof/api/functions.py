"""Each job as one call, which starts its own processes and stops them."""

import math
import tempfile
from pathlib import Path
from typing import Unpack

from scanproof.api.batches import Scan
from scanproof.api.checker import Checker
from scanproof.api.options import (
    CompareOptions,
    DecipherOptions,
    DuplicatesOptions,
    InspectOptions,
    ReportOptions,
    spelled_out,
)
from scanproof.documents.source import Input, as_source
from scanproof.results import Comparison, Deciphered, Duplicates, Inspection, OddPages
from scanproof.termination import cleaning_up


@spelled_out
def compare(
    original: Input, scan: Scan, *, jobs: int | None = None, **options: Unpack[CompareOptions]
) -> Comparison:
    """Show how a returned document differs from its original.

    Either may be a path, bytes, a binary file, a Pillow image or an array. A list of page images
    is one document. Raises `ScanproofError` if a file cannot be read.

    >>> result = compare("lease.pdf", "signed.pdf", report="report.html")  # doctest: +SKIP
    >>> [finding.original_text for finding in result.findings]  # doctest: +SKIP
    """
    with Checker(jobs=jobs) as checker:
        return checker.compare(original, scan, **options)


@spelled_out
def inspect(
    document: Scan, *, jobs: int | None = None, **options: Unpack[InspectOptions]
) -> Inspection:
    """Show where a document was edited, with no original. It takes what `compare` takes.

    A Pillow image or an array has lost its JPEG coefficients, so give the file where there is one.

    >>> [finding.box for finding in inspect("receipt.jpg").findings]  # doctest: +SKIP
    """
    with Checker(jobs=jobs) as checker:
        return checker.inspect(document, **options)


@spelled_out
def odd_pages(
    document: Scan, *, jobs: int | None = None, **options: Unpack[ReportOptions]
) -> OddPages:
    """Find a page whose paper, print or scan differs from the rest, as a substituted one does.

    >>> [page.distance for page in odd_pages("contract.pdf").pages]  # doctest: +SKIP
    """
    with Checker(jobs=jobs) as checker:
        return checker.odd_pages(document, **options)


@spelled_out
def find_duplicates(
    *documents: Scan, jobs: int | None = None, **options: Unpack[DuplicatesOptions]
) -> Duplicates:
    """Find the copies, versions and parts among documents, and with `archive` in that folder too.

    Each is a folder, or anything that `compare` takes. One that cannot be read is listed in
    `errors`, and the others go on.

    >>> [(p.a, p.relation, p.b) for p in find_duplicates("scans/").pairs]  # doctest: +SKIP
    """
    with Checker(jobs=jobs) as checker:
        return checker.find_duplicates(*documents, **options)


@spelled_out
def decipher(
    document: Scan, *, jobs: int | None = None, **options: Unpack[DecipherOptions]
) -> Deciphered:
    """Read a scan of prose from the statistics of its own symbols, with no OCR.

    `language` is en, de, fr or es, or the path of a UTF-8 text in another. None guesses it.

    >>> print(decipher("letter.tif").text)  # doctest: +SKIP
    """
    with Checker(jobs=jobs) as checker:
        return checker.decipher(document, **options)


def altered_text_score(crop: Input) -> float:
    """From 0 to 1: how much a crop of a word or a line looks pasted or typed in. 0.5 is even.

    This one detector is far less reliable than `inspect`.
    """
    from scanproof.documents import reading
    from scanproof.tampering import altered_text

    folder = tempfile.TemporaryDirectory(prefix="scanproof-")
    with cleaning_up(folder.cleanup):
        scratch = Path(folder.name)
        document = reading.open_document(as_source(crop, scratch), scratch)
        return 0.5 + 0.5 * math.tanh(altered_text.logit(reading.render(document.pages[0])) / 2)
