"""Which letters of the returned text are which of the original's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Postfix, Prefix

from scanproof.comparison.retypeset.text import CLAUSE_NUMBER, Letter, TextLine

_NO_COINCIDENCE = 25  # letters in a row
_FOUND = 0.7  # of a line
_ALIKE = 60  # per cent
_A_PAGE = 3000  # letters
_ROUNDS = 3


class Placed(NamedTuple):
    letter: Letter
    line: TextLine
    at: int  # in its line


@dataclass(frozen=True)
class Alignment:
    old: list[Placed]
    new: list[Placed]
    partners: dict[int, int]  # from new letters to old ones, of the text that kept its order
    displaced: list[tuple[range, range]]  # new and old letters of lines that stand out of it

    def of_displaced(self) -> Iterator[Alignment]:
        """Of each displaced line by itself."""
        for own, other in self.displaced:
            yield _plainly(self.old[other.start : other.stop], self.new[own.start : own.stop])

    def gaps(self) -> Iterator[tuple[range, range]]:
        """New and old letters between those that agree. Displaced ones are still among them."""
        new = old = 0
        for own, other in [*sorted(self.partners.items()), (len(self.new), len(self.old))]:
            if (own, other) != (new, old):
                yield range(new, own), range(old, other)
            new, old = own + 1, other + 1


def aligned(original: Sequence[TextLine], returned: Sequence[TextLine]) -> Alignment:
    old, new = _placed(original), _placed(returned)
    before, now = ("".join(each.letter.text for each in own) for own in (old, new))
    lines = [range(at, at + len(own.line.letters)) for at, own in enumerate(new) if not own.at]
    # A number that the original has further on was renumbered, and did not move.
    lines = [line for line in lines if not CLAUSE_NUMBER.fullmatch(now[line.start : line.stop])]
    lines = [line for line in lines if len(line) > 1 or now[line.start] not in "-.,'"]  # or is dust
    displaced: list[tuple[range, range]] = []
    for turn in range(_ROUNDS + 1):
        partners = _in_order(new, old, displaced)
        taken = {*partners.values(), *(at for _, own in displaced for at in own)}
        settled, anchor, count = [own for own, _ in displaced], 0, len(displaced)
        for line in lines if turn < _ROUNDS else ():
            found = [partners[at] for at in line if at in partners]
            anchor = found[0] if found else anchor
            if len(found) < _FOUND * len(line) and line not in settled:
                taken.difference_update(found)
                text = now[line.start : line.stop]
                places = _free_places(text, before, old, taken)
                place = min(places, key=lambda own: abs(own.start - anchor), default=None)
                if place := place or _likest_place(text, before, old, taken, found, anchor):
                    displaced.append((line, place))
                taken.update(place or found)
        if len(displaced) == count:
            break
    partners = _parted_alike(partners, new, old)
    return Alignment(old, new, partners, sorted(displaced, key=lambda pair: pair[0].start))


def line_by_line(original: TextLine, returned: TextLine) -> Alignment:
    return _plainly(_placed([original]), _placed([returned]))


def _plainly(old: list[Placed], new: list[Placed]) -> Alignment:
    return Alignment(old, new, _parted_alike(_in_order(new, old, []), new, old), [])


def lines_of(letters: Sequence[Placed]) -> list[TextLine]:
    return [own.line for own in letters if not own.at]


def _placed(lines: Sequence[TextLine]) -> list[Placed]:
    placed: list[Placed] = []
    for line in lines:
        for at, letter in enumerate(line.letters):
            goes_on = not at and placed and placed[-1].letter.text == "-"
            placed.append(
                Placed(letter._replace(begins_a_word=False) if goes_on else letter, line, at)
            )
    return placed


def _in_order(
    new: list[Placed], old: list[Placed], displaced: list[tuple[range, range]]
) -> dict[int, int]:
    """The longest common subsequence, less the letters that agree by chance amid a change."""
    left_out = [{at for pair in displaced for at in pair[side]} for side in (0, 1)]
    kept = [
        [at for at in range(len(own)) if at not in out]
        for own, out in zip((new, old), left_out, strict=True)
    ]
    letters = [
        [own[at].letter for at in places] for own, places in zip((new, old), kept, strict=True)
    ]
    now, before = ("".join(letter.text for letter in own) for own in letters)
    blocks = _common_blocks(now, before)
    for index in range(len(blocks) - 1):
        (a, b, size), (c, d, length) = blocks[index : index + 2]
        gaps = range(a + size, c), range(b + size, d)
        if not all(gaps):
            step = _slide(letters[not gaps[0]], gaps[not gaps[0]], range(-size, length))
            blocks[index : index + 2] = (a, b, size + step), (c + step, d + step, length - step)
    return {kept[0][a + n]: kept[1][b + n] for a, b, size in blocks for n in range(size)}


def _common_blocks(now: str, before: str) -> list[tuple[int, int, int]]:
    """Each is a start in either text and a length. The first and the last may be empty."""
    common = Indel.opcodes(now, before).as_matching_blocks()
    blocks, index = [(0, 0, 0), *((block.a, block.b, block.size) for block in common)], 1
    while index < len(blocks) - 1:
        (a, b, size), (own, other, length), (c, d, _) = blocks[index - 1 : index + 2]
        around = max(own - a, other - b) - size, max(c - own, d - other) - length
        if length < _NO_COINCIDENCE and length <= min(around):
            del blocks[index]
            index = max(index - 1, 1)
        else:
            index += 1
    # Those chance letters may have been taken from the very text that borders on the change.
    for index in range(len(blocks) - 1):
        (a, b, size), (c, d, length) = blocks[index : index + 2]
        end = Postfix.similarity(now[a + size : c], before[b + size : d])
        start = Prefix.similarity(now[a + size : c - end], before[b + size : d - end])
        blocks[index : index + 2] = (a, b, size + start), (c - end, d - end, length + end)
    return blocks


def _slide(letters: list[Letter], gap: range, room: range) -> int:
    """What only one text has can often be taken from several places. Whole words are best."""
    for step in range(max(room.start, -_NO_COINCIDENCE), min(room.stop, _NO_COINCIDENCE)):
        first, second = (
            [letter.text for letter in letters[min(at, at + step) : max(at, at + step)]]
            for at in (gap.start, gap.stop)
        )
        if first == second and all(
            letters[at + step].begins_a_word for at in (gap.start, gap.stop)
        ):
            return step
    return 0


def _parted_alike(partners: dict[int, int], new: list[Placed], old: list[Placed]) -> dict[int, int]:
    """Between digits a space does count: 75 and 900 are not 759 and 00."""
    return {
        at: other
        for at, other in partners.items()
        if not (at and (new[at - 1].letter.text + new[at].letter.text).isdigit())
        or new[at].letter.begins_a_word == old[other].letter.begins_a_word
    }


def _likest_place(
    text: str, before: str, old: list[Placed], taken: set[int], found: list[int], anchor: int
) -> range | None:
    """For a line that was also changed or misread: one to three of the original's free lines."""
    near = range(max(anchor - _A_PAGE, 0), min(anchor + _A_PAGE, len(old)))
    starts = [at for at in near if not old[at].at] + [len(old)] * (near.stop == len(old))
    places = (
        range(a, b) for lines in (1, 2, 3) for a, b in zip(starts, starts[lines:], strict=False)
    )
    likeness = {
        place: score
        for place in places
        if (score := fuzz.ratio(text, before[place.start : place.stop], score_cutoff=_ALIKE))
        and len(taken.intersection(place)) < len(place) / 4
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    is_in_order = best and sum(at in best for at in found) > len(text) / 4
    return None if is_in_order else best


def _free_places(text: str, before: str, old: list[Placed], taken: set[int]) -> Iterator[range]:
    """Where the original has it as whole words, most of which nothing else has claimed."""
    for found in re.finditer(re.escape(text), before):
        place = range(*found.span())
        ends = (old[at] for at in (place.start, place.stop) if at < len(old))
        is_whole = all(each.letter.begins_a_word or not each.at for each in ends)
        if is_whole and len(taken.intersection(place)) < len(place) / 2:
            yield place
