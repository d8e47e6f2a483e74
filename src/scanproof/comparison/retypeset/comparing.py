"""From the texts of two documents to the pages of their comparison."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanproof.comparison.retypeset import findings
from scanproof.comparison.retypeset.additions import without_additions
from scanproof.comparison.retypeset.alignment import Alignment, aligned, line_by_line
from scanproof.comparison.retypeset.drawings import with_drawings
from scanproof.comparison.retypeset.edits import Edit, rewordings
from scanproof.comparison.retypeset.entries import Entries
from scanproof.comparison.retypeset.misreadings import ReadAgain, without_misreadings
from scanproof.comparison.retypeset.moves import moves
from scanproof.comparison.retypeset.prominence import played_down
from scanproof.comparison.retypeset.running_lines import body_of
from scanproof.comparison.retypeset.text import PageText, page_numbers
from scanproof.results import Finding, OriginalPage, PageResult, Signature
from scanproof.verdicts import Verdict, worst

_LEAST_SHARED = 0.6  # of either text


class Worded(NamedTuple):
    pages: tuple[PageResult, ...]
    signatures: list[Signature]


def compared(
    name: str, original: Sequence[PageText], returned: dict[int, PageText], read_again: ReadAgain
) -> Worded | None:
    """None if they are not mostly the same text. `returned` is by the numbers of its pages."""
    texts, listed = without_additions(list(returned.values()), original)
    is_read = any(page.to_scan for page in (*original, *texts))
    old, new = (with_drawings(pages, original) for pages in (original, texts))
    if not (old and new):
        return None
    body, unlike = body_of(new, old, is_original=False)
    found = aligned(body_of(old, new, is_original=True).body, body)
    shared_letters = len(found.partners) + sum(len(own) for own, _ in found.displaced)
    if shared_letters <= _LEAST_SHARED * max(len(found.old), len(found.new)):
        return None
    edits = list(_edits(found, is_read=is_read))
    numbers = page_numbers(old), page_numbers(new)
    edits += (
        edit
        for line, its in unlike
        for edit in rewordings(line_by_line(its, line), is_read=is_read)
        if not edit.is_a_page_number(*numbers)
    )
    entries = Entries(found, original, texts)
    edits = entries.without_typed_ones(edits)
    edits = without_misreadings(edits, found, read_again) if is_read else edits
    for page, finding in (*findings.of_all(edits, found, texts), *entries.findings):
        listed[page].append(finding)
    shared = Counter(
        (found.new[a].line.page, found.old[b].line.page) for a, b in found.partners.items()
    )
    for index, own in enumerate(original):
        page = max(range(len(texts)), key=lambda page: (shared[page, index], -abs(page - index)))
        listed[page] += findings.in_the_original(own, index)
    partners = {page: partner + 1 for (page, partner), _ in reversed(shared.most_common())}
    pages = tuple(
        PageResult(
            number=number,
            verdict=worst(f.kind.verdict for f in own) if own or text.lines else Verdict.BLANK,
            original=OriginalPage(file=name, page=partners[page]) if page in partners else None,
            mesh=b"" if page in partners else None,
            findings=tuple(_as_scanned(own, original, text, partners.get(page))),
        )
        for page, (number, text, own) in enumerate(zip(returned, texts, listed, strict=True))
    )
    return Worded(pages, list(entries.signatures(list(returned))))


def _edits(found: Alignment, *, is_read: bool) -> Iterator[Edit]:
    for part in (found, *found.of_displaced()):
        yield from rewordings(part, is_read=is_read)
    yield from moves(found, is_read=is_read)
    yield from () if is_read else played_down(found)


def _as_scanned(
    own: list[Finding], original: Sequence[PageText], returned: PageText, partner: int | None
) -> Iterator[Finding]:
    """Only one from another page of the original than the `partner` names its page."""
    for finding in sorted(own, key=lambda f: (round(f.box[1], 2), f.box[0])):
        number, box = finding.original_page, finding.original_box
        placed = {
            "box": returned.as_scanned(finding.box),
            "original_box": original[number - 1].as_scanned(box) if number and box else None,
            "original_page": None if number == partner else number,
        }
        yield finding.model_copy(update=placed)
