"""Reading the pages and the regions that a user typed."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from scanproof import limits
from scanproof.errors import ScanproofError

if TYPE_CHECKING:
    from scanproof.results import IgnoredRegion

_RANGE = re.compile(r"([0-9]{1,9})\s*(?:([-–])\s*([0-9]{1,9})?)?")
_REGION = re.compile(r"(?:([0-9]{1,9})\s*:)?(.*)", re.DOTALL)


def page_numbers(text: str) -> set[int]:
    """From a list such as "1,3-5,9-"."""
    numbers: set[int] = set()
    for part in re.split("[,;]", text.strip(" ,;")):
        found = _RANGE.fullmatch(part.strip())
        first = int(found[1]) if found else 0
        last = int(found[3] or limits.MAX_PAGES) if found and found[2] else first
        if not 1 <= first <= min(last, limits.MAX_PAGES):
            cause = f"{text!r} is not a list of pages"
            raise ScanproofError(cause, "Count from 1 and write it like 1,3-5,9-")
        numbers.update(range(first, min(last, limits.MAX_PAGES) + 1))
    return numbers


def regions(texts: Iterable[str]) -> list[IgnoredRegion]:
    return [region(text) for text in texts]


def region(text: str) -> IgnoredRegion:
    """From "[PAGE:]LEFT,TOP,RIGHT,BOTTOM". A box copied from the JSON may keep its brackets."""
    from scanproof.results import IgnoredRegion

    page, edges = _REGION.findall(text.strip())[0]
    try:
        return IgnoredRegion.model_validate(
            {"box": [float(edge) for edge in edges.strip(" []()").split(",")], "page": page or None}
        )
    except ValueError as error:
        raise ScanproofError(
            f"{text!r} is not a region to ignore",
            "Give left, top, right and bottom in fractions of the page, like 2:0.6,0.1,0.9,0.15",
        ) from error
