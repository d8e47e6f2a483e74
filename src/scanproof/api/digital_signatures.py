"""Says in a result who signed its files digitally, and whether those signatures hold."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scanproof.boxes import WHOLE_PAGE
from scanproof.documents import tasks
from scanproof.documents.source import Document
from scanproof.results import (
    DigitalSignature,
    DocumentResult,
    Evidence,
    Finding,
    InspectedPage,
    Suspicion,
)
from scanproof.verdicts import Kind, Verdict, worst
from scanproof.workers import Workers

_NOT_VALIDATED = "A digital signature could not be validated. Open the file in a PDF viewer."


def with_digital_signatures[R: DocumentResult](
    result: R, parts: Sequence[Document], workers: Workers, trusted: Sequence[Path]
) -> R:
    first = 1
    for part in parts:
        validating = part.signed and workers.submit(tasks.validations, part.signed, trusted)
        for signature, edited, is_forbidden in validating.result() if validating else ():
            listed = (*result.digital_signatures, signature)
            result = result.model_copy(update={"digital_signatures": listed})
            for index, kind, message in _faults(signature, edited, is_forbidden):
                result = _with_finding(result, first + index, kind, message)
        first += part.page_count
    return result


def _with_finding[R: DocumentResult](result: R, number: int, kind: Kind, message: str) -> R:
    """On the first page that was checked, if that one was not."""
    page = next((own for own in result.pages if own.number == number), result.pages[0])
    finding, verdict = Finding(kind=kind, score=1, message=message, box=WHOLE_PAGE), kind.verdict
    score: dict[str, float] = {}
    if isinstance(page, InspectedPage):
        is_broken = kind is Kind.BROKEN_SIGNATURE
        evidence = (Evidence(kind=kind, message=message),) * is_broken
        finding = Suspicion(**dict(finding), evidence=evidence)
        verdict, score = (Verdict.SUSPECT, {"score": 1.0}) if is_broken else (verdict, score)
    added = {"verdict": worst([page.verdict, verdict]), "findings": (*page.findings, finding)}
    pages = [own.model_copy(update=added | score) if own is page else own for own in result.pages]
    whole = {"verdict": worst([result.verdict, verdict]), "pages": tuple(pages)}
    return result.model_copy(update=whole | score)


def _faults(
    found: DigitalSignature, edited: list[int], is_forbidden: bool
) -> Iterator[tuple[int, Kind, str]]:
    """Each with the index of its page."""
    signer, is_intact = found.signer, found.is_intact
    broken, signature = Kind.BROKEN_SIGNATURE, f"The digital signature of “{signer}”"
    if is_intact is None:
        yield 0, Kind.UNCHECKED, _NOT_VALIDATED
    elif not is_intact:
        yield 0, broken, f"{signature} is broken: the signed bytes were changed"
    elif edited:
        yield from ((n, broken, f"This page was edited after “{signer}” signed it") for n in edited)
    elif is_forbidden:
        yield 0, broken, f"{signature} forbids what was changed afterwards"
