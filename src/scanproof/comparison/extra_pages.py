"""Extra pages that a signing service or a fax's sender adds: they are listed with their text."""

from collections.abc import Sequence

from scanproof.boxes import WHOLE_PAGE
from scanproof.comparison.machine_text import is_a_certificate, is_a_fax_cover
from scanproof.comparison.retypeset import tasks
from scanproof.comparison.wording import shortened
from scanproof.documents.source import Page
from scanproof.results import Finding, PageResult
from scanproof.verdicts import Kind, Verdict
from scanproof.workers import Workers

_MOST_CERTIFICATE_PAGES = 5


def with_covers_and_certificates(
    workers: Workers, scans: dict[int, Page], pages: Sequence[PageResult]
) -> tuple[PageResult, ...]:
    """A cover comes before the original's pages, and a certificate after them."""

    def lines_of(page: PageResult) -> list[str]:
        reading = workers.submit(tasks.shown_lines, scans[page.number - 1])
        return [] if reading.exception() else reading.result()

    printed = [page for page in pages if page.verdict is not Verdict.BLANK]
    own = [at for at, page in enumerate(printed) if page.original]
    listed: dict[int, PageResult] = {}
    if own and own[0] == 1 and is_a_fax_cover(lines := lines_of(printed[0])):
        listed[printed[0].number] = _listed(printed[0], "A fax cover sheet", lines)
    for at, page in enumerate(printed[own[-1] + 1 :][:_MOST_CERTIFICATE_PAGES] if own else ()):
        if not is_a_certificate(lines := lines_of(page), goes_on=at > 0):
            break
        listed[page.number] = _listed(page, "A certificate of completion", lines)
    return tuple(listed.get(page.number, page) for page in pages)


def _listed(page: PageResult, what: str, lines: list[str]) -> PageResult:
    message = f"{what}, which says: “{shortened(' / '.join(lines), 2000)}”"
    finding = Finding(
        kind=Kind.IMPRINT, score=1, message=message, box=WHOLE_PAGE, value="\n".join(lines)
    )
    return page.model_copy(update={"verdict": Verdict.MARKED, "findings": (finding,)})
