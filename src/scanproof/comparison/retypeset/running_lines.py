"""Headers, footers, page numbers and the headings of tables."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise, permutations
from typing import NamedTuple

from rapidfuzz import fuzz, process

from scanproof.comparison.retypeset.text import TextLine, page_numbers, without_numbers

_ALIKE = 70  # per cent
_EDGE_ROWS = 2
_SAME_PLACE = 0.015  # of the page


class Parted(NamedTuple):
    body: list[TextLine]
    unlike: list[tuple[TextLine, TextLine]]  # running lines, each with the other document's


def body_of(own: Sequence[TextLine], other: Sequence[TextLine], *, is_original: bool) -> Parted:
    """Sets aside what follows the pages and not the text."""
    running = _running(own, other, is_original=is_original)
    body = [line for line in own if line not in running]
    headings = _repeated_headings(body)
    changed = [(line, its) for line, its in running.items() if its]
    return Parted([line for line in body if line not in headings], changed)


def at_an_edge(lines: Sequence[TextLine]) -> set[TextLine]:
    """Those in the first and the last rows of their pages."""
    found: set[TextLine] = set()
    for _, group in groupby(lines, lambda line: line.page):
        own = list(group)
        for way in (1, -1):
            levels = sorted(way * (line.box[1] + line.box[3]) / 2 for line in own)
            rows = [
                b for a, b in zip([-2, *levels], levels, strict=False) if b - a > _SAME_PLACE / 2
            ]
            last = rows[:_EDGE_ROWS][-1] + _SAME_PLACE / 2
            found.update(line for line in own if way * (line.box[1] + line.box[3]) / 2 < last)
    return found


def _running(
    own: Sequence[TextLine], other: Sequence[TextLine], *, is_original: bool
) -> dict[TextLine, TextLine | None]:
    """Those of `own` that either document repeats in one place, and that both have.

    Where the other's is only alike, it is given.
    """
    edges = [
        {line: without_numbers(line.text, numbers[line.page]) for line in each if line in edge}
        for each, edge, numbers in (
            (side, at_an_edge(side), page_numbers(side)) for side in (own, other)
        )
    ]
    repeated = set()
    for edge in edges:
        places: dict[str, list[TextLine]] = defaultdict(list)
        for line, text in edge.items():
            places[text].append(line)
        repeated |= {text for text, lines in places.items() if _recur(lines)}
    # Boilerplate may come to stand at the top of two pages, but it also stands further down.
    repeated -= {
        line.text
        for each, edge in zip((own, other), edges, strict=True)
        for line in each
        if line not in edge
    }
    running: dict[TextLine, TextLine | None] = {}
    for line, text in edges[0].items():
        its = process.extractOne(text, edges[1], scorer=fuzz.ratio, score_cutoff=_ALIKE)
        # A line of the original that is only like a header is text, unless it may be misread.
        may_differ = bool(line.strip) or not is_original
        if its and (text in repeated or (may_differ and its[0] in repeated)):
            running[line] = None if its[0] == text else its[2]
    return running


def _repeated_headings(lines: Sequence[TextLine]) -> set[TextLine]:
    """Cells without figures that open a page, and stood in the same columns on an earlier one."""
    earliest: dict[str, TextLine] = {}
    for line in lines:
        earliest.setdefault(line.text, line)
    found = [
        line
        for line in at_an_edge(lines)
        if line.box[1] < 0.5
        and (first := earliest[line.text]).page < line.page
        and abs(first.box[0] - line.box[0]) < _SAME_PLACE
        and not any(map(str.isdigit, line.text))
    ]
    return {
        a
        for a, b in permutations(found, 2)
        if a.page == b.page and abs(a.box[1] - b.box[1]) < _SAME_PLACE / 2
    }


def _recur(lines: list[TextLine]) -> bool:
    ordered = sorted(lines, key=lambda line: line.box[1])
    return any(a.page != b.page and b.box[1] - a.box[1] < _SAME_PLACE for a, b in pairwise(ordered))
