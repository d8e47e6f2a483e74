"""A report in one HTML file, which loads nothing from anywhere."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path

from scanproof.boxes import Fractions
from scanproof.documents.source import Page
from scanproof.errors import WorkerError
from scanproof.report import Checked, summary
from scanproof.report.pages import write_page
from scanproof.report.pictures import Crop, Drawn, draw
from scanproof.results import Comparison, Finding, PageResult, Suspicion
from scanproof.workers import Workers

_PAGES_AHEAD = 6
_MISSING_PAGES_SHOWN = 20  # the summary names them all
_PLAIN_PREVIEW_PX = 900  # for pages without findings, which nobody zooms into


@dataclass(frozen=True)
class _Sheet:
    """A page as the template shows it. A missing page has only its original."""

    result: PageResult | None
    original_number: int | None
    original: Drawn | None
    scan: Drawn | None
    findings: list[tuple[Finding, Crop | None, Crop | None]]


@dataclass(frozen=True)
class _Drawing:
    result: PageResult | None
    original_number: int | None
    own: Page | None  # of the original
    references: list[Page | None]  # for each finding, the page to show beside it
    others: dict[Page, Future[Drawn]]
    scan: Future[Drawn] | None


def write_html(path: Path, checked: Sequence[Checked], workers: Workers) -> None:
    documents = [(each.result, _finished(_drawings(each, workers))) for each in checked]
    write_page(path, "report.html", documents=documents, summary=summary)


def _drawings(checked: Checked, workers: Workers) -> Iterator[_Drawing]:
    result, parts = checked.result, checked.parts
    originals = checked.original.pages if checked.original else []
    scans: list[Page] = [page for part in parts for page in part.pages]
    for page in result.pages:
        number = page.original.page if page.original else None
        own = originals[number - 1] if number else None
        references = [_reference(f, scans[page.number - 1], own) for f in page.findings]
        boxes: dict[Page, list[Fractions]] = {own: []} if own else {}
        for other, box in filter(None, references):
            boxes.setdefault(other, []).append(box)
        size = {} if page.findings else {"longest_px": _PLAIN_PREVIEW_PX}
        drawn = {other: workers.submit(draw, other, b, None, **size) for other, b in boxes.items()}
        seen = [finding.box for finding in page.findings]
        scan = workers.submit(draw, scans[page.number - 1], seen, page.mesh, **size)
        yield _Drawing(page, number, own, [r and r[0] for r in references], drawn, scan)
    missing = result.missing_pages if isinstance(result, Comparison) else ()
    for number in missing[:_MISSING_PAGES_SHOWN]:
        own = originals[number - 1]
        yield _Drawing(None, number, own, [], {own: workers.submit(draw, own, [])}, None)


def _reference(
    finding: Finding, scan: Page, original: Page | None
) -> tuple[Page, Fractions] | None:
    """What a reader should hold the finding against."""
    if isinstance(finding, Suspicion):
        return finding.earlier or (finding.source_box and (scan, finding.source_box))
    if not (original and finding.original_box):
        return None
    index = finding.original_page - 1 if finding.original_page else original.index
    return replace(original, index=index), finding.original_box


def _finished(drawings: Iterable[_Drawing]) -> Iterator[_Sheet]:
    waiting: deque[_Drawing] = deque()
    for drawing in drawings:
        waiting.append(drawing)
        if len(waiting) > _PAGES_AHEAD:
            yield _sheet(waiting.popleft())
    yield from map(_sheet, waiting)


def _sheet(drawing: _Drawing) -> _Sheet:
    scan = _picture(drawing.scan)
    others = {page: _picture(future) for page, future in drawing.others.items()}
    before = {page: iter(drawn.crops) for page, drawn in others.items() if drawn}
    after = iter(scan.crops if scan else ())
    findings = [
        (finding, next(before[page]) if page in before else None, next(after, None))
        for finding, page in zip(
            drawing.result.findings if drawing.result else (), drawing.references, strict=True
        )
    ]
    original = others[drawing.own] if drawing.own else None
    return _Sheet(drawing.result, drawing.original_number, original, scan, findings)


def _picture(future: Future[Drawn] | None) -> Drawn | None:
    try:
        return future.result() if future else None
    except WorkerError:  # the page's finding already says that it could not be read
        return None
