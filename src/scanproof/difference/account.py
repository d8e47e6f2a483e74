"""The closed account of a pair of pages: every region ends as same, edit, pen or unchecked."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from scanproof.difference import coverage, judge
from scanproof.difference.differences import Difference
from scanproof.difference.marks import pen_marks
from scanproof.difference.observation import Observation
from scanproof.difference.phrases import whole_characters
from scanproof.difference.reading import readings
from scanproof.difference.regions import Region, regions
from scanproof.difference.solid_ink import solid_marks
from scanproof.difference.surroundings import is_desk
from scanproof.pixels import Rect
from scanproof.verdicts import Kind

_IN_DOUBT = (
    "This may be an edit or a flaw of the scan. Look at the paper, or scan it again in grey."
)
_MOST_READ = 40  # regions of a page, at 10 ms each; the pixels alone judge the rest
_RAISED, _FEWEST_REPEATS = -3.0, 8  # the evidence against twins, and how many letters have it


def account(seen: Observation, respaced: Sequence[Rect] = ()) -> list[Difference]:
    found = regions(seen, respaced)
    changes, unsure, reads = [], set(), count()
    same = judge.SAME_IF_BARELY_LEGIBLE if coverage.is_barely_legible(seen) else judge.SAME
    for region in found:
        is_read = judge.is_in_question(region) and next(reads) < _MOST_READ
        read = readings(seen.pair, region.box) if is_read else None
        if (score := judge.probability(region, read)) > same:
            changes.append(_change(seen, region, score))
            unsure |= set() if judge.is_an_edit(region, score) else {changes[-1]}
    unlike = _in_an_unlike_font(seen, found, changes)
    marks, changes = (
        [d for d in own if not is_desk(seen, d.box)] for own in pen_marks(seen, changes)
    )
    misleading = coverage.unfollowed(seen, changes) + coverage.ghosts(seen, changes)
    misleading += coverage.cut_off(seen.pair) + coverage.too_small(seen) + unlike
    unchecked = coverage.illegible(seen) + misleading
    # What is plain to see is reported even where fine differences could not be.
    changes = [
        _in_doubt(seen, change) if change in unsure else change
        for change in changes
        if not _lies_in(change, misleading if change.score > judge.UNMISTAKABLE else unchecked)
    ]
    told = changes + [mark for mark in marks if not _lies_in(mark, unchecked)] + unchecked
    explained = [d for d in told if d.kind is not Kind.UNCHECKED] + unchecked
    return told + solid_marks(seen.pair, explained)


def _in_an_unlike_font(
    seen: Observation, found: list[Region], changes: list[Difference]
) -> list[Difference]:
    """If letters differ wherever they stand, the printer's font is too far from our stand-in."""
    twins = [r.twins for r in found if r.has_a_stand_in_font and r.twins is not None]
    if sum(evidence > _RAISED for evidence in twins) < max(_FEWEST_REPEATS, len(twins) / 2):
        return []
    # A letter that differs where its twins do not is still an edit.
    alone = [r.box for r in found if r.twins is not None and r.twins < 2 * _RAISED]
    boxes = (
        change.box
        for change in changes
        if seen.pair.stand_in[change.box.window].any()
        and not (change.score > judge.UNMISTAKABLE and any(map(change.box.overlaps, alone)))
    )
    return [
        Difference(Kind.UNCHECKED, box.grown(4), 1.0, is_in_an_unlike_font=True) for box in boxes
    ]


def _change(seen: Observation, region: Region, score: float) -> Difference:
    is_added = region.kind is Kind.ADDED
    box = region.box if is_added else whole_characters(seen.layout, region.box)
    return Difference(region.kind, box, score)


def _in_doubt(seen: Observation, change: Difference) -> Difference:
    doubt = Difference(Kind.UNCHECKED, change.box.grown(4), change.score, _IN_DOUBT)
    return replace(doubt, is_in_an_unlike_font=bool(seen.pair.stand_in[change.box.window].any()))


def _lies_in(difference: Difference, parts: list[Difference]) -> bool:
    return any(difference.box.within(part.box).area > difference.box.area / 2 for part in parts)
