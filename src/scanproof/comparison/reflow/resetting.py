"""Drawing the original again with its words where the scan has them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby

import cv2
import numpy as np

from scanproof.comparison.coverage import CUT_OFF
from scanproof.comparison.differences import Difference, in_cells
from scanproof.comparison.observation import Observation
from scanproof.comparison.overlay import Overlay
from scanproof.comparison.print_changes import POSSIBLE
from scanproof.comparison.reflow.flow import STILL, Flow, Shift, Word, are_close
from scanproof.comparison.reflow.order import forget_chance_finds, moved_runs, runs_of
from scanproof.comparison.reflow.search import Search
from scanproof.layout.ink import background, paper_level, square
from scanproof.layout.segmentation import rules_in
from scanproof.networks.pair_format import Evidence
from scanproof.pixels import Grey, Rect
from scanproof.verdicts import Kind

Neighbours = Callable[[], list[Flow]]  # called only if needed, since their layout takes time
_SOFT_EDGE_PX = 2
_LEAST_DISPLACED_PX = 35  # of words; less is an edit that happens to fit elsewhere


@dataclass(frozen=True)
class Resetting:
    pair: Overlay  # its original is the page as set again
    own: Flow
    neighbours: list[Flow]
    has_flowed: bool  # otherwise words are only absent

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
            edge = word.box.right if word.place.centre[0] < box.centre[0] else word.box.left - 6
            return flow.page_offset, word.box._replace(left=edge, right=edge + 6)
        across, down = word.shift or STILL
        return flow.page_offset, box.shifted(-across, -down)


def set_again(seen: Observation, neighbours: Neighbours | None) -> Resetting | None:
    """None if the differences are not explained by anything having been displaced."""
    first = _attempt(seen, neighbours, spill_first=False)
    if not (first and first.neighbours and first.moved):
        return first
    # Contracts repeat themselves: text that left this page may be the same as text that came.
    second = _attempt(seen, neighbours, spill_first=True) or first
    return min(first, second, key=lambda attempt: sum(d.box.width for d in attempt.moved))


def _attempt(
    seen: Observation, neighbours: Neighbours | None, *, spill_first: bool
) -> Resetting | None:
    own = Flow(seen.pair.original, seen.layout)
    search = Search(seen.pair.scan, seen.layout.letter_px)
    _keep_what_is_in_place(seen, own, search)
    search.align_paragraphs(own)
    others = neighbours() if neighbours and spill_first else []
    for flow in others:
        search.align_words(flow, near_the_break=True)
    search.align_words(own)
    if neighbours and not others and not search.ink.is_used_up():
        others = neighbours()
    for flow in others:
        search.align_words(flow)
        forget_chance_finds(flow, own)
        if not any(_differs(seen, word.place) for word in flow.words if word.shift):
            for word in flow.words:  # such as a dark border that both pages have
                word.shift = None
    displaced = [w.box.width for w in own.words if w.shift and not are_close(w.shift, STILL, 1)]
    has_flowed = sum(displaced) >= _LEAST_DISPLACED_PX
    has_flowed |= any(word.shift for flow in others for word in flow.words)
    if has_flowed:
        search.align_graphics(own)
    _settle_the_rest(seen, own, search)
    may_have_spilled = neighbours and any(word.shift is None for word in own.words)
    if not (has_flowed or may_have_spilled):
        return None
    return Resetting(_drawn(seen.pair, own, others), own, others, has_flowed)


def _differs(seen: Observation, box: Rect) -> bool:
    return any(seen.at(e, box).max(initial=0) > POSSIBLE for e in (Evidence.DIFFERS, Evidence.PEN))


def _keep_what_is_in_place(seen: Observation, flow: Flow, search: Search) -> None:
    def place_of(word: Word) -> Shift | None:
        if not _differs(seen, word.box) and _is_on_sheet(seen.pair, word.box):
            return STILL
        match = search.near(flow, word, STILL)
        if search.is_same(word, match):
            return match.shift
        # It may only be written over. One dense character covers another by chance, though.
        may_be_marked = word.is_spaced or seen.at(Evidence.PEN, word.box).max(initial=0) > POSSIBLE
        return STILL if may_be_marked and seen.still_has(word.box) else None

    for line in flow.lines.values():
        shifts = [place_of(word) for word in line]
        for index, (word, shift) in enumerate(zip(line, shifts, strict=True)):
            # In a line that moved, a short word may come to lie on its like by chance.
            around = shifts[max(index - 2, 0) : index + 3]
            is_long = word.box.width > 5 * word.box.height
            if shift and (is_long or around.count(None) < len(around) / 2):
                search.ink.claim(word, shift)


def _settle_the_rest(seen: Observation, flow: Flow, search: Search) -> None:
    """A word that was not recognised is still in its place if something else is there now."""
    for _, passage in groupby(flow.words, lambda word: word.column):
        words = list(passage)
        found = [word.shift for word in words]
        for index in (index for index, shift in enumerate(found) if shift is None):
            before, after = (
                next(filter(None, side), None) for side in (found[index::-1], found[index:])
            )
            shift = before or after or flow.block_shifts.get(words[0].paragraph, STILL)
            place = words[index].box.shifted(*shift)
            if before and after:
                is_there = are_close(before, after)
            else:
                is_faded = seen.at(Evidence.ILLEGIBLE, place).max(initial=0) > 0.5
                is_there = _is_on_sheet(seen.pair, place) and (
                    is_faded or search.ink.has_ink(place)
                )
            if is_there and search.ink.is_unclaimed(place):
                words[index].shift = shift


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


def _drawn(pair: Overlay, own: Flow, neighbours: list[Flow]) -> Overlay:
    paper = int(np.percentile(own.image[::8, ::8], 90))
    behind = background(own.image)
    shifts, uneven = _paragraph_shifts(own)
    bare = own.image.copy()
    for word in own.words:
        if word.shift != STILL or word.paragraph in shifts:
            window = word.box.grown(_SOFT_EDGE_PX).window
            bare[window] = behind[window]
    page, scan = bare.copy(), pair.scan.copy()
    blocks = {number: own.layout.paragraphs[number].box.grown(3) for number in shifts}
    for box in blocks.values():
        page[box.window] = paper
    for number, box in blocks.items():
        _paste(page, bare, box, shifts[number], cv2.min)
    for flow in (own, *neighbours):
        for word in flow.words:
            if word.shift:
                box = word.box.grown(_SOFT_EDGE_PX)
                is_light = flow is own and behind[box.window].mean() < 128
                _paste(page, flow.image, box, word.shift, cv2.max if is_light else cv2.min)
    for box in uneven:
        for image in (page, scan):
            _wipe_rules(image, box, own.layout.letter_px)
    return replace(pair, original=page, scan=scan)


def _paragraph_shifts(flow: Flow) -> tuple[dict[int, Shift], list[Rect]]:
    """How each paragraph's rules and shading moved, and where rules cannot be foreseen."""
    shifts, uneven = (
        {n: shift for n, shift in flow.block_shifts.items() if not are_close(shift, STILL, 1)},
        [],
    )
    runs = runs_of(flow)
    for number, paragraph in enumerate(flow.layout.paragraphs):
        own = [run for run in runs if run.words[0].paragraph == number]
        if not own or not any(paragraph.box.overlaps(box) for box in flow.layout.graphics):
            continue
        downs = [run.place.top - run.origin.top for run in own]
        down = int(np.median(downs))
        if number not in shifts and abs(down) > 2:
            shifts[number] = (0, down)
        if np.ptp(downs) > 4:  # a row grew, or an underlined phrase wrapped
            reach = [paragraph.box.shifted(0, min(downs)), paragraph.box.shifted(0, max(downs))]
            uneven.append(Rect.around([paragraph.box, *reach]).grown(8))
    return shifts, uneven


def _paste(
    page: Grey, source: Grey, box: Rect, shift: Shift, blend: Callable[[Grey, Grey], Grey]
) -> None:
    place = box.within(Rect.of(source)).shifted(*shift).within(Rect.of(page))
    if place.area:
        picture = source[place.shifted(-shift[0], -shift[1]).window]
        page[place.window] = blend(page[place.window], picture)


def _wipe_rules(image: Grey, box: Rect, letter_px: float) -> None:
    area = image[box.window]
    if area.size:
        paper = paper_level(area, 13)
        rules = rules_in((cv2.subtract(paper, area) > 60).view(np.uint8), letter_px)
        np.copyto(area, paper, where=cv2.dilate(rules, square(5)) > 0)
