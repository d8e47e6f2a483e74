"""From an alignment to edits in whole words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scanproof.comparison.retypeset.alignment import Alignment, Placed
from scanproof.comparison.retypeset.text import CLAUSE_NUMBER, spaced, without_numbers

_NUMBERS_END = 0.3  # of the page's width
_DIVIDED = re.compile(r"[^\W\d]-[^\W\d]")


@dataclass(frozen=True)
class Edit:
    new: list[Placed]
    old: list[Placed]
    new_beside: Placed  # the letter before it, on either side
    old_beside: Placed
    is_sure: bool = True
    is_moved: bool = False
    is_read: bool = True  # it may be sure that the words changed, and not what they became
    corrected: str | None = None  # by a second reading

    def is_a_page_number(self, before: dict[int, set[int]], now: dict[int, set[int]]) -> bool:
        """Each side has its own page's number or its count of pages, and else they agree."""
        old, new = (
            own and without_numbers(spelt(own), numbers[own[0].line.page])
            for own, numbers in ((self.old, before), (self.new, now))
        )
        return old == new

    @property
    def is_a_renumbering(self) -> bool:
        """An amount such as 4.5 looks the same, and stands further right."""
        return all(
            own
            and not own[0].at
            and own[0].line.box[0] < _NUMBERS_END
            and CLAUSE_NUMBER.fullmatch(spelt(own))
            for own in (self.new, self.old)
        )


def rewordings(found: Alignment, *, is_read: bool) -> list[Edit]:
    sides = found.new, found.old
    displaced = [{at for pair in found.displaced for at in pair[side]} for side in (0, 1)]
    edits: list[Edit] = []
    last_end = -1
    for gap in found.gaps():
        changed = [
            [
                at
                for at in gap[side]
                if at not in displaced[side]
                and not _divides_a_word(sides[side], at, sides[1 - side], gap[1 - side].stop)
            ]
            for side in (0, 1)
        ]
        if not any(changed):
            continue
        before, after = _rest_of_the_words(found, gap, changed)
        is_joined = bool(edits) and before > 0 and gap[0].start - before < last_end
        before, last_end = gap[0].start - last_end if is_joined else before, gap[0].stop + after
        new, old = (
            letters[own.start - before : own.start]
            + [letters[at] for at in inside]
            + letters[own.stop : own.stop + after]
            for letters, own, inside in zip(sides, gap, changed, strict=True)
        )
        # What a scan only lacks is as sure as the original's print is dark.
        is_lacking = is_read and not changed[0]
        is_sure = not is_lacking or all(found.old[at].letter.is_sure for at in changed[1])
        if is_joined:
            first = edits.pop()
            is_sure &= first.is_sure
            edits.append(replace(first, new=first.new + new, old=first.old + old, is_sure=is_sure))
        else:
            beside = [
                letters[max(own.start - 1, 0)] for letters, own in zip(sides, gap, strict=True)
            ]
            edits.append(Edit(new, old, beside[0], beside[1], is_sure))
    return edits


def spelt(letters: Sequence[Placed]) -> str:
    return spaced(own.letter for own in letters)


def _divides_a_word(letters: list[Placed], at: int, others: list[Placed], there: int) -> bool:
    """A hyphen at the end of a line, where the other text goes on within a word."""
    around = "".join(own.letter.text for own in letters[max(at - 1, 0) : at + 2])
    ends_its_line = letters[at].at == len(letters[at].line.letters) - 1
    goes_on = there < len(others) and not others[there].letter.begins_a_word
    return ends_its_line and goes_on and bool(_DIVIDED.fullmatch(around))


def _rest_of_the_words(
    found: Alignment, gap: tuple[range, range], changed: list[list[int]]
) -> tuple[int, int]:
    """How many agreeing letters before and after it take, until a word begins in both texts."""

    def begins(new: int, old: int) -> bool:
        pairs = (found.new, new), (found.old, old)
        return all(at >= len(own) or own[at].letter.begins_a_word for own, at in pairs)

    (new, old), before, after = gap, 0, 0
    firsts = [own[0] if own else span.stop for own, span in zip(changed, gap, strict=True)]
    while (
        not begins(*firsts) and found.partners.get(new.start - before - 1) == old.start - before - 1
    ):
        before += 1
        firsts = [new.start - before, old.start - before]
    while (
        not begins(new.stop + after, old.stop + after)
        and found.partners.get(new.stop + after) == old.stop + after
    ):
        after += 1
    return before, after
