"""One returned page against one page of the original, from pixels to findings."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from scanproof.boxes import Fractions, area
from scanproof.comparison import overlays
from scanproof.comparison.form_fields import with_fields
from scanproof.comparison.imprints import with_imprints
from scanproof.comparison.locating import Locator
from scanproof.comparison.original import Original
from scanproof.comparison.outcomes import PageOutcome, SeenPlace
from scanproof.comparison.quoting import Quoter
from scanproof.comparison.reflow.flow import Flow
from scanproof.comparison.reflow.misplacement import has_misplaced_print
from scanproof.comparison.reflow.resetting import Resetting, set_again
from scanproof.comparison.rewording import Reworder
from scanproof.comparison.signing import entries
from scanproof.comparison.sketches import thumbnail
from scanproof.comparison.wording import JBIG2_NOTE
from scanproof.difference import coverage, exact
from scanproof.difference.account import account
from scanproof.difference.barcodes import with_barcodes
from scanproof.difference.differences import Difference
from scanproof.difference.observation import Observation
from scanproof.difference.phrases import CHARACTER_PX, PRINT, consolidated
from scanproof.difference.shading import shading_changes
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.pixels import Rect
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind, Verdict

_MARGIN = 0.035  # of the page; fax headers and envelope numbers stand there, and text never flows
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
    original, best = Original(original_page, original_page_count), None
    for laid in overlays.candidates(original, scan_page, least_agreement):
        outcome = _outcome(original, scan_page, laid, ignored)
        if best is None or (
            outcome.has_flowed and _unexplained(outcome) < 0.8 * _unexplained(best)
        ):
            best = outcome
        if not (best.has_flowed and len(best.spots) > 1):
            break
    return best


def _outcome(
    original: Original, scan_page: Page, laid: overlays.Laid, ignored: Sequence[Fractions]
) -> PageOutcome:
    if laid.is_identical:
        index, mesh = (
            original.page.index,
            Locator(original, laid.pair, laid.scan_shape, None, ()).mesh(),
        )
        empty = (SeenPlace(index, place, place.box, False) for place in original.places)
        return PageOutcome(1, 1, mesh=mesh, places=tuple(empty))
    seen, resetting, differences = _followed(original, laid.pair)
    locator = Locator(original, laid.pair, laid.scan_shape, resetting, ignored)
    differences = coverage.with_unseen_tints(differences, laid.unseen_tints)
    unsettled = resetting.unsettled if resetting else []
    differences += shading_changes(seen.pair, unsettled, is_exact=laid.is_digital)
    drawn = Quoter(reading.characters(scan_page) if laid.is_digital else [], laid.pair.page)
    if laid.is_digital:
        layers = locator.expected_characters, drawn.characters
        before, now = ([(character.text, box) for box, character in own] for own in layers)
        differences += exact.character_changes(seen.pair, before, now)
        differences += exact.new_detail(seen.pair, unsettled)
    if differences:
        differences = with_barcodes(differences, seen.pair, original.at_twice_the_size)
        differences = with_fields(differences, seen, original.page, scan_page)
    # Before neighbours are joined, so that an ignored change is not reported with the next.
    differences = [d for d in differences if not locator.is_ignored(d)]
    differences = consolidated(differences + (resetting.moved if resetting else []), seen)
    places = list(locator.places())
    located = [own for _, own in places]
    differences = entries.with_entries(with_imprints(differences, seen, drawn), seen, located)
    are_filled = entries.filled(differences, seen, located)
    if any(d.kind in PRINT for d in differences):
        words = locator.expected_words, list(drawn.words(drawn.characters))
        differences = Reworder(seen.pair, *words).reworded(differences)
    absent = resetting.absent if resetting else []
    has_flowed = bool(resetting and resetting.has_flowed)
    is_changed = any(d.kind.verdict is Verdict.CHANGED for d in differences)
    may_be_swapped = is_changed and reading.content(scan_page).has_jbig2
    return PageOutcome(
        likeness=max(_confirmed_share(laid.pair, differences + absent), 0.9 * laid.agreement),
        agreement=laid.agreement,
        spots=tuple(map(locator.spot, differences)),
        absent=tuple(locator.absent(word) for word in absent if not locator.is_ignored(word)),
        borrowed=tuple(locator.borrowed()),
        notes=(_REFLOW_NOTE,) * has_flowed + (JBIG2_NOTE,) * may_be_swapped,
        mesh=locator.mesh(),
        has_flowed=has_flowed,
        thumbnail=thumbnail(original.image),
        places=tuple(
            SeenPlace(index, own.place, locator.on_the_scan(own.box), is_filled)
            for (index, own), is_filled in zip(places, are_filled, strict=True)
        ),
    )


def _followed(
    original: Original, pair: Overlay
) -> tuple[Observation, Resetting | None, list[Difference]]:
    """The account, against an original that is set again if its text has flowed."""

    def flow(offset: int) -> Flow:
        page = original.neighbour(offset)
        beginnings = Quoter(page.characters, Rect.of(page.image)).beginnings
        return Flow(page.image, page.layout, page.stand_in, beginnings, offset)

    seen, differences = Observation(pair), None
    if not has_misplaced_print(pair, seen.screening.suspect):
        differences = account(seen)
        if not (_may_have_flowed(differences, pair.page) or coverage.cut_off(pair)):
            return seen, None, differences
    beginnings = Quoter(original.characters, pair.page).beginnings
    own = Flow(pair.original, seen.layout, pair.stand_in, beginnings)
    resetting = set_again(pair, own, {side: partial(flow, side) for side in original.neighbours})
    if not resetting:
        return seen, None, account(seen) if differences is None else differences
    seen = Observation(resetting.pair)
    return seen, resetting, account(seen, list(resetting.respaced))


def _may_have_flowed(differences: list[Difference], page: Rect) -> bool:
    """More than a character differs in one place, and not only in the margin."""
    body = page.grown(0, -round(_MARGIN * page.height))
    inside = [d for d in differences if d.box.overlaps(body)]
    boxes = [d.box for d in inside if d.kind in PRINT or d.kind is Kind.UNCHECKED]
    return any(
        a.width > CHARACTER_PX
        or any(b != a and a.grown(CHARACTER_PX, 0).overlaps(b) for b in boxes)
        for a in (d.box for d in inside if d.kind in PRINT)
    )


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
