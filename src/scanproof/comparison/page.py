"""One scanned page against one page of the original, from pixels to findings."""

from collections.abc import Sequence

import numpy as np

from scanproof.boxes import Fractions, area
from scanproof.comparison import blur, coverage
from scanproof.comparison.alignment import Alignment, align
from scanproof.comparison.blemishes import is_blemish
from scanproof.comparison.detection import observe
from scanproof.comparison.differences import Difference, merged
from scanproof.comparison.fading import has_only_faded
from scanproof.comparison.locating import Locator
from scanproof.comparison.marks import pen_marks
from scanproof.comparison.observation import Observation
from scanproof.comparison.original import Original
from scanproof.comparison.outcomes import PageOutcome
from scanproof.comparison.overlay import Overlay, overlay
from scanproof.comparison.print_changes import by_phrase, print_changes
from scanproof.comparison.reflow.flow import Flow
from scanproof.comparison.reflow.resetting import Resetting, set_again
from scanproof.comparison.strikes import strikes
from scanproof.comparison.tints import likest_mixture, reveal
from scanproof.comparison.warp import Scan
from scanproof.comparison.wording import JBIG2_NOTE
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.pixels import Rect
from scanproof.verdicts import Kind, Verdict

_UNMISTAKABLE = 0.9  # such a difference is reported even where fine ones could not be seen
_CHARACTER_PX = 40  # no single character of body text is wider
_REFLOW_NOTE = "Some text stands elsewhere than in the original. It was followed and checked there."


def compare_page(
    original_page: Page,
    scan_page: Page,
    original_page_count: int = 1,
    ignored: Sequence[Fractions] = (),
    least_agreement: float = 0,
) -> PageOutcome | None:
    """None if the scan does not show that page.

    With `least_agreement`, pages that are less alike are given up after one quick look.
    """
    original, scan = Original(original_page, original_page_count), Scan(reading.render(scan_page))
    alignment = align(original, scan, thorough=not least_agreement)
    if alignment is None or alignment.agreement < least_agreement:
        return None
    outcome = _outcome(original, scan_page, scan, alignment, ignored)
    # In a photo, text that moved and paper that bent look alike, so both readings are tried.
    may_have_flowed = _REFLOW_NOTE in outcome.notes and len(outcome.spots) > 1
    if not alignment.is_flat and may_have_flowed and (stiff := align(original, scan, stiff=True)):
        other = _outcome(original, scan_page, scan, stiff, ignored)
        if _REFLOW_NOTE in other.notes and _unexplained(other) < 0.8 * _unexplained(outcome):
            return other
    return outcome


def _outcome(
    original: Original,
    scan_page: Page,
    scan: Scan,
    alignment: Alignment,
    ignored: Sequence[Fractions],
) -> PageOutcome:
    pair = overlay(original.image, scan, alignment)
    if original.tints:
        _reveal_tints(original, scan_page, pair, alignment)
    seen = observe(pair)
    if resetting := _resetting(original, seen):
        seen = observe(resetting.pair)
    locator = Locator(original, pair, alignment.warp, scan.image.shape, resetting, ignored)
    differences = _differences(seen, alignment, resetting, locator)
    absent = resetting.absent if resetting else []
    notes = [_REFLOW_NOTE] if resetting and resetting.has_flowed else []
    if differences:
        differences = locator.explainer(0).with_fields(differences, scan_page)
        excused = locator.excused_by_fonts(differences + absent)
        differences, absent = ([excused.get(d, d) for d in own] for own in (differences, absent))
        differences = merged(differences, _are_one_unchecked_part)
        is_changed = any(d.kind.verdict is Verdict.CHANGED for d in differences)
        if is_changed and reading.content(scan_page).has_jbig2:
            notes.append(JBIG2_NOTE)
    return PageOutcome(
        likeness=max(_confirmed_share(pair, differences + absent), 0.9 * alignment.agreement),
        agreement=alignment.agreement,
        spots=tuple(locator.spot(d) for d in differences if not locator.is_ignored(d)),
        absent=tuple(locator.absent(word) for word in absent if not locator.is_ignored(word)),
        borrowed=tuple(locator.borrowed()),
        notes=tuple(notes),
        mesh=locator.mesh(),
    )


