"""Counts and page numbers in words."""

from collections.abc import Iterable
from itertools import groupby


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def page_list(numbers: Iterable[int]) -> str:
    """As in "page 2" or "pages 1-3, 7", in the order given."""
    listed = list(numbers)
    runs = [[n for _, n in run] for _, run in groupby(enumerate(listed), lambda p: p[1] - p[0])]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return f"page{'s' * (len(listed) != 1)} {', '.join(spans)}"
