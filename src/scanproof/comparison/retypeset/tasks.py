"""The work that is sent to the pool. Each task imports what it needs as it runs."""

from scanproof.comparison.retypeset.text import Answer, PageText, Pixels, Question
from scanproof.documents.source import Page


def line_texts(original: Page) -> list[str]:
    from scanproof.comparison.retypeset import pages

    return pages.line_texts(original)


def shown_lines(page: Page) -> list[str]:
    from scanproof.comparison.retypeset import pages

    return pages.shown_lines(page)


def sample_lines(returned: Page) -> list[str]:
    from scanproof.comparison.retypeset import pages

    return pages.sample_lines(returned)


def original_text(page: Page) -> PageText:
    from scanproof.comparison.retypeset import pages

    return pages.original_text(page)


def returned_text(page: Page, number: int, drawings: list[Pixels]) -> PageText:
    from scanproof.comparison.retypeset import pages

    return pages.returned_text(page, number, drawings)


def answers(questions: list[Question]) -> list[Answer]:
    from scanproof.comparison.retypeset.second_reading import answer

    return list(map(answer, questions))
