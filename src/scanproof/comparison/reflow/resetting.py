"""Drawing the original again with its words where the scan has them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import cv2
import numpy as np

from scanproof.comparison.reflow.flow import STILL, Flow, Shift, Word, are_close
from scanproof.comparison.reflow.order import forget_chance_finds, moved_runs, runs_of
from scanproof.comparison.reflow.search import Search
from scanproof.difference.coverage import CUT_OFF
from scanproof.difference.differences import Difference, in_cells
from scanproof.layout.glyphs import components
from scanproof.layout.ink import background, paper_level, square
from scanproof.layout.segmentation import rules_in
from scanproof.pixels import Grey, Mask, Rect
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind

Neighbours = Mapping[int, Callable[[], Flow]]  # by page offset; their layout takes time
_SOFT_EDGE_PX = 2
_PALE = 90  # grey
_LEAST_DISPLACED_PX = 35  # of words; less is an edit that happens to fit elsewhere
_NARROWEST_CHARACTER = 0.25  # of a letter's height; a full stop takes about 0.4


@dataclass(frozen=True)
class Resetting:
    pair: Overlay  # its original is the page as set again
    own: Flow
    neighbours: list[Flow]
    has_flowed: bool  # otherwise words are only absent
    unsettled: list[Rect]  # where rules and shading cannot be foreseen, since rows moved

    @property
    def respaced(self) -> Iterator[Rect]:
        """Words whose gap changed as those around it did not, and room made at a line's ends."""
        letter = round(self.own.layout.letter_px)
        for run in runs_of(self.own):
            first, last = run.words[0], run.words[-1]
            if _NARROWEST_CHARACTER < (first.place.left - first.box.left) / letter < 1:
                yield first.place._replace(left=first.box.left, right=first.place.left)
            if _NARROWEST_CHARACTER < (last.box.right - last.place.right) / letter < 1:
                yield last.place._replace(left=last.place.right, right=last.box.right)
            pairs = list(pairwise(run.words))
            changes = np.array(
                [b.place.left - b.box.left - a.place.left + a.box.left for a, b in pairs]
            )
            for index, (a, b) in enumerate(pairs):
                others = np.delete(changes, index)[max(index - 2, 0) : index + 2]
                usual = np.median(others) if len(others) > 1 else 0  # justified text stretches
                if abs(changes[index] - usual) > _NARROWEST_CHARACTER * self.own.layout.letter_px:
                    yield Rect.around([a.place, b.place])

    @property
    def absent(self) -> list[Difference]:
        """Words that are nowhere on this page, each at the gap that it left."""
        words, absent = self.own.words, []
        for index, word in enumerate(words):
            if word.shift is None:
                before = next((w for w in words[index::-1] if w.shift), None)
                after = next((w for w in words[index:] if w.shift), None)
                place = word.box.shifted(*((before or after or word).shift or STILL))
                captured = self.pair.captured[in_cells(place).window]
                if captured.size and captured.all():
                    gap = _gap(word, before, after) if self.has_flowed else word.box
                    absent.append(Difference(Kind.REMOVED, gap, 1.0, "", word.box))
                else:
                    absent.append(Difference(Kind.UNCHECKED, place, 1.0, CUT_OFF, word.box))
        return absent

    @property
    def moved(self) -> list[Difference]:
        return [
            Difference(Kind.MOVED, run.place, 1.0, "", None if run.flow.page_offset else run.origin)
            for run in moved_runs(self.own, self.neighbours)
        ]

    def origin(self, box: Rect, *, is_insertion: bool) -> tuple[int, Rect]:
        """The page offset and the box that a place on the scan had in the original."""

        def distance(candidate: tuple[Flow, Word]) -> float:
            place = candidate[1].place
            across = max(place.left - box.right, box.left - place.right, 0)
            return across + 6 * abs(place.centre[1] - box.centre[1])

        found = [(f, w) for f in (self.own, *self.neighbours) for w in f.words if w.shift]
        if not found or box.height > 6 * self.own.layout.letter_px:
            return 0, box
        flow, word = min(found, key=distance)
        is_between_words = word.place.within(box).area < 0.3 * min(word.place.area, box.area)
        if is_insertion and is_between_words and distance((flow, word)) < 3 * word.box.height:
            is_after = word.place.centre[0] < box.centre[0]
            following = flow.words[flow.words.index(word) + 1 :][:1]
            is_apart = box.left - word.place.right > 0.1 * word.box.height
            # A line may break after a sign, which still belongs to the figure that follows it.
            if is_after and is_apart and box.width < word.box.height and following:
                word, is_after = following[0], False
            edge = word.box.right if is_after else word.box.left - 6
            return flow.page_offset, word.box._replace(left=edge, right=edge + 6)
        across, down = word.shift or STILL
        return flow.page_offset, box.shifted(-across, -down)


