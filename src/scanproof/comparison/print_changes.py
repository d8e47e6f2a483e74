"""Evidence that print differs, narrowed to the characters that it concerns."""

import numpy as np

from scanproof.comparison.differences import Difference, cell_groups, merged
from scanproof.comparison.observation import Observation
from scanproof.networks.pair_format import CELL_PX, Evidence
from scanproof.pixels import Rect
from scanproof.verdicts import Kind

POSSIBLE = 0.3  # a difference extends over cells above this, and must reach one of the following
_ON_A_SCAN, _IN_A_PHOTO = 0.55, 0.65
# Edits score near 1. Many middling scores mean that this print and its original are unalike
# throughout, as with a coarsely drawn original, and then only a high score stands out.
_AMID_NOISE, _MIDDLING, _MANY = 0.88, 0.75, 10


def print_changes(seen: Observation) -> list[Difference]:
    differs = seen.evidence[Evidence.DIFFERS]
    changes = []
    certain = _least_score(seen)
    for cells, own in cell_groups((differs > POSSIBLE) & seen.pair.sheet):
        weights = differs[cells.window][own]
        if weights.max() < certain:
            continue
        lost, gained = (
            np.average(seen.evidence[channel][cells.window][own], weights=weights)
            for channel in (Evidence.LOST, Evidence.GAINED)
        )
        kind = Kind.REPLACED
        if min(lost, gained) < 0.4:
            kind = Kind.REMOVED if lost > gained else Kind.ADDED
        changes.append(Difference(kind, _characters(seen, cells, kind), float(weights.max())))
    return changes


def _least_score(seen: Observation) -> float:
    differs = seen.evidence[Evidence.DIFFERS]
    groups = cell_groups((differs > POSSIBLE / 2) & seen.pair.sheet)
    peaks = [differs[cells.window][own].max() for cells, own in groups if _is_in_text(seen, cells)]
    if sum(peak < _MIDDLING for peak in peaks) >= max(_MANY, len(peaks) / 3):
        return _AMID_NOISE
    return _ON_A_SCAN if seen.pair.is_flat else _IN_A_PHOTO


def _is_in_text(seen: Observation, cells: Rect) -> bool:
    """And not beside pen or poor print, which have middling scores of their own."""
    others = seen.evidence[Evidence.PEN :, *cells.grown(4).window]
    return bool(
        np.ptp(seen.pair.original[cells.scaled(CELL_PX).window]) > 60 and others.max() < 0.3
    )


def by_phrase(changes: list[Difference], letter_px: float) -> list[Difference]:
    """One finding for neighbouring changes on a line, and one for a block of changed lines."""

    def on_one_line(a: Difference, b: Difference) -> bool:
        is_phrase = max(a.box.width, b.box.width) > 2 * letter_px
        return a.box.grown(round(letter_px * (1.3 if is_phrase else 0.4)), -2).overlaps(b.box)

    def in_one_block(a: Difference, b: Difference) -> bool:
        are_lines = min(a.box.width, b.box.width) > 12 * letter_px and not (a.origin or b.origin)
        return (
            are_lines
            and a.kind == b.kind
            and a.box.grown(0, round(1.5 * letter_px)).overlaps(b.box)
        )

    return merged(merged(changes, on_one_line), in_one_block)


def _characters(seen: Observation, cells: Rect, kind: Kind) -> Rect:
    """The box of the whole characters, since the evidence marks only the strokes that differ."""
    box = cells.scaled(CELL_PX)
    if kind is Kind.ADDED:
        return box
    largest = 4 * max(seen.layout.letter_px, box.width, box.height)
    touched = [g for g in seen.layout.glyphs if g.overlaps(box) and g.width < largest]
    shares = [g.within(box).area / min(g.area, box.area) for g in touched]
    whole = [g for g, share in zip(touched, shares, strict=True) if share >= min(0.5, max(shares))]
    return Rect.around([*whole, box.grown(-min(3, box.width // 3), -min(3, box.height // 3))])
