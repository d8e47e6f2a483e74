"""The scan as a PDF, after a summary, with each finding as a standard annotation."""

import io
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import accumulate, chain, count, islice
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Name

from scanproof.comparison.wording import shortened
from scanproof.documents.source import pages_of
from scanproof.errors import WorkerError
from scanproof.report import Checked, Review, badges, finding_key, summary
from scanproof.report.pictures import Jpeg, draw
from scanproof.report.sheets import sheets_of, with_pictures
from scanproof.report.text_pdf import Cell, TextPdf
from scanproof.results import Comparison, Finding, PageResult, Suspicion
from scanproof.verdicts import Verdict
from scanproof.workers import Workers, in_turn

_PAGE_PX = 2400  # on the long side, about 200 dpi
_PIECES_A_VOLUME = 40
_A4_PT = 595.0, 842.0
_COLUMNS = 0.06, 0.07, 0.11, 0.38, 0.38
_ROWS_WITH_CROPS, _LONGEST_CELL = 500, 1200  # a row must fit on a page
_PADDING_PT, _GUTTER_PT = 2, 26
_PRINT_FLAG = 4  # ISO 32000, 12.5.3
_COLOURS = {
    Verdict.CHANGED: (0.8, 0.1, 0.1),
    Verdict.SUSPECT: (0.8, 0.1, 0.1),
    Verdict.MARKED: (0.1, 0.35, 0.8),
    Verdict.INCONCLUSIVE: (0.75, 0.5, 0.0),
}


def write_pdf(path: Path, checked: Sequence[Checked], workers: Workers, review: Review) -> None:
    """Pages are pictures, so that scripts, forms and hidden text of the scan stay behind."""
    pieces = (
        piece
        for number, each in enumerate(checked, 1)
        for piece in _pieces(_with_decisions(each, number, review), workers)
    )
    # qpdf holds new pictures in memory until it saves, but copies those of a file as it writes.
    with workers.scratch_folder() as folder, ExitStack() as files:
        report = pikepdf.new()
        for number in count():
            volume = pikepdf.new()
            for piece in (held := list(islice(pieces, _PIECES_A_VOLUME))):
                volume.pages.extend(piece.pages)
            if not held:
                break
            volume.save(stored := folder / str(number))
            report.pages.extend(files.enter_context(pikepdf.open(stored)).pages)
        # Given a name, pikepdf writes a temporary file of its own, which a signal would leave.
        report.save(files.enter_context(path.open("wb")))


def _pieces(checked: Checked, workers: Workers) -> Iterator[pikepdf.Pdf]:
    """A document's summary, and then each of its pages."""

    def drawn(page: PageResult) -> Jpeg:
        return workers.submit(draw, scans[page.number - 1], [], None, _PAGE_PX).result().page

    scans, first = pages_of(checked.parts), 1
    yield pikepdf.open(_summary(checked, workers))
    for page, drawing in in_turn(drawn, checked.result.pages, workers.jobs + 1):
        failed = isinstance(drawing.exception(), WorkerError)
        picture = None if failed else drawing.result()
        _add_page(piece := pikepdf.new(), picture, page.findings, first)
        first += len(page.findings)
        yield piece


def _with_decisions(checked: Checked, document: int, review: Review) -> Checked:
    """Each is added to its finding's message, and so is both in the summary and on the page."""

    def decided(finding: Finding, words: str) -> Finding:
        parts = list(finding.evidence) if isinstance(finding, Suspicion) else []
        last = parts.pop() if parts else finding
        last = last.model_copy(update={"message": f"{last.message} [{words}]"})
        return (
            last
            if isinstance(last, Finding)
            else finding.model_copy(update={"evidence": (*parts, last)})
        )

    pages = []
    for page in checked.result.pages:
        said = (
            review.words(finding_key(document, page.number, n + 1))
            for n in range(len(page.findings))
        )
        findings = [
            decided(f, words) if words else f for f, words in zip(page.findings, said, strict=True)
        ]
        pages.append(page.model_copy(update={"findings": tuple(findings)}))
    return replace(checked, result=checked.result.model_copy(update={"pages": tuple(pages)}))


def _summary(checked: Checked, workers: Workers) -> io.BytesIO:
    result, text = checked.result, TextPdf()
    text.heading(f"{result.file}: {result.verdict}")
    text.paragraphs(summary.meaning(result), *summary.statements(result))
    if result.findings:
        _add_table(text, checked, workers)
        text.heading("Innocent explanations", 1)
    reasons = (reason for finding in result.findings for reason in summary.reasons(finding))
    text.paragraphs(*dict.fromkeys(f"{kind.capitalize()}: {why}" for kind, _, why in reasons))
    text.heading("Record", 1)
    text.paragraphs(*(f"{name}: {value}" for name, value in summary.record(result)))
    return io.BytesIO(text.finished())


