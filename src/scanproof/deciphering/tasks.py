"""The work that is sent to the pool. Each task imports what it needs as it runs."""

from collections.abc import Sequence

from scanproof.documents.source import Page


def check_language(name: str) -> None:
    from scanproof.deciphering import language

    language.named(name)


def decipher(pages: Sequence[Page], name: str | None) -> list[tuple[str, str | None, float]]:
    """For each page: its text, its language, and the share of known words."""
    from scanproof.deciphering import attempts

    return attempts.read(pages, name)