def _reveal_tints(original: Original, scan_page: Page, pair: Overlay, alignment: Alignment) -> None:
    colour = reading.render(scan_page, colour=True)
    channels = [Scan(np.ascontiguousarray(colour[..., channel])) for channel in range(3)]
    for tint in original.tints:
        window = tint.shifted(pair.page.left, pair.page.top).window
        seen = [channel.seen_through(alignment.warp, tint) for channel in channels]
        reveal(pair.scan[window], likest_mixture(seen, pair.original[window]))


def _resetting(original: Original, seen: Observation) -> Resetting | None:
    """Looks for displaced text if more differs in one place than a single character."""
    boxes = [change.box for change in print_changes(seen)]
    is_crowded = any(
        a.width > _CHARACTER_PX
        or any(b != a and a.grown(_CHARACTER_PX, 0).overlaps(b) for b in boxes)
        for a in boxes
    )
    if not (is_crowded or coverage.cut_off(seen)):
        return None

    def neighbours() -> list[Flow]:
        return [Flow(p.image, p.layout, offset) for offset, p in original.neighbours.items()]

    return set_again(seen, neighbours if original.page_count > 1 else None)


def _differences(
    seen: Observation, alignment: Alignment, resetting: Resetting | None, locator: Locator
) -> list[Difference]:
    marks, changes = pen_marks(seen, print_changes(seen))
    marks = [mark for mark in marks if not is_blemish(seen, mark)]
    changes = [
        change
        for change in changes
        if not (is_blemish(seen, change) or has_only_faded(seen, change))
    ]
    struck = strikes(seen.pair)
    marks = [mark for mark in marks if not _lies_in(mark, struck)]
    marks += [
        line
        for line in struck
        if not _lies_in(line, [d for d in marks if d.kind is Kind.OVERWRITTEN])
    ]
    misleading = coverage.unfollowed(seen, changes, alignment) + coverage.ghosts(seen, changes)
    misleading += blur.smeared(seen, changes) + coverage.cut_off(seen)
    misleading += coverage.too_small(seen, alignment)
    unchecked = coverage.illegible(seen, alignment) + blur.soft_lines(seen) + misleading
    marks = [mark for mark in marks if not _lies_in(mark, unchecked)]
    changes = [
        change
        for change in changes
        if not _lies_in(change, misleading if change.score > _UNMISTAKABLE else unchecked)
        # Before neighbours are joined, so that an ignored change is not reported with the next.
        and not locator.is_ignored(change)
    ]
    changes += resetting.moved if resetting else []
    return (by_phrase(changes, seen.layout.letter_px) if changes else []) + marks + unchecked


def _lies_in(difference: Difference, parts: list[Difference]) -> bool:
    return any(difference.box.within(part.box).area > difference.box.area / 2 for part in parts)


def _are_one_unchecked_part(a: Difference, b: Difference) -> bool:
    is_same = a.kind == b.kind == Kind.UNCHECKED and a.message == b.message
    return is_same and a.box.grown(_CHARACTER_PX, _CHARACTER_PX // 2).overlaps(b.box)


def _confirmed_share(pair: Overlay, differences: list[Difference]) -> float:
    doubts = (Kind.REPLACED, Kind.REMOVED, Kind.UNCHECKED)
    lost: list[Rect] = [d.origin or d.box for d in differences if d.kind in doubts]
    if not lost:
        return 1.0
    printed = pair.original < 200
    total = int(np.count_nonzero(printed))
    for box in lost:
        printed[box.window] = False
    return float(np.count_nonzero(printed) / max(total, 1))


def _unexplained(outcome: PageOutcome) -> float:
    """The share of the page under findings, with each counting as a short word at least."""
    boxes = [spot.box for spot in (*outcome.spots, *(stray.spot for stray in outcome.absent))]
    return sum(area(box) + 5e-4 for box in boxes)