def set_again(pair: Overlay, own: Flow, neighbours: Neighbours) -> Resetting | None:
    """None if the differences are not explained by anything having been displaced."""
    search = Search(pair.scan, own.layout.letter_px)
    search.keep_in_place(own)
    search.follow(own)
    others = [flow() for side, flow in neighbours.items() if search.has_spilled_words(own, side)]
    for flow in others:
        search.follow(flow)
    search.follow(own, in_any_order=True)
    for flow in others:
        forget_chance_finds(flow, own)
    displaced = [w.box.width for w in own.words if w.shift and not are_close(w.shift, STILL, 2)]
    has_flowed = sum(displaced) >= _LEAST_DISPLACED_PX
    has_flowed |= any(word.shift for flow in others for word in flow.words)
    if has_flowed:
        search.follow_graphics(own)
    _settle_the_rest(pair, own, search)
    may_have_spilled = neighbours and any(word.shift is None for word in own.words)
    if not (has_flowed or may_have_spilled):
        return None
    shifts, unsettled = _paragraph_shifts(own, others)
    return Resetting(
        _drawn(pair, own, others, shifts, unsettled), own, others, has_flowed, unsettled
    )


def _settle_the_rest(pair: Overlay, flow: Flow, search: Search) -> None:
    """A word that was not recognised is still in its place if nothing else has taken that."""
    for _, passage in groupby(flow.words, lambda word: word.column):
        words = list(passage)
        found = [word.shift for word in words]
        for index in (index for index, shift in enumerate(found) if shift is None):
            word = words[index]
            before, after = (
                next(filter(None, side), None) for side in (found[index::-1], found[index:])
            )
            shift = before or after or _shift_around(flow, word)
            place = word.box.shifted(*shift)
            if before and after:
                is_there = are_close(before, after)
            else:
                is_pale = flow.image[word.inked.window].min() > _PALE  # a scanner may drop it
                is_there = _is_on_sheet(pair, place) and (is_pale or search.has_ink(place))
            if is_there and search.is_unclaimed(place):
                word.shift = shift


def _shift_around(flow: Flow, word: Word) -> Shift:
    """That of the nearest line above or beside it that was found, if that only slid."""
    found = (line[0] for line in flow.lines.values() if line[0].shift and abs(line[0].shift[0]) < 6)
    nearest = min(found, key=lambda other: abs(other.box.top - word.box.top), default=None)
    return (nearest and nearest.shift) or STILL


def _is_on_sheet(pair: Overlay, box: Rect) -> bool:
    cells = pair.sheet[in_cells(box).window]
    return bool(cells.size and cells.all())


def _gap(word: Word, before: Word | None, after: Word | None) -> Rect:
    width = word.box.height // 2
    if before and (before.column == word.column or not after or after.column != word.column):
        return before.place._replace(left=before.place.right, right=before.place.right + width)
    if after:
        return after.place._replace(left=after.place.left - width, right=after.place.left)
    return word.box


