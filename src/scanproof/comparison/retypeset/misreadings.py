"""Testing what was read on a scan against the text that was expected there."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from scanproof.comparison.retypeset.alignment import Alignment, Placed
from scanproof.comparison.retypeset.edits import Edit
from scanproof.comparison.retypeset.text import Answer, Question
from scanproof.documents.words import look_alike

ReadAgain = Callable[[list[Question]], list[Answer]]
# Log odds against the expected text, of both readers together. Between them lies `unchecked`.
# One word in thousands is edited, and one figure in hundreds.
_SAME_WORD, _SAME_FIGURE, _OTHER = 7.0, 3.0, 9.0
_LEANING, _UNMISTAKABLE = 2.0, 9.0  # of one reader
_PLAIN = -0.3  # a log-likelihood
_LONGEST_SLIP, _MOST_MISREAD = 100, 10  # letters


def without_misreadings(edits: list[Edit], found: Alignment, read_again: ReadAgain) -> list[Edit]:
    """Either document may be a scan."""
    edits = [edit for edit in edits if edit.is_moved or not look_alike(*_texts(edit))]
    edits = _each_tested(list(map(_reversed, edits)), read_again)
    edits = [_reversed(replace(own, is_sure=own.is_sure and not own.corrected)) for own in edits]
    return _each_tested([*edits, *_doubtful_figures(found)], read_again)


def _reversed(edit: Edit) -> Edit:
    return Edit(edit.old, edit.new, edit.old_beside, edit.new_beside, edit.is_sure, edit.is_moved)


def _each_tested(edits: list[Edit], read_again: ReadAgain) -> list[Edit]:
    asked = [_question(edit) for edit in edits]
    answers = iter(read_again([question for question in asked if question]))
    tested = (
        _tested(edit, question, next(answers)) if question else _as_read(edit)
        for edit, question in zip(edits, asked, strict=True)
    )
    return [edit for edit in tested if edit]


def _as_read(edit: Edit) -> Edit:
    """Of a passage that is too long to be a slip, or a line's end and the next one's start."""
    is_read = all(own.letter.is_sure or not own.line.strip for own in edit.new)
    is_long = abs(len(edit.new) - len(edit.old)) > _MOST_MISREAD
    return replace(edit, is_sure=edit.is_sure and (is_read or is_long), is_read=is_read)


def _tested(edit: Edit, question: Question, answer: Answer) -> Edit | None:
    """None if it was a misreading."""
    fits, expected = answer.fits, question.expected
    if not fits:
        return replace(edit, is_sure=False)
    others = [text for text in fits if not look_alike(text, expected)]
    if not others:
        return None
    best, *rest = sorted(others, key=lambda text: -sum(fits[text]))
    odds = [a - b for a, b in zip(fits[best], fits[expected], strict=True)]
    is_a_figure = any(map(str.isdigit, expected))
    # The second reader is apt to pass over a point or a sign.
    is_plain = odds[0] > _UNMISTAKABLE and (is_a_figure or len(best) != len(expected))
    if sum(odds) < (_SAME_FIGURE if is_a_figure else _SAME_WORD) and not is_plain:
        return None
    # Broken print fits no text well, and the expected one least.
    is_legible = max(fits[best]) > _PLAIN and min(fits[best]) > -_UNMISTAKABLE
    # A scan in black and white loses a comma's tail.
    is_legible &= not question.line.is_bilevel or best.replace(",", ".") != expected.replace(
        ",", "."
    )
    is_sure = edit.is_sure and is_legible and sum(odds) > _OTHER and min(odds) > _LEANING
    is_read = all(sum(fits[best]) - sum(fits[text]) > _LEANING for text in rest)
    if best == question.line.text[question.span.start : question.span.stop]:
        return replace(edit, is_sure=is_sure, is_read=is_read)
    is_read &= len(question.span) == len(edit.new)
    return replace(edit, is_sure=is_sure, is_read=is_read, corrected=answer.spaced)


def _doubtful_figures(found: Alignment) -> Iterator[Edit]:
    """Those that read as expected, though not surely. A point or a sign is easily passed over."""
    words: list[list[int]] = []
    for at, own in enumerate(found.new):
        words += [[]] * (own.letter.begins_a_word or not own.at)
        words[-1].append(at)
    for word in (word for word in words if all(at in found.partners for at in word)):
        new, old = [found.new[at] for at in word], [found.old[found.partners[at]] for at in word]
        letters = [own.letter for own in new]
        if any(own.text.isdigit() for own in letters) and not all(own.is_sure for own in letters):
            yield Edit(new, old, new[0], old[0])


def _texts(edit: Edit) -> tuple[str, str]:
    return _text(edit.old), _text(edit.new)


def _text(letters: list[Placed]) -> str:
    return "".join(own.letter.text for own in letters)


def _question(edit: Edit) -> Question | None:
    parts, old = [list(own) for _, own in groupby(edit.new, lambda own: own.line)], _text(edit.old)
    # Of a word that is divided, only the half that differs.
    if len(parts) > 1 and old.startswith(first := _text(parts[0])):
        parts, old = parts[1:], old.removeprefix(first)
    elif len(parts) > 1 and old.endswith(last := _text(parts[-1])):
        parts, old = parts[:-1], old.removesuffix(last)
    new = parts[0] if parts else []
    line = (new[0] if new else edit.new_beside).line
    if edit.is_moved or len(parts) > 1 or not line.strip or len(old) > _LONGEST_SLIP:
        return None
    start = new[0].at if new else edit.new_beside.at + 1
    return Question(line, range(start, new[-1].at + 1 if new else start), old)