def _add_table(text: TextPdf, checked: Checked, workers: Workers) -> None:
    """Each finding in the document's order, under the number that its box has."""
    is_compared, numbers = isinstance(checked.result, Comparison), count(1)
    sides = ("Before", "After") if is_compared else ("Held against", "As it is in the file")
    text.heading("Changes" if is_compared else "Findings", 1)
    text.row([*map(Cell, ("No.", "Page", "Clause" * is_compared, *sides))], _COLUMNS, is_bold=True)
    sheets = [sheet for sheet in sheets_of(checked) if sheet.findings]
    before = accumulate((len(sheet.findings) for sheet in sheets), initial=0)
    few = [own for own, rows in zip(sheets, before, strict=False) if rows < _ROWS_WITH_CROPS]
    drawing = in_turn(lambda own: with_pictures(checked, own, workers), few, workers.jobs + 1)
    for sheet in chain((own.result() for _, own in drawing), sheets[len(few) :]):
        for finding, old, new in sheet.findings:
            assert sheet.result
            place = str(next(numbers)), str(sheet.result.number), finding.clause or ""
            words = (shortened(own or "", _LONGEST_CELL) for own in _before_and_after(finding))
            cells = *map(Cell, place), *map(Cell, words, (old, new))
            reasons = (f"{kind.capitalize()}: {why}" for kind, why, _ in summary.reasons(finding))
            text.row(cells, _COLUMNS, below="\n".join(reasons))


def _before_and_after(finding: Finding) -> tuple[str | None, str | None]:
    return finding.original_text, "(nothing)" if finding.value == "" else finding.value


def _add_page(
    report: pikepdf.Pdf, picture: Jpeg | None, findings: Sequence[Finding], first: int
) -> None:
    """`first` is the number of its first finding."""
    width, height = map(float, (picture.width, picture.height)) if picture else _A4_PT
    scale = max(_A4_PT) / max(width, height)
    width, height = width * scale, height * scale
    page = report.add_blank_page(page_size=(max(width, 3), max(height, 3)))
    if picture:
        image = report.make_stream(
            picture.data,
            Subtype=Name.Image,
            Width=picture.width,
            Height=picture.height,
            ColorSpace=Name.DeviceRGB,
            BitsPerComponent=8,
            Filter=Name.DCTDecode,
        )
        page.obj.Resources = Dictionary(XObject=Dictionary(Scan=image))
        page.obj.Contents = report.make_stream(
            f"q {width:f} 0 0 {height:f} 0 0 cm /Scan Do Q\n".encode()
        )
    if findings:
        page.MediaBox[0] = -_GUTTER_PT
        font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name("/Helvetica-Bold"))
        page.add_resource(font, Name.Font, Name.Number)
        page.contents_add("\n".join(_numbers(findings, first, height)).encode())
    sources = [
        Finding(kind=f.kind, score=f.score, message="This is repeated elsewhere.", box=f.source_box)
        for f in findings
        if isinstance(f, Suspicion) and f.source_box
    ]
    page.obj.Annots = [_annotation(report, f, width, height) for f in (*findings, *sources)]


def _numbers(findings: Sequence[Finding], first: int, height: float) -> Iterator[str]:
    tops = badges.badge_tops([finding.box for finding in findings])
    for number, (finding, top) in enumerate(zip(findings, tops, strict=True), first):
        colour = " ".join(map(str, _COLOURS[finding.kind.verdict]))
        y = (1 - top - badges.HEIGHT / 2) * height - 3
        yield f"{colour} rg BT /Number 9 Tf {4 - _GUTTER_PT} {y:f} Td ({number}) Tj ET"


def _annotation(
    report: pikepdf.Pdf, finding: Finding, width: float, height: float
) -> pikepdf.Object:
    left, top, right, bottom = finding.box
    x, y = left * width - _PADDING_PT, (1 - bottom) * height - _PADDING_PT
    wide, high = (right - left) * width + 2 * _PADDING_PT, (bottom - top) * height + 2 * _PADDING_PT
    colour = _COLOURS[finding.kind.verdict]
    outline = "{} {} {} RG ".format(*colour) + f"0.5 0.5 {wide - 1:f} {high - 1:f} re S"
    appearance = report.make_stream(outline.encode(), Subtype=Name.Form, BBox=[0, 0, wide, high])
    return report.make_indirect(
        Dictionary(
            Type=Name.Annot,
            Subtype=Name.Square,
            Rect=[x, y, x + wide, y + high],
            C=colour,
            F=_PRINT_FLAG,
            T="scanproof",
            Subj=finding.kind.value,
            Contents="\n".join(
                f"{why}\n{innocent}" for _, why, innocent in summary.reasons(finding)
            ),
            AP=Dictionary(N=appearance),
        )
    )
