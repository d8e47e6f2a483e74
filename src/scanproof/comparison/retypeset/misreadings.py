"""Testing each edit that was read on a scan against the text that was expected there."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from scanproof.comparison.retypeset.edits import Edit
from scanproof.comparison.retypeset.text import TextLine

Questions = dict[TextLine, list[str]]
ReadAgain = Callable[[Questions], dict[TextLine, list[float]]]
_SAME, _OTHER = 2.0, 6.0  # log odds for what was read; between them lies `unchecked`
_LONGEST_SLIP = 40  # letters
_ALIKE_IN_PRINT = str.maketrans("I|CKOPSUVWXZ{}", "llckopsuvwxz[]")


def without_misreadings(edits: list[Edit], read_again: ReadAgain) -> list[Edit]:
    edits = [edit for edit in edits if edit.is_moved or not _looks_alike(edit)]
    asked = [_question(edit) for edit in edits]
    questions: Questions = defaultdict(list)
    for line, expected in filter(None, asked):
        questions[line].append(expected)
    answers = {line: iter(own) for line, own in read_again(questions).items()}
    kept = []
    for edit, question in zip(edits, asked, strict=True):
        odds = next(answers[question[0]]) if question else None
        if odds is None or odds > _SAME:
            kept.append(replace(edit, is_sure=edit.is_sure and (odds is None or odds > _OTHER)))
    return kept


def _looks_alike(edit: Edit) -> bool:
    old, new = ("".join(own.letter.text for own in side) for side in (edit.old, edit.new))
    return old.translate(_ALIKE_IN_PRINT) == new.translate(_ALIKE_IN_PRINT)


def _question(edit: Edit) -> tuple[TextLine, str] | None:
    """Its line, and what that would say without it."""
    first, last = (edit.new[0], edit.new[-1]) if edit.new else (edit.new_beside,) * 2
    line = first.line
    if edit.is_moved or last.line != line or not line.strip or len(edit.old) > _LONGEST_SLIP:
        return None
    start = first.at + (not edit.new)
    old = "".join(own.letter.text for own in edit.old)
    return line, line.text[:start] + old + line.text[last.at + 1 :]