def _drawn(
    pair: Overlay,
    own: Flow,
    neighbours: list[Flow],
    shifts: dict[int, Shift],
    unsettled: list[Rect],
) -> Overlay:
    paper = int(np.percentile(own.image[::8, ::8], 90))
    behind = background(own.image)
    bare = own.image.copy()
    moved = [word for word in own.words if word.shift != STILL or word.paragraph in shifts]
    for word in moved:
        window = word.inked.grown(_SOFT_EDGE_PX).window
        bare[window] = behind[window]
    page, scan, stand_in = bare.copy(), pair.scan.copy(), pair.stand_in.copy()
    blocks = {number: own.layout.paragraphs[number].box.grown(3) for number in shifts}
    for box in blocks.values():
        page[box.window] = paper
    for number, box in blocks.items():
        _paste(page, bare, box, shifts[number], cv2.min)
    for flow in (own, *neighbours):
        for word in moved if flow is own else flow.words:
            if word.shift:
                box = word.inked.grown(_SOFT_EDGE_PX)
                is_light = flow is own and behind[box.window].mean() < 128
                _paste(page, flow.image, box, word.shift, cv2.max if is_light else cv2.min)
                stand_in[word.place.grown(8).window] = flow.stand_in[word.inked.window].any()
    lettering = np.zeros_like(stand_in)
    for word in (word for flow in (own, *neighbours) for word in flow.words if word.shift):
        place = word.inked.shifted(*(word.shift or STILL))
        lettering[place.grown(_SOFT_EDGE_PX).window] = True  # a line there is a serif or a strike
    for box in unsettled:
        for image in (page, scan):
            _wipe_rules(image[box.window], lettering[box.window], own.layout.letter_px)
    return replace(pair, original=page, scan=scan, stand_in=stand_in, unlit=(page, pair.unlit[1]))


def _paragraph_shifts(flow: Flow, neighbours: list[Flow]) -> tuple[dict[int, Shift], list[Rect]]:
    """How each paragraph's rules and shading moved, and where rules cannot be foreseen."""
    shifts = {n: shift for n, shift in flow.block_shifts.items() if not are_close(shift, STILL, 1)}
    runs = runs_of(flow)
    for number, paragraph in enumerate(flow.layout.paragraphs):
        own = [run for run in runs if run.words[0].paragraph == number]
        if own and any(paragraph.box.overlaps(box) for box in flow.layout.graphics):
            down = int(np.median([run.place.top - run.origin.top for run in own]))
            shifts |= {number: (0, down)} if abs(down) > 2 else {}
    moved = [b for run in runs if not are_close(run.shift, STILL) for b in (run.origin, run.place)]
    moved += [run.place for other in neighbours for run in runs_of(other)]
    moved += [word.box for word in flow.words if moved and word.shift is None]
    # A cell's rules stand a few lines from its text at most.
    reach = round(6 * flow.layout.letter_px)
    rows = np.zeros((len(flow.image), 1), bool)
    for box in moved:
        rows[max(box.top - reach, 0) : box.bottom + reach] = True
    return shifts, [band._replace(right=flow.image.shape[1]) for band in components(rows)]


def _paste(
    page: Grey, source: Grey, box: Rect, shift: Shift, blend: Callable[[Grey, Grey], Grey]
) -> None:
    place = box.within(Rect.of(source)).shifted(*shift).within(Rect.of(page))
    if place.area:
        picture = source[place.shifted(-shift[0], -shift[1]).window]
        page[place.window] = blend(page[place.window], picture)


def _wipe_rules(area: Grey, spared: Mask, letter_px: float) -> None:
    paper = paper_level(area, 13)
    rules = rules_in((cv2.subtract(paper, area) > 12).view(np.uint8), letter_px)
    np.copyto(area, paper, where=(cv2.dilate(rules, square(3)) > 0) & ~spared)
