"""Says in a result who signed its files digitally, and whether those signatures hold."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from scanproof.boxes import WHOLE_PAGE
from scanproof.documents import tasks
from scanproof.documents.source import Document
from scanproof.results import DocumentResult, Evidence, Finding, InspectedPage, Suspicion
from scanproof.verdicts import Kind, Verdict, worst
from scanproof.workers import Workers

R = TypeVar("R", bound=DocumentResult)
_NOT_VALIDATED = "A digital signature could not be validated. Open the file in a PDF viewer."


def with_digital_signatures(
    result: R, parts: Sequence[Document], workers: Workers, trusted: Sequence[Path]
) -> R:
    pages, signatures, first = {page.number: page for page in result.pages}, [], 1
    for part in parts:
        validating = part.signed and workers.submit(tasks.validations, part.signed, trusted)
        for signature, edited, is_forbidden in validating.result() if validating else ():
            signatures.append(signature)
            for index, kind, message in _faults(
                signature.signer, signature.is_intact, edited, is_forbidden
            ):
                page = pages.get(first + index) or next(iter(pages.values()))
                finding = Finding(kind=kind, score=1, message=message, box=WHOLE_PAGE)
                verdict, changes = kind.verdict, {}
                if isinstance(page, InspectedPage):
                    is_broken = kind is Kind.BROKEN_SIGNATURE
                    evidence = (Evidence(kind=kind, message=message),) * is_broken
                    finding = Suspicion(**dict(finding), evidence=evidence)
                    if is_broken:
                        verdict, changes = Verdict.SUSPECT, {"score": 1.0}
                added = {
                    "verdict": worst([page.verdict, verdict]),
                    "findings": (*page.findings, finding),
                }
                pages[page.number] = page.model_copy(update=changes | added)
                result = result.model_copy(
                    update=changes | {"verdict": worst([result.verdict, verdict])}
                )
        first += part.page_count
    found = {"pages": tuple(pages.values()), "digital_signatures": tuple(signatures)}
    return result.model_copy(update=found) if signatures else result


def _faults(
    signer: str | None, is_intact: bool | None, edited: list[int], is_forbidden: bool
) -> Iterator[tuple[int, Kind, str]]:
    """Each with the index of its page."""
    broken, signature = Kind.BROKEN_SIGNATURE, f"The digital signature of “{signer}”"
    if is_intact is None:
        yield 0, Kind.UNCHECKED, _NOT_VALIDATED
    elif not is_intact:
        yield 0, broken, f"{signature} is broken: the signed bytes were changed"
    elif edited:
        yield from ((n, broken, f"This page was edited after “{signer}” signed it") for n in edited)
    elif is_forbidden:
        yield 0, broken, f"{signature} forbids what was changed afterwards"
