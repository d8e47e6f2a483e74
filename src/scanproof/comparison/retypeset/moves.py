"""Text that both documents have, and that stands in another order or another cell."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, groupby

from scanproof.comparison.retypeset.alignment import Alignment, lines_of
from scanproof.comparison.retypeset.edits import Edit
from scanproof.comparison.retypeset.running_lines import at_an_edge
from scanproof.comparison.retypeset.text import TextLine

_OTHER_COLUMN, _SAME_ROW, _WIDEST_CELL = 0.1, 0.03, 0.25  # of the page
_FIGURE = re.compile(r"\D{0,4}\d[\d.,]*\D{0,4}")
Move = tuple[range, range]  # new letters, and old ones


def moves(found: Alignment, *, is_read: bool) -> list[Edit]:
    # On a scan, cells that say the same, such as two signature blocks, are matched in any order.
    counts = Counter(line.text for line in lines_of(found.old) if is_read)
    spans = *_out_of_order(found, is_read=is_read), *_in_another_cell(found)
    moved = [span for span in spans if counts[found.old[span[1].start].line.text] < 2]
    moved += _in_another_row(found) if is_read else ()
    texts = (
        (found.new[a.start : a.stop], found.old[b.start : b.stop]) for a, b in dict.fromkeys(moved)
    )
    return [Edit(new, old, new[0], old[0], is_moved=True) for new, old in texts]


def _in_another_row(found: Alignment) -> Iterator[Move]:
    """Short cells that now stand beside a line that nothing like them stood beside."""
    starts = _line_starts(found) | {new.start: old.start for new, old in found.displaced}
    rows = [
        (found.new[a].line, found.old[b].line) for a, b in starts.items() if not found.old[b].at
    ]
    lines = lines_of(found.old)
    for new, old in found.displaced:
        line, its = found.new[new.start].line, found.old[old.start].line
        is_small = its.box[2] - its.box[0] < _WIDEST_CELL and its.box[3] - its.box[1] < _SAME_ROW
        if not is_small or len(old) != len(its.letters):
            continue
        for now, before in ((now, before) for now, before in rows if _are_level(now, line)):
            twins = [own for own in lines if own.text == before.text]
            there = [cell for cell in lines if any(_are_level(cell, twin) for twin in twins)]
            # A heading to the left of a tall cell may come to stand beside any of its lines.
            is_a_cell = len(now.letters) == len(before.letters) and (
                now.box[0] < line.box[0] or _FIGURE.fullmatch(before.text)
            )
            is_replaced = any(_share_a_column(cell, its) for cell in there)
            if (is_a_cell or is_replaced) and all(cell.text != its.text for cell in there):
                yield new, old


def _out_of_order(found: Alignment, *, is_read: bool) -> Iterator[Move]:
    """A scan is read across its rows, which mixes a table's cells. So there only columns count."""
    places = _line_starts(found) | {new.start: old.start for new, old in found.displaced}
    edges = at_an_edge(lines_of(found.new))
    for new, old in _joined(found.displaced):
        line, its = found.new[new.start].line, found.old[old.start].line
        column = [
            at for at in places if at not in new and _share_a_column(found.new[at].line, line)
        ]
        above = max((at for at in column if at < new.start), default=-1)
        below = min((at for at in column if at > new.start), default=-1)
        is_in_order = places.get(above, -1) < old.start < places.get(below, len(found.old))
        has_kept_its_place = abs(line.box[1] - its.box[1]) < _SAME_ROW and _share_a_column(
            line, its
        )
        is_a_header = len(new) == len(line.letters) and line in edges and has_kept_its_place
        if not (is_a_header or (is_read and is_in_order)):
            yield new, old


def _in_another_cell(found: Alignment) -> Iterator[Move]:
    """Such a line keeps its place in the file's order, and yet says something else."""
    whole = [
        (at, other, found.new[at].line, found.old[other].line)
        for at, other in _line_starts(found).items()
        if not found.old[other].at and found.new[at].line.text == found.old[other].line.text
    ]
    moved = [
        (at, other, own)
        for at, other, own, its in whole
        if min(abs(own.box[side] - its.box[side]) for side in (0, 2)) > _OTHER_COLUMN
    ]
    for _, on_a_page in groupby(whole, lambda entry: (entry[2].page, entry[3].page)):
        for (at, other, own, its), (*_, later, its_later) in combinations(on_a_page, 2):
            if _is_above(later, own) and _is_above(its, its_later):
                moved.append((at, other, own))
    for at, other, line in moved:
        yield range(at, at + len(line.letters)), range(other, other + len(line.letters))


def _line_starts(found: Alignment) -> dict[int, int]:
    return {new: old for new, old in found.partners.items() if not found.new[new].at}


def _joined(lines: list[Move]) -> list[Move]:
    runs: list[Move] = []
    for new, old in lines:
        if runs and (runs[-1][0].stop, runs[-1][1].stop) == (new.start, old.start):
            new, old = (range(a.start, b.stop) for a, b in zip(runs.pop(), (new, old), strict=True))
        runs.append((new, old))
    return runs


def _are_level(first: TextLine, second: TextLine) -> bool:
    middle = (first.box[1] + first.box[3]) / 2
    is_another = first is not second and first.page == second.page
    return is_another and second.box[1] < middle < second.box[3]


def _is_above(first: TextLine, second: TextLine) -> bool:
    return first.box[3] <= second.box[1] and _share_a_column(first, second)


def _share_a_column(first: TextLine, second: TextLine) -> bool:
    return first.box[0] < second.box[2] and second.box[0] < first.box[2]
