"""From boxes on an overlay to places on the two documents, with the original's words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from scanproof.boxes import Fractions
from scanproof.comparison.original import Original
from scanproof.comparison.outcomes import MESH_SIDE, Spot, Stray
from scanproof.comparison.quoting import PlacedWord, Quoter
from scanproof.comparison.reflow.flow import Flow
from scanproof.comparison.reflow.resetting import Resetting
from scanproof.comparison.signing.entries import Located
from scanproof.comparison.wording import described, not_embedded, reworded
from scanproof.difference.differences import Difference
from scanproof.documents.pdf_content import Character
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

    @property
    def expected_characters(self) -> list[tuple[Rect, Character]]:
        return [placed for own in self._expected.values() for placed in own]

    @property
    def expected_words(self) -> list[PlacedWord]:
        return [w for offset, own in self._expected.items() for w in self.quoter(offset).words(own)]

    @cached_property
    def _expected(self) -> dict[int, list[tuple[Rect, Character]]]:
        """The text layers of the original's pages, with each word where it was found."""
        if not self.resetting:
            return {0: self.quoter(0).characters}
        flows = self.resetting.own, *self.resetting.neighbours
        return {flow.page_offset: list(self._as_found(flow)) for flow in flows}

    def _as_found(self, flow: Flow) -> Iterator[tuple[Rect, Character]]:
        owners = np.full(flow.image.shape, -1, np.int32)
        for number, word in enumerate(flow.words):
            owners[word.box.grown(2).window] = number
        placed = self.quoter(flow.page_offset).characters
        centres = np.reshape([box.centre for box, _ in placed], (-1, 2))
        xs, ys = centres.clip(0, np.subtract(owners.shape[::-1], 1)).astype(int).T
        for (box, character), owner in zip(placed, owners[ys, xs].tolist(), strict=True):
            if owner >= 0 and (shift := flow.words[owner].shift):
                yield box.shifted(*shift), character
            elif owner < 0 and not flow.page_offset:
                yield box, character

    def spot(self, difference: Difference) -> Spot:
        offset, box = self._origin(difference)
        quote = self.quoter(offset).quote(box, difference.kind)
        message, value = difference.message, difference.value
        if said := difference.rewording:
            quote, value = said.old or None, said.new
            message = reworded(said.old, said.new, said.after[0] if said.after else None)
        if difference.is_in_an_unlike_font:
            message = not_embedded(self._source(offset).font_at(self._page(offset).fractions(box)))
        return Spot(
            kind=difference.kind,
            score=round(difference.score, 3),
            message=message if said else described(difference.kind, quote, message),
            box=self.on_the_scan(difference.box),
            original_box=_fractions(box, self._page(offset)),
            original_text=quote,
            value=value,
            clause=self._source(offset).clause_at(self._page(offset).fractions(box)),
            original_page=self.original.page.index + offset + 1 if offset else None,
        )

    def on_the_scan(self, box: Rect) -> Fractions:
        corners = self.pair.warp.to_scan(box.shifted(*self.pair.area[:2]).corners - 0.5) + 0.5
        scan = Rect(0, 0, self.scan_shape[1], self.scan_shape[0])
        return _fractions([*corners.min(axis=0), *corners.max(axis=0)], scan)

    def places(self) -> Iterator[tuple[int, Located]]:
        """To sign, by their page of the original. Each follows its label where text has flowed."""
        flows = (self.resetting.own, *self.resetting.neighbours) if self.resetting else (None,)
        for flow in flows:
            offset = flow.page_offset if flow else 0
            page, source = self._page(offset), self._source(offset)
            for place in source.places:
                label = page.part(place.label_box)
                shifts = [w.shift for w in flow.words if w.box.overlaps(label)] if flow else []
                if shift := next(filter(None, shifts), None if shifts or offset else (0, 0)):
                    yield source.page.index, Located(place, page.part(place.box).shifted(*shift))

    def absent(self, word: Difference) -> Stray:
        home = _fractions(word.origin or word.box, self.pair.page)
        spot = self.spot(word)
        if word.kind is Kind.REMOVED and spot.original_text:
            spot = replace(spot, value="", message=reworded(spot.original_text, ""))
        return Stray(self.original.page.index, home, spot)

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
        box, is_insertion = difference.box, difference.kind is Kind.ADDED
        if difference.origin or not self.resetting:
            return 0, difference.origin or box
        said = difference.rewording
        if said and said.after and not said.old and any(map(str.isalnum, said.new)):
            word = said.after[1]  # the original has the place of an inserted word at its end
            if word.bottom > said.span.centre[1]:
                box, is_insertion = word._replace(left=word.right - 2, right=word.right + 4), False
        return self.resetting.origin(box, is_insertion=is_insertion)

    def _source(self, offset: int) -> Original:
        return self.original.neighbour(offset) if offset else self.original

    def _page(self, offset: int) -> Rect:
        """The page in the frame that its boxes are given in."""
        return Rect.of(self._source(offset).image) if offset else self.pair.page


def _fractions(box: Sequence[float], page: Rect) -> Fractions:
    left, top, right, bottom = (round(edge, 5) for edge in page.fractions(box))
    return left, top, right, bottom
