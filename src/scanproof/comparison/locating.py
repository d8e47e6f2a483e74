"""From boxes on an overlay to places on the two documents, with the original's words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scanproof.boxes import Fractions
from scanproof.comparison.original import Original
from scanproof.comparison.outcomes import MESH_SIDE, Spot, Stray
from scanproof.comparison.quoting import Quoter
from scanproof.comparison.reflow.resetting import Resetting
from scanproof.comparison.wording import described, not_embedded
from scanproof.difference.differences import Difference
from scanproof.difference.exact import Placed
from scanproof.pixels import Rect
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind

_IGNORED_SLACK_PX = 6


@dataclass
class Locator:
    """Pages are named by their offset from this one, since text may come from a neighbour."""

    original: Original
    pair: Overlay
    scan_shape: tuple[int, ...]
    resetting: Resetting | None
    ignored: Sequence[Fractions]
    _quoters: dict[int, Quoter] = field(default_factory=dict)

    def quoter(self, offset: int) -> Quoter:
        if offset not in self._quoters:
            self._quoters[offset] = Quoter(self._source(offset).characters, self._page(offset))
        return self._quoters[offset]

    def is_ignored(self, difference: Difference) -> bool:
        if not self.ignored:
            return False
        offset, box = self._origin(difference)
        regions = (self.pair.page.part(region).grown(_IGNORED_SLACK_PX) for region in self.ignored)
        return not offset and any(box.within(region) == box for region in regions)

    def expected_characters(self) -> list[Placed]:
        """The original's text layer, with each word where it was found."""
        if not self.resetting:
            return [(character.text, box) for box, character in self.quoter(0).characters]
        expected = []
        for flow in (self.resetting.own, *self.resetting.neighbours):
            owners = np.full(flow.image.shape, -1, np.int32)
            for number, word in enumerate(flow.words):
                owners[word.box.grown(2).window] = number
            for box, character in self.quoter(flow.page_offset).characters:
                x, y = np.clip(box.centre, 0, np.subtract(owners.shape[::-1], 1)).astype(int)
                if owners[y, x] >= 0 and (shift := flow.words[owners[y, x]].shift):
                    expected.append((character.text, box.shifted(*shift)))
                elif owners[y, x] < 0 and not flow.page_offset:
                    expected.append((character.text, box))
        return expected

    def spot(self, difference: Difference) -> Spot:
        offset, box = self._origin(difference)
        quote = self.quoter(offset).quote(box, difference.kind)
        message = difference.message
        if difference.is_in_an_unlike_font:
            message = not_embedded(self._source(offset).font_at(self._page(offset).fractions(box)))
        corners = difference.box.shifted(*self.pair.area[:2]).corners - 0.5
        on_scan = self.pair.warp.to_scan(corners) + 0.5
        scan = Rect(0, 0, self.scan_shape[1], self.scan_shape[0])
        return Spot(
            kind=difference.kind,
            score=round(difference.score, 3),
            message=described(difference.kind, quote, message),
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
        on_scan = (self.pair.warp.to_scan(grid) + 0.5) / self.scan_shape[::-1]
        return bytes(on_scan.astype(np.float32).tobytes())

    def _origin(self, difference: Difference) -> tuple[int, Rect]:
        if difference.origin or not self.resetting:
            return 0, difference.origin or difference.box
        return self.resetting.origin(difference.box, is_insertion=difference.kind is Kind.ADDED)

    def _source(self, offset: int) -> Original:
        return self.original.neighbour(offset) if offset else self.original

    def _page(self, offset: int) -> Rect:
        """The page in the frame that its boxes are given in."""
        return Rect.of(self._source(offset).image) if offset else self.pair.page


def _fractions(box: Sequence[float], page: Rect) -> Fractions:
    left, top, right, bottom = (round(edge, 5) for edge in page.fractions(box))
    return left, top, right, bottom
