"""The work that is sent to the pool. Each task imports what it needs as it runs."""

from scanproof.comparison.retypeset.text import PageText, TextLine
from scanproof.documents.source import Page


def line_texts(original: Page) -> list[str]:
    from scanproof.comparison.retypeset import pages

    return pages.line_texts(original)


def sample_lines(returned: Page) -> list[str]:
    from scanproof.comparison.retypeset import pages

    return pages.sample_lines(returned)


def original_text(page: Page) -> PageText:
    from scanproof.comparison.retypeset import pages

    return pages.original_text(page)


def returned_text(page: Page, number: int) -> PageText:
    from scanproof.comparison.retypeset import pages

    return pages.returned_text(page, number)


def read_again(page: Page, questions: dict[TextLine, list[str]]) -> dict[TextLine, list[float]]:
    from scanproof.comparison.retypeset import pages

    return pages.read_again(page, questions)
