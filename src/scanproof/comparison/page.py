"""One scanned page against one page of the original, from pixels to findings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scanproof.comparison import coverage
from scanproof.comparison.alignment import Alignment, align
from scanproof.comparison.blemishes import is_blemish
from scanproof.comparison.detection import observe
from scanproof.comparison.differences import Difference, merged
from scanproof.comparison.explanation import Explainer
from scanproof.comparison.marks import pen_marks
from scanproof.comparison.observation import Observation
from scanproof.comparison.original import Original
from scanproof.comparison.outcomes import MESH_SIDE, Fractions, PageOutcome, Spot, Stray
from scanproof.comparison.overlay import Overlay, overlay
from scanproof.comparison.print_changes import by_phrase, print_changes
from scanproof.comparison.reflow.flow import Flow
from scanproof.comparison.reflow.resetting import Resetting, set_again
from scanproof.comparison.tints import likest_mixture, reveal
from scanproof.comparison.warp import Scan
from scanproof.comparison.wording import described
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.pixels import Rect
from scanproof.verdicts import Kind, Verdict

_CLOSE_AGREEMENT = 0.6
_UNMISTAKABLE = 0.9  # such a difference is reported even where fine ones could not be seen
_JBIG2_NOTE = (
    "This page is compressed with JBIG2, and scanners that use it can swap look-alike digits. "
    "Check the differences on the paper itself."
)
_REFLOW_NOTE = "Some text stands elsewhere than in the original. It was followed and checked there."


def compare_page(
    original_page: Page,
    scan_page: Page,
    original_page_count: int = 1,
    ignored: Sequence[Fractions] = (),
    thorough: bool = True,
) -> PageOutcome | None:
    """None if the scan does not show that page. Unless `thorough`, only a close likeness counts."""
    original, scan = Original(original_page), Scan(reading.render(scan_page))
    alignment = align(original, scan, thorough=thorough)
    if alignment is None or (not thorough and alignment.agreement < _CLOSE_AGREEMENT):
        return None
    outcome = _Page(original, original_page_count, scan_page, scan, alignment, ignored).outcome()
    # In a photo, text that moved and paper that bent look alike, so both readings are tried.
    may_have_flowed = _REFLOW_NOTE in outcome.notes and len(outcome.spots) > 1
    if not alignment.is_flat and may_have_flowed and (stiff := align(original, scan, stiff=True)):
        other = _Page(original, original_page_count, scan_page, scan, stiff, ignored).outcome()
        if _REFLOW_NOTE in other.notes and _unexplained(other) < 0.8 * _unexplained(outcome):
            return other
    return outcome


def _unexplained(outcome: PageOutcome) -> float:
    boxes = [spot.box for spot in (*outcome.spots, *(stray.spot for stray in outcome.absent))]
    return sum((right - left) * (bottom - top) + 5e-4 for left, top, right, bottom in boxes)


@dataclass
class _Page:
    original: Original
    original_page_count: int
    scan_page: Page
    scan: Scan
    alignment: Alignment
    ignored: Sequence[Fractions]

    def outcome(self) -> PageOutcome:
        pair = overlay(self.original.image, self.scan, self.alignment)
        self._reveal_tints(pair)
        self._corner = pair.area.left, pair.area.top
        self._page_in_overlay = Rect.of(self.original.image).shifted(
            -pair.area.left, -pair.area.top
        )
        seen = observe(pair)
        self._resetting: Resetting | None = None
        is_cut = coverage.cut_off(seen, self._page_in_overlay, self.alignment)
        if is_cut or _is_crowded(print_changes(seen)):
            has_neighbours = self.original_page_count > 1
            self._resetting = set_again(seen, self._neighbouring_flows if has_neighbours else None)
        if self._resetting:
            seen = observe(self._resetting.pair)
        differences = [self._in_original(d) for d in self._differences(seen)]
        absent = [self._in_original(d) for d in self._resetting.absent] if self._resetting else []
        notes = [_REFLOW_NOTE] if self._resetting and self._resetting.has_flowed else []
        if differences:
            returned = reading.content(self.scan_page)
            explainer = self._explainers[0]
            differences = explainer.with_fonts(explainer.with_fields(differences, returned))
            differences = merged(differences, _are_one_unchecked_part)
            if returned.has_jbig2 and any(d.kind.verdict is Verdict.CHANGED for d in differences):
                notes.append(_JBIG2_NOTE)
        return PageOutcome(
            max(self._likeness(differences + absent), 0.9 * self.alignment.agreement),
            tuple(self._spot(d) for d in differences if not self._is_ignored(d)),
            tuple(self._absent(d) for d in absent if not self._is_ignored(d)),
            tuple(self._borrowed()),
            tuple(notes),
            self._mesh(),
        )

    def _reveal_tints(self, pair: Overlay) -> None:
        if not self.original.tints:
            return
        colour = reading.render(self.scan_page, colour=True)
        channels = [Scan(np.ascontiguousarray(colour[..., channel])) for channel in range(3)]
        for tint in self.original.tints:
            window = tint.box.shifted(-pair.area.left, -pair.area.top).window
            seen = [channel.seen_through(self.alignment.warp, tint.box) for channel in channels]
            reveal(pair.scan[window], likest_mixture(seen, pair.original[window]))

    def _differences(self, seen: Observation) -> list[Difference]:
        page = self._page_in_overlay
        surely_paper = (
            None if self.alignment.is_flat else page.grown(-page.width // 40, -page.height // 40)
        )
        marks, changes = pen_marks(seen, print_changes(seen))
        marks, changes = (
            [d for d in found if not is_blemish(seen, d, surely_paper)]
            for found in (marks, changes)
        )
        unfollowed = coverage.unfollowed_parts(seen, changes, self.alignment)
        unfollowed += coverage.ghosts(seen, changes)
        unchecked = (
            coverage.unchecked_parts(seen, self._page_in_overlay, self.alignment) + unfollowed
        )
        marks = [mark for mark in marks if not _lies_in(mark, unchecked)]
        changes = [
            change
            for change in changes
            if not _lies_in(change, unfollowed if change.score > _UNMISTAKABLE else unchecked)
        ]
        # Before neighbours are joined, lest an ignored change hide the one beside it.
        changes = [d for d in changes if not self._is_ignored(self._in_original(d))]
        if self._resetting:
            changes += self._resetting.moved
        if changes:
            changes = by_phrase(changes, seen.layout.letter_px)
        return changes + marks + unchecked

    def _in_original(self, difference: Difference) -> Difference:
        origin = difference.origin and difference.origin.shifted(*self._corner)
        return replace(difference, box=difference.box.shifted(*self._corner), origin=origin)

    def _origin(self, difference: Difference) -> tuple[int, Rect]:
        if difference.origin or not self._resetting:
            return 0, difference.origin or difference.box
        left, top = self._corner
        place, is_added = difference.box.shifted(-left, -top), difference.kind is Kind.ADDED
        offset, box = self._resetting.origin(place, is_insertion=is_added)
        return offset, box if offset else box.shifted(left, top)

    def _is_ignored(self, difference: Difference) -> bool:
        if not self.ignored:
            return False
        offset, box = self._origin(difference)
        regions = (self.original.rect(region).grown(6) for region in self.ignored)
        return not offset and any(box.within(region) == box for region in regions)

    def _spot(self, difference: Difference) -> Spot:
        offset, box = self._origin(difference)
        source = self._neighbours[offset] if offset else self.original
        if offset not in self._explainers:
            self._explainers[offset] = Explainer(source)
        quote = self._explainers[offset].quote(box, difference.kind)
        left, top, right, bottom = difference.box
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]]) - 0.5
        on_scan = self.alignment.warp.to_scan(corners) + 0.5
        return Spot(
            difference.kind,
            round(difference.score, 3),
            described(difference.kind, quote, difference.message),
            _fractions([*on_scan.min(axis=0), *on_scan.max(axis=0)], self.scan.image.shape),
            _fractions(box, source.image.shape),
            quote,
            difference.value,
            source.page.index + 1 if offset else None,
        )

    def _absent(self, word: Difference) -> Stray:
        home = _fractions(word.origin or word.box, self.original.image.shape)
        return Stray(self.original.page.index, home, self._spot(word))

    def _borrowed(self) -> Iterator[Stray]:
        for flow in self._resetting.neighbours if self._resetting else []:
            for word in (word for word in flow.words if word.shift):
                added = self._in_original(Difference(Kind.ADDED, word.place, 1.0, "", word.place))
                spot = self._spot(added)
                yield Stray(
                    self.original.page.index + flow.page_offset,
                    _fractions(word.box, flow.image.shape),
                    replace(spot, message=described(Kind.ADDED, None), original_text=None),
                )

    def _likeness(self, differences: list[Difference]) -> float:
        doubts = (Kind.REPLACED, Kind.REMOVED, Kind.UNCHECKED)
        lost = [d.origin or d.box for d in differences if d.kind in doubts]
        if not lost:
            return 1.0
        printed = (self.original.image < 200).view(np.uint8)
        total = int(printed.sum())
        for box in lost:
            printed[box.window] = 0
        return int(printed.sum()) / max(total, 1)

    def _mesh(self) -> bytes:
        height, width = self.original.image.shape
        steps = np.linspace(0, 1, MESH_SIDE)
        grid = np.stack(np.meshgrid(steps * width, steps * height), axis=-1) - 0.5
        on_scan = (self.alignment.warp.to_scan(grid) + 0.5) / self.scan.image.shape[::-1]
        return bytes(on_scan.astype(np.float32).tobytes())

    def _neighbouring_flows(self) -> list[Flow]:
        return [Flow(page.image, page.layout, offset) for offset, page in self._neighbours.items()]

    @cached_property
    def _neighbours(self) -> dict[int, Original]:
        page = self.original.page
        return {
            offset: Original(replace(page, index=page.index + offset))
            for offset in (-1, 1)
            if 0 <= page.index + offset < self.original_page_count
        }

    @cached_property
    def _explainers(self) -> dict[int, Explainer]:
        return {0: Explainer(self.original)}


def _is_crowded(changes: list[Difference]) -> bool:
    """More differs in one place than a single character."""
    return any(
        a.box.width > 40 or any(b is not a and a.box.grown(40, 0).overlaps(b.box) for b in changes)
        for a in changes
    )


def _lies_in(difference: Difference, parts: list[Difference]) -> bool:
    return any(difference.box.within(part.box).area > difference.box.area / 2 for part in parts)


def _are_one_unchecked_part(a: Difference, b: Difference) -> bool:
    is_same = a.kind == b.kind == Kind.UNCHECKED and a.message == b.message
    return is_same and a.box.grown(40, 20).overlaps(b.box)


def _fractions(box: Sequence[float], shape: tuple[int, ...]) -> Fractions:
    left, top, right, bottom = np.clip(np.divide(box, shape[::-1] * 2), 0, 1).round(5).tolist()
    return left, top, right, bottom
