"""A result's pages with their pictures, and each finding with its two crops."""

from dataclasses import dataclass, field, replace

from scanproof.boxes import Fractions
from scanproof.documents.source import Page, pages_of
from scanproof.report import Checked
from scanproof.report.pictures import Crop, Drawn, draw
from scanproof.results import Comparison, Finding, PageResult, Suspicion
from scanproof.workers import Workers

_MISSING_PAGES_SHOWN = 20  # the summary names them all
_PLAIN_PREVIEW_PX = 900  # for pages without findings, which nobody zooms into


@dataclass(frozen=True)
class Sheet:
    """A page as a report shows it. A missing page has only its original."""

    result: PageResult | None
    original_number: int | None
    findings: list[tuple[Finding, Crop | None, Crop | None]] = field(default_factory=list)
    original: Drawn | None = None
    scan: Drawn | None = None


def sheets_of(checked: Checked) -> list[Sheet]:
    result = checked.result
    missing = result.missing_pages if isinstance(result, Comparison) else ()
    return [
        Sheet(
            page,
            page.original.page if page.original else None,
            [(f, None, None) for f in page.findings],
        )
        for page in result.pages
    ] + [Sheet(None, number) for number in missing[:_MISSING_PAGES_SHOWN]]


def with_pictures(checked: Checked, sheet: Sheet, workers: Workers) -> Sheet:
    page, number = sheet.result, sheet.original_number
    own = Page(checked.original.source, number - 1) if checked.original and number else None
    scan = pages_of(checked.parts)[page.number - 1] if page else None
    findings = page.findings if page else ()
    references = [_reference(finding, scan, own) for finding in findings if scan]
    boxes: dict[Page, list[Fractions]] = {own: []} if own else {}
    for other, box in filter(None, references):
        boxes.setdefault(other, []).append(box)
    size = {} if findings else {"longest_px": _PLAIN_PREVIEW_PX}
    running = {other: workers.submit(draw, other, b, None, **size) for other, b in boxes.items()}
    seen = (
        page and scan and workers.submit(draw, scan, [f.box for f in findings], page.mesh, **size)
    )
    # Where a page cannot be drawn, its finding already says that it could not be read.
    others = {other: future.result() for other, future in running.items() if not future.exception()}
    drawn = seen.result() if seen and not seen.exception() else None
    before = {other: iter(picture.crops) for other, picture in others.items()}
    after = iter(drawn.crops if drawn else ())
    shown = [
        (finding, next(before[to[0]]) if to and to[0] in before else None, next(after, None))
        for finding, to in zip(findings, references, strict=True)
    ]
    return replace(sheet, findings=shown, original=others.get(own) if own else None, scan=drawn)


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
