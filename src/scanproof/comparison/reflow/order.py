"""Which displaced words changed their place in the text, rather than only sliding along."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from scanproof.comparison.reflow.flow import STILL, Flow, Shift, Word, are_close
from scanproof.pixels import Rect

_RUNNING_LINES = 3  # a header or footer has no more, and spilled text passes it freely


@dataclass(frozen=True)
class Run:
    """Words that follow each other on one line, both on the original and on the scan."""

    flow: Flow
    words: list[Word]
    origin: Rect
    place: Rect

    @property
    def shift(self) -> Shift:
        return self.words[0].shift or STILL

    @property
    def column(self) -> Rect:
        return self.words[0].column

    @property
    def column_on_scan(self) -> Rect:
        is_inside = self.column.left <= self.place.centre[0] <= self.column.right
        return self.column if is_inside else self.place


def runs_of(flow: Flow) -> list[Run]:
    groups: list[list[Word]] = []
    for word in (word for word in flow.words if word.shift):
        last = groups[-1][-1] if groups else None
        gap = word.place.left - last.place.right if last else 0
        if (
            last
            and last.line == word.line
            and _level(last.place, word.place)
            and -4 < gap < 3 * word.box.height
        ):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [
        Run(flow, words, Rect.around(w.box for w in words), Rect.around(w.place for w in words))
        for words in groups
    ]


def moved_runs(own: Flow, neighbours: list[Flow]) -> list[Run]:
    runs = runs_of(own)
    # The direction of writing is unknown, and the true one explains the wraps.
    moved = min((_out_of_order(runs, direction) for direction in (1, -1)), key=len)
    moved += [run for run in runs if run not in moved and _left_its_cell(run, runs)]
    for flow in neighbours:
        spilled = runs_of(flow)
        moved += [run for run in spilled if not _spilled_over(run, runs)]
    return moved


def forget_chance_finds(neighbour: Flow, own: Flow) -> None:
    """An inserted word may well be on the next page too, without having come from there."""
    own_runs = runs_of(own)
    for run in runs_of(neighbour):
        if len(run.words) < 4 and not _spilled_over(run, own_runs):
            for word in run.words:
                word.shift = None


def _level(a: Rect, b: Rect) -> bool:
    return abs(a.centre[1] - b.centre[1]) < 0.5 * max(a.height, b.height)


def _share_a_column(a: Rect, b: Rect) -> bool:
    return a.left < b.right and b.left < a.right


def _sequence(a: Rect, b: Rect, direction: int) -> float:
    """Positive if `b` is read after `a` in one column."""
    across, down = np.subtract(b.centre, a.centre)
    return float(direction * across if _level(a, b) else down)


def _out_of_order(runs: list[Run], direction: int) -> list[Run]:
    """The least text whose removal leaves the rest in its old order."""
    conflicts = np.zeros((len(runs), len(runs)), bool)
    for (i, a), (j, b) in combinations(enumerate(runs), 2):
        if a.shift == b.shift or not _share_a_column(a.column, b.column):
            continue
        if _share_a_column(a.column_on_scan, b.column_on_scan):
            before, after = (
                _sequence(a.origin, b.origin, direction),
                _sequence(a.place, b.place, direction),
            )
            conflicts[i, j] = conflicts[j, i] = before * after < 0
    widths = np.array([run.origin.width for run in runs], float)
    moved = []
    while conflicts.any():
        worst = int((conflicts @ widths).argmax())
        conflicts[worst] = conflicts[:, worst] = False
        moved.append(runs[worst])
    return moved


def _is_cell(run: Run) -> bool:
    """A short line that is not the end of a paragraph of prose."""
    layout = run.flow.layout
    paragraph = layout.paragraphs[run.words[0].paragraph]
    widest = run.origin.width if paragraph.kind == "table" else run.column.width
    is_whole_line = len(run.words) == len(run.flow.lines[run.words[0].line])
    return is_whole_line and widest < 16 * layout.letter_px


def _left_its_cell(run: Run, runs: list[Run]) -> bool:
    """An amount in another column or row keeps its place in the order, yet says something else."""
    if not _is_cell(run):
        return False
    height, (across, down) = run.origin.height, run.shift
    in_table = run.flow.layout.paragraphs[run.words[0].paragraph].kind == "table"
    row = [
        other
        for other in runs
        if other is not run
        and _level(other.origin, run.origin)
        and (other.words[0].paragraph == run.words[0].paragraph if in_table else _is_cell(other))
    ]
    companions = [  # a heading travels with its paragraph
        other
        for other in runs
        if other.origin.overlaps(run.origin.grown(0, 3 * height))
        and are_close(other.shift, run.shift, height // 2)
        and not _is_cell(other)
    ]
    if companions:
        return False
    if row and all(abs(down - other.shift[1]) > 0.7 * height for other in row):
        usual = np.median([other.shift[1] for other in runs])
        return bool(abs(down - usual) >= min(abs(other.shift[1] - usual) for other in row))
    changed_column = abs(down) > 0.3 * len(run.flow.image)
    with_its_row = bool(row) and all(abs(across - other.shift[0]) < height for other in row)
    return abs(across) > 3 * height and not changed_column and not with_its_row


def _spilled_over(run: Run, own: list[Run]) -> bool:
    """True if it left one page and entered the next at their very ends."""
    towards_break = -run.flow.page_offset

    def lines_beyond(box: Rect, column: Rect, others: list[Rect], side: int) -> int:
        beyond = [
            o
            for o in others
            if _share_a_column(o, column) and side * (o.centre[1] - box.centre[1]) > box.height
        ]
        return len({round(other.centre[1] / box.height) for other in beyond})

    left_behind = [
        Rect.around(w.box for w in line)
        for line in run.flow.lines.values()
        if not any(w.shift for w in line)
    ]
    passed = [other.place for other in own]
    return (
        lines_beyond(run.origin, run.column, left_behind, towards_break) <= _RUNNING_LINES
        and lines_beyond(run.place, run.column_on_scan, passed, -towards_break) <= _RUNNING_LINES
    )
