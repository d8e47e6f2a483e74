"""The scan as a PDF, after a summary, with each finding as a standard annotation."""

import io
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, count, islice
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Name

from scanproof.boxes import Fractions
from scanproof.comparison.wording import shortened
from scanproof.errors import WorkerError
from scanproof.report import badges
from scanproof.report.pictures import Jpeg, draw
from scanproof.report.review import Review
from scanproof.report.sheets import Card, Sheet, Subject, with_pictures
from scanproof.report.text_pdf import Cell, TextPdf
from scanproof.results import Suspicion
from scanproof.verdicts import Verdict
from scanproof.workers import Workers, in_turn

_PAGE_PX = 2400  # on the long side, about 200 dpi
_PIECES_A_VOLUME = 40
_A4_PT = 595.0, 842.0
_COLUMNS = 0.06, 0.07, 0.11, 0.38, 0.38
_ROWS_WITH_CROPS, _LONGEST_CELL = 500, 1200  # a row must fit on a page
_PADDING_PT, _GUTTER_PT = 2, 26
_PRINT_FLAG = 4  # ISO 32000, 12.5.3
_Colour = tuple[float, float, float]
_DISMISSED = 0.6, 0.6, 0.6
_COLOURS: dict[str, _Colour] = {
    Verdict.CHANGED: (0.8, 0.1, 0.1),
    Verdict.SUSPECT: (0.8, 0.1, 0.1),
    Verdict.MARKED: (0.1, 0.35, 0.8),
    Verdict.INCONCLUSIVE: (0.75, 0.5, 0.0),
}


def write_pdf(path: Path, subjects: Sequence[Subject], workers: Workers, review: Review) -> None:
    """Pages are pictures, so that scripts, forms and hidden text of the scan stay behind."""
    pieces = (piece for own in subjects for piece in _pieces(own, workers, review))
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


def _pieces(subject: Subject, workers: Workers, review: Review) -> Iterator[pikepdf.Pdf]:
    """A document's summary, and then each of its pages."""

    def drawn(sheet: Sheet) -> Jpeg:
        assert sheet.right
        return workers.submit(draw, sheet.right.page, [], None, _PAGE_PX).result().page

    yield pikepdf.open(_summary(subject, workers, review))
    scanned = (sheet for sheet in subject.sheets if sheet.right)
    for sheet, drawing in in_turn(drawn, scanned, workers.jobs + 1):
        failed = isinstance(drawing.exception(), WorkerError)
        _add_page(piece := pikepdf.new(), None if failed else drawing.result(), sheet.cards, review)
        yield piece


def _summary(subject: Subject, workers: Workers, review: Review) -> io.BytesIO:
    text = TextPdf()
    text.heading(f"{subject.title}: {subject.verdict}")
    text.paragraphs(review.closing_words(subject.number), subject.meaning, *subject.statements)
    text.paragraphs(*(f"{own.title}: {own.text}" for own in subject.sheets if own.text))
    if subject.cards:
        _add_table(text, subject, workers, review)
        text.heading("Innocent explanations", 1)
    excuses = (
        f"{c.kind.capitalize()}: {why}" for c in subject.cards for why in c.innocent_explanations
    )
    text.paragraphs(*dict.fromkeys(excuses))
    text.heading("Record", 1)
    text.paragraphs(*(f"{name}: {value}" for name, value in subject.record))
    return io.BytesIO(text.finished())


def _add_table(text: TextPdf, subject: Subject, workers: Workers, review: Review) -> None:
    """Each finding in the document's order, under the number that its box has."""
    is_compared = subject.original is not None
    sides = ("Before", "After") if is_compared else ("Held against", "As it is in the file")
    text.heading("Changes" if is_compared else "Findings", 1)
    text.row([*map(Cell, ("No.", "Page", "Clause" * is_compared, *sides))], _COLUMNS, is_bold=True)
    sheets = [sheet for sheet in subject.sheets if sheet.cards]
    few = [own for own in sheets if own.cards[0].number <= _ROWS_WITH_CROPS]
    drawing = in_turn(lambda own: with_pictures(own, workers), few, workers.jobs + 1)
    for sheet in chain((own.result() for _, own in drawing), sheets[len(few) :]):
        for card in sheet.cards:
            place = str(card.number), sheet.name, (card.finding and card.finding.clause) or ""
            words = (shortened(own or "", _LONGEST_CELL) for own in card.words)
            crops = (own.crop if own else None for own in (card.before, card.after))
            text.row(
                [*map(Cell, place), *map(Cell, words, crops, strict=False)],
                _COLUMNS,
                below=f"{card.kind.capitalize()}: " + " ".join(card.messages),
                is_dismissed=review.state(card.key) == "dismissed",
            )
            text.paragraphs(review.words(card.key))


def _add_page(
    report: pikepdf.Pdf, picture: Jpeg | None, cards: Sequence[Card], review: Review
) -> None:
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
    found = [(card, card.finding) for card in cards if card.finding]
    tops = badges.badge_tops([finding.box for _, finding in found])
    page.obj.Annots, numbers = [], []
    for (card, finding), top in zip(found, tops, strict=True):
        colour = _DISMISSED if review.state(card.key) == "dismissed" else _COLOURS[card.tone]
        y = (1 - top - badges.HEIGHT / 2) * height - 3
        writing = f"BT /Number 9 Tf {4 - _GUTTER_PT} {y:f} Td ({card.number}) Tj ET"
        numbers.append("{} {} {} rg ".format(*colour) + writing)
        said = *card.messages, review.words(card.key), *card.innocent_explanations
        places = [(finding.box, "\n".join(filter(None, said)))]
        if isinstance(finding, Suspicion) and finding.source_box:
            places.append((finding.source_box, "This is repeated elsewhere."))
        for box, words in places:
            annotation = _square(report, box, colour, width, height)
            annotation.Subj, annotation.Contents = str(card.kind), words
            page.obj.Annots.append(annotation)
    if found:
        page.MediaBox[0] = -_GUTTER_PT
        font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name("/Helvetica-Bold"))
        page.add_resource(font, Name.Font, Name.Number)
        page.contents_add("\n".join(numbers).encode())


def _square(
    report: pikepdf.Pdf, box: Fractions, colour: _Colour, width: float, height: float
) -> pikepdf.Object:
    left, top, right, bottom = box
    x, y = left * width - _PADDING_PT, (1 - bottom) * height - _PADDING_PT
    wide, high = (right - left) * width + 2 * _PADDING_PT, (bottom - top) * height + 2 * _PADDING_PT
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
            AP=Dictionary(N=appearance),
        )
    )
