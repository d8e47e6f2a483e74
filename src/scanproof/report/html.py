"""A report in one HTML file, which loads nothing from anywhere."""

import base64
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

import jinja2

from scanproof.boxes import Fractions
from scanproof.documents.source import Page
from scanproof.errors import WorkerError
from scanproof.report import Checked, summary
from scanproof.report.pictures import Crop, Drawn, Jpeg, draw
from scanproof.results import Comparison, Finding, PageResult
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
    originals: dict[int, Future[Drawn]]  # by page number; text may have come from a neighbour
    scan: Future[Drawn] | None


def write_html(path: Path, checked: Sequence[Checked], workers: Workers) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"data_url": _data_url, "placed": _placed}
    documents = [(each.result, _finished(_drawings(each, workers))) for each in checked]
    # Streamed, so that memory does not grow with the number of pages.
    stream = environment.get_template("report.html").stream(documents=documents, summary=summary)
    stream.dump(str(path), "utf-8")


def _drawings(checked: Checked, workers: Workers) -> Iterator[_Drawing]:
    result, parts = checked.result, checked.parts
    originals = checked.original.pages if checked.original else []
    scans: list[Page] = [page for part in parts for page in part.pages]
    for page in result.pages:
        own = page.original.page if page.original else None
        boxes: dict[int, list[Fractions]] = {own: []} if own else {}
        for finding in page.findings:
            if own and finding.original_box:
                boxes.setdefault(finding.original_page or own, []).append(finding.original_box)
        size = {} if page.findings else {"longest_px": _PLAIN_PREVIEW_PX}
        drawn = {
            n: workers.submit(draw, originals[n - 1], b, None, **size) for n, b in boxes.items()
        }
        seen = [finding.box for finding in page.findings]
        scan = workers.submit(draw, scans[page.number - 1], seen, page.mesh, **size)
        yield _Drawing(page, own, drawn, scan)
    missing = result.missing_pages if isinstance(result, Comparison) else ()
    for number in missing[:_MISSING_PAGES_SHOWN]:
        yield _Drawing(
            None, number, {number: workers.submit(draw, originals[number - 1], [])}, None
        )


def _finished(drawings: Iterable[_Drawing]) -> Iterator[_Sheet]:
    waiting: deque[_Drawing] = deque()
    for drawing in drawings:
        waiting.append(drawing)
        if len(waiting) > _PAGES_AHEAD:
            yield _sheet(waiting.popleft())
    yield from map(_sheet, waiting)


def _sheet(drawing: _Drawing) -> _Sheet:
    own, scan = drawing.original_number, _picture(drawing.scan)
    originals = {number: _picture(future) for number, future in drawing.originals.items()}
    before = {number: iter(drawn.crops) for number, drawn in originals.items() if drawn}
    after = iter(scan.crops if scan else ())
    findings = [
        (f, next(before.get(f.original_page or own or 0, iter(())), None), next(after, None))
        for f in (drawing.result.findings if drawing.result else ())
    ]
    return _Sheet(drawing.result, own, originals.get(own or 0), scan, findings)


def _picture(future: Future[Drawn] | None) -> Drawn | None:
    try:
        return future.result() if future else None
    except WorkerError:  # the page's finding already says that it could not be read
        return None


def _data_url(image: Jpeg) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(image.data).decode()


def _placed(box: Fractions) -> str:
    left, top, right, bottom = box
    return f"left:{left:.3%};top:{top:.3%};width:{right - left:.3%};height:{bottom - top:.3%}"
