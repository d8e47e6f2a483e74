"""The scan as a PDF, after a summary, with each finding as a standard annotation."""

import io
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from xml.sax.saxutils import escape

import pikepdf
from pikepdf import Dictionary, Name
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate

from scanproof.documents.source import pages_of
from scanproof.errors import WorkerError
from scanproof.report import Checked, Review, finding_key, summary
from scanproof.report.pictures import Jpeg, draw
from scanproof.results import DocumentResult, Finding, PageResult, Suspicion
from scanproof.verdicts import Verdict
from scanproof.workers import Workers, in_turn

_PAGE_PX = 2400  # on the long side, about 200 dpi
_PIECES_A_VOLUME = 40
_STYLES = getSampleStyleSheet()
_PADDING_PT = 2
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

    scans = pages_of(checked.parts)
    yield pikepdf.open(_summary(checked.result))
    for page, drawing in in_turn(drawn, checked.result.pages, workers.jobs + 1):
        failed = isinstance(drawing.exception(), WorkerError)
        _add_page(piece := pikepdf.new(), None if failed else drawing.result(), page.findings)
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


def paragraph(words: str, style: str = "BodyText") -> Flowable:
    # The standard fonts have Western letters only. The annotations hold the text as it is.
    western = words.encode("cp1252", "backslashreplace").decode("cp1252")
    return Paragraph(escape(western), _STYLES[style])


def _summary(result: DocumentResult) -> io.BytesIO:
    story = [
        paragraph(f"{result.file}: {result.verdict}", "Heading1"),
        paragraph(summary.meaning(result)),
    ]
    story += map(paragraph, summary.statements(result))
    if result.findings:
        story.append(paragraph("Findings", "Heading2"))
    story += (
        paragraph(f"Page {page.number}, {kind}: {message}")
        for page in result.pages
        for finding in page.findings
        for kind, message, _ in summary.reasons(finding)
    )
    if result.findings:
        story.append(paragraph("Innocent explanations", "Heading2"))
    reasons = (reason for finding in result.findings for reason in summary.reasons(finding))
    story += map(paragraph, dict.fromkeys(f"{k.capitalize()}: {why}" for k, _, why in reasons))
    story.append(paragraph("Record", "Heading2"))
    story += (paragraph(f"{name}: {value}") for name, value in summary.record(result))
    output = io.BytesIO()
    SimpleDocTemplate(output, pagesize=A4).build(story)
    return output


def _add_page(report: pikepdf.Pdf, picture: Jpeg | None, findings: Sequence[Finding]) -> None:
    width, height = (picture.width, picture.height) if picture else A4
    scale = max(A4) / max(width, height)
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
        page.obj.Contents = report.make_stream(f"{width:f} 0 0 {height:f} 0 0 cm /Scan Do".encode())
    sources = [
        Finding(kind=f.kind, score=f.score, message="This is repeated elsewhere.", box=f.source_box)
        for f in findings
        if isinstance(f, Suspicion) and f.source_box
    ]
    page.obj.Annots = [_annotation(report, f, width, height) for f in (*findings, *sources)]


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
