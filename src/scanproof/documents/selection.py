"""Which pages of which files a check is about, and how a result says so."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from scanproof.boxes import Fractions
from scanproof.documents.source import Document, Page, pages_of
from scanproof.errors import ScanproofError
from scanproof.results import IgnoredRegion, InputFile


@dataclass(frozen=True)
class Selection:
    """What the user left out."""

    pages: Collection[int] | None = None  # of the scan, from 1
    ignored: Sequence[IgnoredRegion] = ()
    is_one_of_a_stack: bool = False  # the other pages are other documents, and were not left out

    def ignored_on(self, original_index: int) -> list[Fractions]:
        return [region.box for region in self.ignored if region.page in (None, original_index + 1)]

    def chosen(self, parts: Sequence[Document]) -> dict[int, Page]:
        """The pages to check, by their index in the whole document."""
        pages = pages_of(parts)
        chosen = {i: p for i, p in enumerate(pages) if self.pages is None or i + 1 in self.pages}
        if not chosen:
            name = parts[0].source.name
            cause = f"{name} has none of the chosen pages; it ends at page {len(pages)}"
            raise ScanproofError(cause, "Choose other pages.")
        return chosen


def described(document: Document) -> InputFile:
    return InputFile(
        file=document.source.name,
        sha256=document.sha256,
        size=document.size,
        pages=len(set(document.sheets)) or document.page_count,
    )


def heading(
    parts: Sequence[Document], chosen: Collection[int], notes: Sequence[str] = ()
) -> dict[str, Any]:
    """The fields that say which files a result is about, and which pages were left out."""
    skipped = [n + 1 for n in range(sum(part.page_count for part in parts)) if n not in chosen]
    return {
        "file": parts[0].source.name,
        "sha256": parts[0].sha256,
        "inputs": tuple(map(described, parts)),
        "partial": bool(skipped),
        "skipped_pages": tuple(skipped),
        "notes": tuple(dict.fromkeys([*(note for part in parts for note in part.notes), *notes])),
    }
