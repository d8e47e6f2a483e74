"""Headers, footers, page numbers and the headings of tables."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise, permutations

from rapidfuzz import fuzz, process

from scanproof.comparison.retypeset.text import TextLine

_EDGE_ROWS = 2
_SAME_PLACE = 0.015  # of the page


def body_of(own: Sequence[TextLine], other: Sequence[TextLine], likeness: float) -> list[TextLine]:
    """Without what follows the pages and not the text. From `likeness` per cent, texts agree."""
    running = _running(own, other, likeness)
    body = [line for line in own if line not in running]
    headings = _repeated_headings(body)
    return [line for line in body if line not in headings]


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


def _running(own: Sequence[TextLine], other: Sequence[TextLine], likeness: float) -> set[TextLine]:
    """Those of `own` that either document repeats in one place, and that both have."""
    edges = [
        {line: _unnumbered(line, each[-1].page + 1) for line in at_an_edge(each)}
        for each in (own, other)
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
    return {
        line
        for line, text in edges[0].items()
        if all(
            process.extractOne(text, texts, scorer=fuzz.ratio, score_cutoff=likeness)
            for texts in (repeated, set(edges[1].values()))
        )
    }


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


def _unnumbered(line: TextLine, pages: int) -> str:
    """Without its own page's number and the count of pages."""
    return re.sub(rf"(?<!\d)(?<!\d[.,])({line.page + 1}|{pages})(?![.,]?\d)", "#", line.text)
