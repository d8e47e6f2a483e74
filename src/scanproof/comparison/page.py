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
from scanproof.comparison.overlay import overlay
from scanproof.comparison.print_changes import by_phrase, print_changes
from scanproof.comparison.reflow.flow import Flow
from scanproof.comparison.reflow.resetting import Resetting, set_again
from scanproof.comparison.warp import Scan
from scanproof.comparison.wording import described
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.pixels import Rect
from scanproof.verdicts import Kind, Verdict

_CLOSE_AGREEMENT = 0.6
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
    return _Page(original, original_page_count, scan_page, scan, alignment, ignored).outcome()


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
        self._corner = pair.area.left, pair.area.top
        seen = observe(pair)
        self._resetting: Resetting | None = None
        if _is_crowded(print_changes(seen)) or self.alignment.agreement < 0.9:
            self._resetting = set_again(seen, self._neighbouring_flows)
        if self._resetting:
            seen = observe(self._resetting.pair)
        differences = [self._in_original(d) for d in self._differences(seen)]
        absent = [self._in_original(d) for d in self._resetting.absent] if self._resetting else []
        notes = [_REFLOW_NOTE] if self._resetting else []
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

    def _differences(self, seen: Observation) -> list[Difference]:
        page = Rect.of(self.original.image).shifted(-self._corner[0], -self._corner[1])
        marks, changes = pen_marks(seen, print_changes(seen))
        marks, changes = (
            [d for d in found if not is_blemish(seen, d)] for found in (marks, changes)
        )
        unfollowed = coverage.unfollowed_parts(seen, changes, self.alignment)
        unchecked = coverage.unchecked_parts(seen, page, self.alignment) + unfollowed
        marks, changes = (
            [
                d
                for d in found
                if not any(d.box.within(u.box).area > d.box.area / 2 for u in unchecked)
            ]
            for found in (marks, changes)
        )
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
        offset, box = self._resetting.origin(difference.box.shifted(-left, -top))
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


def _are_one_unchecked_part(a: Difference, b: Difference) -> bool:
    is_same = a.kind == b.kind == Kind.UNCHECKED and a.message == b.message
    return is_same and a.box.grown(40, 20).overlaps(b.box)


def _fractions(box: Sequence[float], shape: tuple[int, ...]) -> Fractions:
    left, top, right, bottom = np.clip(np.divide(box, shape[::-1] * 2), 0, 1).round(5).tolist()
    return left, top, right, bottom
