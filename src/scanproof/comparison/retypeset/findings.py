"""The pages of a comparison by wording."""

from collections import Counter
from collections.abc import Iterator, Sequence

from scanproof.boxes import WHOLE_PAGE, Fractions, around
from scanproof.comparison.clauses import clause_number
from scanproof.comparison.retypeset.alignment import Placed, aligned
from scanproof.comparison.retypeset.edits import Edit, rewordings, spelt
from scanproof.comparison.retypeset.misreadings import ReadAgain, without_misreadings
from scanproof.comparison.retypeset.moves import moves
from scanproof.comparison.retypeset.prominence import played_down
from scanproof.comparison.retypeset.running_lines import body_of
from scanproof.comparison.retypeset.text import PageText, TextLine
from scanproof.comparison.wording import described, reworded, shortened
from scanproof.results import Finding, OriginalPage, PageResult
from scanproof.verdicts import Kind, Verdict, worst

_MISREAD = 85  # per cent alike; a footer's small print is seldom read whole
_LEAST_SHARED = 0.6  # of either text
_NOT_TEXT = "This is no plain text, and cannot be compared in a document that was typeset again."
_ONLY_READ = (
    "This scan was typeset again, so its words were read and compared. Pen, pictures and "
    "tick boxes were not checked."
)


def compared(
    name: str, original: Sequence[PageText], returned: Sequence[PageText], read_again: ReadAgain
) -> list[PageResult] | None:
    """None if they are not mostly the same text. `name` is the original's."""
    is_read = any(page.is_read for page in returned)
    old, new = ([line for page in pages for line in page.lines] for pages in (original, returned))
    if not (old and new):
        return None
    likeness = _MISREAD if is_read else 100
    found = aligned(body_of(old, new, likeness), body_of(new, old, likeness))
    if len(found.partners) <= _LEAST_SHARED * max(len(found.old), len(found.new)):
        return None
    shared = Counter(
        (found.new[a].line.page, found.old[b].line.page) for a, b in found.partners.items()
    )
    partners = {page: partner for (page, partner), _ in reversed(shared.most_common())}
    findings: list[list[Finding]] = [[] for _ in returned]
    edits = rewordings(found, is_read=is_read) + moves(found, is_read=is_read)
    edits = without_misreadings(edits, read_again) if is_read else edits + played_down(found)
    clauses = _clauses(found.old)
    renumbered = [edit for edit in edits if edit.is_sure and edit.is_a_renumbering]
    for edit in (edit for edit in edits if edit not in renumbered[1:]):
        page = (edit.new[0] if edit.new else edit.new_beside).line.page
        finding = _finding(edit, partners.get(page), clauses)
        if renumbered[1:] and edit is renumbered[0]:
            rest = ", ".join(f"{spelt(own.old)} to {spelt(own.new)}" for own in renumbered)
            finding = finding.model_copy(
                update={"message": f"Clauses were renumbered: {rest}", "value": None}
            )
        findings[page].append(finding)
    for listed, text in zip(findings, returned, strict=True):
        listed += _unchecked(text)
    for index, own in enumerate(original):
        page = max(range(len(returned)), key=lambda page: (shared[page, index], -abs(page - index)))
        findings[page] += (_in_the_original(box, index) for box in own.unexplained)
    return [
        PageResult(
            number=page + 1,
            verdict=worst(f.kind.verdict for f in own)
            if own or returned[page].lines
            else Verdict.BLANK,
            original=OriginalPage(file=name, page=partners[page] + 1) if page in partners else None,
            findings=tuple(own),
        )
        for page, own in enumerate(findings)
    ]


def _finding(edit: Edit, partner: int | None, clauses: dict[TextLine, str | None]) -> Finding:
    old, new = spelt(edit.old), spelt(edit.new)
    kind = Kind.REPLACED if old and new else Kind.REMOVED if old else Kind.ADDED
    message = reworded(old, new, _word_ending_with(edit.old_beside))
    if edit.is_moved:
        kind, message = Kind.MOVED, described(Kind.MOVED, shortened(old))
    elif not edit.is_sure:
        kind, message = (
            Kind.UNCHECKED,
            "This could not be read surely" + f" as “{shortened(old)}”" * bool(old),
        )
    line = (edit.old[0] if edit.old else edit.old_beside).line
    return Finding(
        kind=kind,
        score=1,
        message=message,
        box=_box(edit.new, edit.new_beside),
        original_box=_box(edit.old, edit.old_beside),
        original_text=old or None,
        value=new if edit.is_sure else None,
        clause=clauses[line],
        original_page=None if line.page == partner else line.page + 1,
    )


def _clauses(letters: list[Placed]) -> dict[TextLine, str | None]:
    clauses, number = {}, None
    for at in (at for at, own in enumerate(letters) if not own.at):
        clauses[letters[at].line] = number = clause_number(spelt(letters[at : at + 24])) or number
    return clauses


def _box(letters: list[Placed], beside: Placed) -> Fractions:
    """On the page where they begin. Where there are none, just after the letter before."""
    if letters:
        return around(own.letter.box for own in letters if own.line.page == letters[0].line.page)
    right = beside.letter.box[2]
    return right, beside.line.box[1], min(right + 0.004, 1), beside.line.box[3]


def _word_ending_with(last: Placed) -> str:
    letters = last.line.letters[: last.at + 1]
    start = max((at for at, letter in enumerate(letters) if letter.begins_a_word), default=0)
    return "".join(letter.shown for letter in letters[start:])


def _unchecked(page: PageText) -> Iterator[Finding]:
    if page.is_read:
        yield Finding(kind=Kind.UNCHECKED, score=1, message=_ONLY_READ, box=WHOLE_PAGE)
    for box in page.unexplained:
        yield Finding(kind=Kind.UNCHECKED, score=1, message=_NOT_TEXT, box=box)


def _in_the_original(box: Fractions, page: int) -> Finding:
    message = f"In the original: {_NOT_TEXT}"
    return Finding(
        kind=Kind.UNCHECKED,
        score=1,
        message=message,
        box=WHOLE_PAGE,
        original_box=box,
        original_page=page + 1,
    )
