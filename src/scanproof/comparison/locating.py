"""From boxes on an overlay to places on the two documents, with the original's words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scanproof.boxes import Fractions
from scanproof.comparison.differences import Difference
from scanproof.comparison.explanation import Explainer
from scanproof.comparison.original import Original
from scanproof.comparison.outcomes import MESH_SIDE, Spot, Stray
from scanproof.comparison.overlay import Overlay
from scanproof.comparison.reflow.resetting import Resetting
from scanproof.comparison.warp import Warp
from scanproof.comparison.wording import described, not_embedded
from scanproof.pixels import Rect
from scanproof.verdicts import Kind, Verdict

_IGNORED_SLACK_PX = 6


@dataclass
class Locator:
    """Pages are named by their offset from this one, since text may come from a neighbour."""

    original: Original
    pair: Overlay
    warp: Warp
    scan_shape: tuple[int, ...]
    resetting: Resetting | None
    ignored: Sequence[Fractions]
    _explainers: dict[int, Explainer] = field(default_factory=dict)

    def explainer(self, offset: int) -> Explainer:
        if offset not in self._explainers:
            self._explainers[offset] = Explainer(self._source(offset).page, self._page(offset))
        return self._explainers[offset]

    def is_ignored(self, difference: Difference) -> bool:
        if not self.ignored:
            return False
        offset, box = self._origin(difference)
        regions = (self.pair.page.part(region).grown(_IGNORED_SLACK_PX) for region in self.ignored)
        return not offset and any(box.within(region) == box for region in regions)

    def excused_by_fonts(self, differences: list[Difference]) -> dict[Difference, Difference]:
        """For each that a stand-in font explains, the `unchecked` that takes its place."""
        origins = {d: self._origin(d) for d in differences if d.kind.verdict is Verdict.CHANGED}
        changes = {
            d: box
            for d, (offset, box) in origins.items()
            if not offset and d.kind is not Kind.OVERWRITTEN
        }
        fonts = self.explainer(0).guessed_fonts(changes) if changes else {}
        return {
            change: replace(change, kind=Kind.UNCHECKED, message=not_embedded(font))
            for change, font in fonts.items()
        }

    def spot(self, difference: Difference) -> Spot:
        offset, box = self._origin(difference)
        quote = self.explainer(offset).quote(box, difference.kind)
        corners = difference.box.shifted(*self.pair.area[:2]).corners - 0.5
        on_scan = self.warp.to_scan(corners) + 0.5
        scan = Rect(0, 0, self.scan_shape[1], self.scan_shape[0])
        return Spot(
            kind=difference.kind,
            score=round(difference.score, 3),
            message=described(difference.kind, quote, difference.message),
            box=_fractions([*on_scan.min(axis=0), *on_scan.max(axis=0)], scan),
            original_box=_fractions(box, self._page(offset)),
            original_text=quote,
            value=difference.value,
            original_page=self.original.page.index + offset + 1 if offset else None,
        )

    def absent(self, word: Difference) -> Stray:
        home = _fractions(word.origin or word.box, self.pair.page)
        return Stray(self.original.page.index, home, self.spot(word))

    def borrowed(self) -> Iterator[Stray]:
        for flow in self.resetting.neighbours if self.resetting else []:
            for word in (word for word in flow.words if word.shift):
                spot = self.spot(Difference(Kind.ADDED, word.place, 1.0, origin=word.place))
                yield Stray(
                    self.original.page.index + flow.page_offset,
                    _fractions(word.box, Rect.of(flow.image)),
                    replace(spot, message=described(Kind.ADDED, None), original_text=None),
                )

    def mesh(self) -> bytes:
        height, width = self.original.image.shape
        steps = np.linspace(0, 1, MESH_SIDE)
        grid = np.stack(np.meshgrid(steps * width, steps * height), axis=-1) - 0.5
        on_scan = (self.warp.to_scan(grid) + 0.5) / self.scan_shape[::-1]
        return bytes(on_scan.astype(np.float32).tobytes())

    def _origin(self, difference: Difference) -> tuple[int, Rect]:
        if difference.origin or not self.resetting:
            return 0, difference.origin or difference.box
        return self.resetting.origin(difference.box, is_insertion=difference.kind is Kind.ADDED)

    def _source(self, offset: int) -> Original:
        return self.original.neighbours[offset] if offset else self.original

    def _page(self, offset: int) -> Rect:
        """The page in the frame that its boxes are given in."""
        return Rect.of(self._source(offset).image) if offset else self.pair.page


def _fractions(box: Sequence[float], page: Rect) -> Fractions:
    left, top, right, bottom = (round(edge, 5) for edge in page.fractions(box))
    return left, top, right, bottom
