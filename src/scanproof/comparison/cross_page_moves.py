"""Settling the words that crossed a page break, once both pages are known."""

from collections.abc import Iterable
from dataclasses import replace

from scanproof.boxes import Fractions, around
from scanproof.comparison.outcomes import PageOutcome, Spot, Stray
from scanproof.comparison.wording import described, reworded
from scanproof.documents.words import as_typed, joined
from scanproof.verdicts import Kind

_PRINT_CHANGES = {Kind.ADDED, Kind.REMOVED, Kind.REPLACED}
_WORD_GAP, _LINE_GAP = 0.015, -0.001  # in fractions of the page


def settled(outcomes: dict[int, PageOutcome]) -> dict[int, list[Spot]]:
    """Each page's findings. A word that one page lost and its neighbour gained is none."""
    absent = _by_original(stray for outcome in outcomes.values() for stray in outcome.absent)
    borrowed = _by_original(stray for outcome in outcomes.values() for stray in outcome.borrowed)
    findings = {}
    for page, outcome in outcomes.items():
        removed = [s.spot for s in outcome.absent if not _times_among(s, borrowed)]
        added = [
            s.spot
            for s in outcome.borrowed
            if not _times_among(s, absent) or _times_among(s, borrowed) > 1
        ]
        spots = list(outcome.spots)
        for spot in removed + added:
            spots = _joined_in(spots, spot)
        findings[page] = sorted(spots, key=lambda spot: (round(spot.box[1], 2), spot.box[0]))
    return findings


def _by_original(strays: Iterable[Stray]) -> dict[int, list[Fractions]]:
    boxes: dict[int, list[Fractions]] = {}
    for stray in strays:
        boxes.setdefault(stray.original_index, []).append(stray.home)
    return boxes


def _times_among(stray: Stray, others: dict[int, list[Fractions]]) -> int:
    left, top, right, bottom = stray.home
    x, y = (left + right) / 2, (top + bottom) / 2
    return sum(
        b[0] <= x <= b[2] and b[1] <= y <= b[3] for b in others.get(stray.original_index, ())
    )


def _joined_in(spots: list[Spot], new: Spot) -> list[Spot]:
    """A removed word next to added print was replaced by it."""
    for old in spots:
        is_kin = old.kind is new.kind or {old.kind, new.kind} <= _PRINT_CHANGES
        if old.original_page or not (is_kin and old.original_box and new.original_box):
            continue
        if _adjoin(old.box, new.box) or (
            old.kind is Kind.ADDED and _adjoin(old.original_box, new.original_box)
        ):
            kind = old.kind if old.kind is new.kind else Kind.REPLACED
            lost = [spot for spot in (old, new) if spot.kind is not Kind.ADDED] or [old, new]
            value = (
                None if old.value is None or new.value is None else joined([old.value, new.value])
            )
            quoted = lost if value is None else _in_order(old, new)
            words = (word for spot in quoted for word in (spot.original_text or "").split())
            quote = joined(_without_echoes(words)) or None
            if quote and value and as_typed(quote) == as_typed(value):  # it differs in its type
                value = None
            if kind is Kind.UNCHECKED:
                message = old.message
            elif quote and value is not None:
                message = reworded(quote, value)
            else:
                message = described(kind, quote)
            both = replace(
                old,
                kind=kind,
                message=message,
                value=value,
                box=around([old.box, new.box] if _adjoin(old.box, new.box) else [old.box]),
                original_box=around([spot.original_box for spot in lost if spot.original_box]),
                original_text=quote,
            )
            return [both if spot is old else spot for spot in spots]
    return [*spots, new]


def _in_order(first: Spot, second: Spot) -> list[Spot]:
    """The second comes later, unless the original has it further left on the same line."""
    a, b = first.original_box, second.original_box
    is_earlier = a and b and b[0] < a[0] and b[1] < (a[1] + a[3]) / 2 < b[3]
    return [second, first] if is_earlier else [first, second]


def _without_echoes(words: Iterable[str]) -> list[str]:
    """Two pieces of one word each quote all of it."""
    kept: list[str] = []
    for word in words:
        if kept[-1:] != [word]:
            kept.append(word)
    return kept


def _adjoin(a: Fractions, b: Fractions) -> bool:
    across, down = max(a[0] - b[2], b[0] - a[2]), max(a[1] - b[3], b[1] - a[3])
    return across < _WORD_GAP and down < _LINE_GAP
