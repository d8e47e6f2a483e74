"""The report as one HTML file that loads nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scanproof.report.pages import environment
from scanproof.report.review import Review
from scanproof.report.sheets import Sheet, Subject, with_pictures
from scanproof.workers import Workers, in_turn


def write_subjects(
    path: Path, subjects: Sequence[Subject], workers: Workers, review: Review
) -> None:
    """In pieces, so that memory does not grow with the number of pages."""

    def drawn(subject: Subject) -> Iterator[Sheet]:
        drawing = in_turn(lambda own: with_pictures(own, workers), subject.sheets, workers.jobs + 1)
        return (sheet.result() for _, sheet in drawing)

    template = environment().get_template("report.html")
    with path.open("w", encoding="utf-8") as file:
        file.writelines(template.generate(subjects=subjects, drawn=drawn, review=review))
