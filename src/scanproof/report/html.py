"""The report as HTML: one file that loads nothing, or an outline that fetches each page."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scanproof.report import Checked, Review
from scanproof.report.pages import filled, write_page
from scanproof.report.sheets import Sheet, sheets_of, with_pictures
from scanproof.workers import Workers, in_turn


def write_html(path: Path, checked: Sequence[Checked], workers: Workers, review: Review) -> None:
    def sheets(each: Checked) -> Iterator[Sheet]:
        drawing = in_turn(
            lambda own: with_pictures(each, own, workers), sheets_of(each), workers.jobs + 1
        )
        return (sheet.result() for _, sheet in drawing)

    documents = [(each.result, sheets(each)) for each in checked]
    write_page(path, filled("report.html", documents=documents, review=review))


def outline(checked: Sequence[Checked], review: Review) -> str:
    """The report without its pictures."""
    documents = [(each.result, sheets_of(each)) for each in checked]
    return "".join(filled("report.html", documents=documents, review=review))


def one_sheet(checked: Sequence[Checked], document: int, number: int, workers: Workers) -> str:
    """Both count from 1, in the order of the outline. Raises IndexError past the last."""
    each = checked[document - 1]
    sheet = with_pictures(each, sheets_of(each)[number - 1], workers)
    values = {"result": each.result, "sheet": sheet, "document": document, "review": Review()}
    return "".join(filled("sheet.html", **values))
