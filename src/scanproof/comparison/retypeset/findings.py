"""The findings of a comparison by wording."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from scanproof.boxes import WHOLE_PAGE, Fractions, around, centre, grown, holds, overlap
from scanproof.comparison.clauses import clauses_of
from scanproof.comparison.retypeset.alignment import Alignment, Placed
from scanproof.comparison.retypeset.drawings import is_a_drawing
from scanproof.comparison.retypeset.edits import Edit, spelt
from scanproof.comparison.retypeset.text import NotText, PageText, TextLine
from scanproof.comparison.wording import described, reworded, shortened
from scanproof.results import Finding
from scanproof.verdicts import Kind

_MESSAGES = {
    Kind.UNCHECKED: "This is no plain text, and cannot be compared in another typesetting.",
    Kind.OVERWRITTEN: "Struck out",
    Kind.MARK: described(Kind.MARK, None),
}
_DRAWING = "A picture or a drawn box of the original is not here as it was."
_COVERED = 60  # letters; no signature hides more
_ONE_MARK = 0.02  # of the page, between two strokes


def of_all(
    edits: list[Edit], found: Alignment, returned: Sequence[PageText]
) -> Iterator[tuple[int, Finding]]:
    """Of the edits and of the ink that is no text, each with the index of its page."""
    clauses = _clauses(found.old)
    renumbered = [edit for edit in edits if edit.is_sure and edit.is_a_renumbering]
    for edit in (edit for edit in edits if edit not in renumbered[1:]):
        page = (edit.new[0] if edit.new else edit.new_beside).line.page
        finding = _finding(_beside(edit, returned[page].not_text), clauses)
        if renumbered[1:] and edit is renumbered[0]:
            rest = ", ".join(f"{spelt(own.old)} to {spelt(own.new)}" for own in renumbered)
            finding = finding.model_copy(
                update={"message": f"Clauses were renumbered: {rest}", "value": None}
            )
        yield page, finding
    for page, text in enumerate(returned):
        yield from ((page, _of_ink(own, page, found, clauses)) for own in _joined(text.not_text))


def in_the_original(text: PageText, index: int) -> Iterator[Finding]:
    for _, box in _joined(text.not_text):
        yield Finding(
            kind=Kind.UNCHECKED,
            score=1,
            message=f"In the original: {_MESSAGES[Kind.UNCHECKED]}",
            box=WHOLE_PAGE,
            original_box=box,
            original_page=index + 1,
        )


def _finding(edit: Edit, clauses: dict[TextLine, str | None]) -> Finding:
    old, new = spelt(edit.old), edit.corrected or spelt(edit.new)
    is_read = edit.is_sure and edit.is_read
    kind = Kind.REPLACED if old and new else Kind.REMOVED if old else Kind.ADDED
    message = reworded(old, new, _word_ending_with(edit.old_beside))
    if any(is_a_drawing(own.letter) for own in edit.old + edit.new) and not (old or new):
        kind, message, is_read = Kind.UNCHECKED, _DRAWING, False
    elif edit.is_moved:
        kind, message = Kind.MOVED, described(Kind.MOVED, shortened(old))
    elif not edit.is_sure:
        kind, message = (
            Kind.UNCHECKED,
            "This could not be read surely" + f" as “{shortened(old)}”" * bool(old),
        )
    elif not is_read:
        message = described(kind, shortened(old))
    line = (edit.old[0] if edit.old else edit.old_beside).line
    return Finding(
        kind=kind,
        score=1,
        message=message,
        box=_box(edit.new, edit.new_beside),
        original_box=_box(edit.old, edit.old_beside),
        original_text=old or None,
        value=new if is_read else None,
        clause=clauses.get(line),
        original_page=line.page + 1,
    )


def _clauses(letters: list[Placed]) -> dict[TextLine, str | None]:
    lines = [list(own) for _, own in groupby(letters, lambda own: own.line)]
    clauses = clauses_of([(own[0].line.box, spelt(own)) for own in lines])
    return {own[0].line: clause for own, clause in zip(lines, clauses, strict=True)}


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


def _beside(edit: Edit, ink: list[NotText]) -> Edit:
    """Words that lie under a pen or a stamp are easily misread."""
    box = _box(edit.new, edit.new_beside)
    is_covered = len(edit.old + edit.new) < _COVERED and any(overlap(box, own.box) for own in ink)
    return replace(edit, is_sure=False) if is_covered else edit


def _joined(ink: list[NotText]) -> list[NotText]:
    """The parts of one signature or one strike."""
    done: list[NotText] = []
    for new in ink:
        reach = grown(new.box, _ONE_MARK)
        near = [own for own in done if own.kind is new.kind and overlap(reach, own.box)]
        whole = NotText(new.kind, around(own.box for own in (new, *near)))
        done = [*(own for own in done if own not in near), whole]
    return done


def _of_ink(
    ink: NotText, page: int, found: Alignment, clauses: dict[TextLine, str | None]
) -> Finding:
    """It is placed in the original by the letters that lie under it, or else by the nearest."""

    def distance(at: int) -> float:
        box = found.new[at].letter.box
        return abs(box[0] - ink.box[0]) + 4 * abs(box[3] - ink.box[3])

    here = [at for at in found.partners if found.new[at].line.page == page]
    under = [at for at in here if holds(ink.box, centre(found.new[at].letter.box))]
    old = [found.old[found.partners[at]] for at in under or sorted(here, key=distance)[:1]]
    if len(old) > 2 and old[-1].letter.begins_a_word:  # the stroke ran on to the next word
        old.pop()
    quote = spelt(old) if ink.kind is Kind.OVERWRITTEN and under else None
    return Finding(
        kind=ink.kind,
        score=1,
        message=described(ink.kind, quote, _MESSAGES[ink.kind]),
        box=ink.box,
        original_box=_box(old, old[0]) if old else None,
        original_text=quote,
        clause=clauses[old[0].line] if old else None,
        original_page=old[0].line.page + 1 if old else None,
    )
