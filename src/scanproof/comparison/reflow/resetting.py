"""Drawing the original again with its words where the scan has them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from scanproof.comparison.differences import Difference
from scanproof.comparison.observation import Observation
from scanproof.comparison.overlay import Overlay
from scanproof.comparison.print_changes import POSSIBLE
from scanproof.comparison.reflow.flow import STILL, Flow, Shift, Word, are_close
from scanproof.comparison.reflow.order import moved_runs, runs_of
from scanproof.comparison.reflow.search import AGREES, Search
from scanproof.layout.ink import background, paper_level, square
from scanproof.layout.segmentation import rules_in
from scanproof.networks.pair_format import Evidence
from scanproof.pixels import Grey, Rect
from scanproof.verdicts import Kind

_SOFT_EDGE_PX = 2
_FEWEST_DISPLACED_LETTERS = 2.5  # in letter heights; less is an edit that happens to fit elsewhere


@dataclass(frozen=True)
class Resetting:
    pair: Overlay  # its original is the page as set again
    own: Flow
    neighbours: list[Flow]

    @property
    def absent(self) -> list[Difference]:
        """Words that are nowhere on this page, each at the gap that it left."""
        words, absent = self.own.words, []
        for index, word in enumerate(words):
            if word.shift is None:
                before = next((w for w in words[index::-1] if w.shift), None)
                after = next((w for w in words[index:] if w.shift), None)
                absent.append(
                    Difference(Kind.REMOVED, _gap(word, before, after), 1.0, "", word.box)
                )
        return absent

    @property
    def moved(self) -> list[Difference]:
        return [
            Difference(Kind.MOVED, run.place, 1.0, "", None if run.flow.page_offset else run.origin)
            for run in moved_runs(self.own, self.neighbours)
        ]

    def origin(self, box: Rect) -> tuple[int, Rect]:
        """The page offset and the box that a place on the scan had in the original."""

        def distance(candidate: tuple[Flow, Word]) -> float:
            place = candidate[1].place
            across = max(place.left - box.right, box.left - place.right, 0)
            return across + 6 * abs(place.centre[1] - box.centre[1])

        found = [(f, w) for f in (self.own, *self.neighbours) for w in f.words if w.shift]
        flow, word = min(found, key=distance)
        across, down = word.shift or STILL
        return flow.page_offset, box.shifted(-across, -down)


def set_again(seen: Observation, neighbours: Callable[[], list[Flow]]) -> Resetting | None:
    """None if the differences are not explained by anything having been displaced."""
    own = Flow(seen.pair.original, seen.layout)
    search = Search(seen.pair.scan, seen.layout.letter_px)
    _keep_what_is_in_place(seen, own, search)
    if all(word.shift for word in own.words):
        return None
    search.align_paragraphs(own)
    search.align_words(own)
    displaced = [w for w in own.words if w.shift and not are_close(w.shift, STILL, 2)]
    if (
        sum(word.box.width for word in displaced)
        < _FEWEST_DISPLACED_LETTERS * seen.layout.letter_px
    ):
        return None
    search.align_graphics(own, _bare_graphics(own))
    _settle_the_rest(own, search)
    others = neighbours() if search.has_free_ink else []
    for flow in others:
        search.align_words(flow)
    return Resetting(_drawn(seen.pair, own, others), own, others)


def _keep_what_is_in_place(seen: Observation, flow: Flow, search: Search) -> None:
    for line in flow.lines:
        stays = [
            (seen.at(Evidence.DIFFERS, word.box).max(initial=0) < POSSIBLE and _is_seen(seen, word))
            or search.likeness(flow, word, STILL)[0] > AGREES + 0.05
            for word in line
        ]
        for index, word in enumerate(line):
            # In a line that moved, a short word may come to lie on its like by chance.
            around = stays[max(index - 2, 0) : index + 3]
            if stays[index] and (
                sum(around) > len(around) / 2 or word.box.width > 5 * word.box.height
            ):
                search.claim(word, STILL)


def _is_seen(seen: Observation, word: Word) -> bool:
    return bool(seen.at(Evidence.ILLEGIBLE, word.box).max(initial=0) < 0.5)


def _bare_graphics(flow: Flow) -> list[int]:
    return [
        number
        for number, paragraph in enumerate(flow.layout.paragraphs)
        if number not in flow.block_shifts and not paragraph.lines
    ]


def _settle_the_rest(flow: Flow, search: Search) -> None:
    """A word whose neighbours kept their distance is still between them, whatever became of it."""
    words = flow.words
    for index, word in enumerate(words):
        if word.shift:
            continue
        kin = [w for w in words[max(index - 40, 0) : index + 40] if w.paragraph == word.paragraph]
        at = kin.index(word)
        before = next((w for w in kin[at::-1] if w.shift), None)
        after = next((w for w in kin[at:] if w.shift), None)
        shifts = [w.shift for w in (before, after) if w and w.shift]
        shifts = shifts or [flow.block_shifts.get(word.paragraph, STILL)]
        if are_close(shifts[0], shifts[-1]) and search.is_unclaimed(word.box.shifted(*shifts[0])):
            word.shift = shifts[0]


def _gap(word: Word, before: Word | None, after: Word | None) -> Rect:
    width = word.box.height // 2
    if before and (
        before.paragraph == word.paragraph or not after or after.paragraph != word.paragraph
    ):
        return before.place._replace(left=before.place.right, right=before.place.right + width)
    if after:
        return after.place._replace(left=after.place.left - width, right=after.place.left)
    return word.box


def _drawn(pair: Overlay, own: Flow, neighbours: list[Flow]) -> Overlay:
    paper = int(np.percentile(own.image[::8, ::8], 90))
    behind = background(own.image)
    bare = own.image.copy()
    for word in own.words:
        if word.shift != STILL or word.paragraph in own.block_shifts:
            window = word.box.grown(_SOFT_EDGE_PX).window
            bare[window] = behind[window]
    page, scan = bare.copy(), pair.scan.copy()
    shifts, uneven = _paragraph_shifts(own)
    blocks = {number: own.layout.paragraphs[number].box.grown(3) for number in shifts}
    for box in blocks.values():
        page[box.window] = paper
    for number, box in blocks.items():
        _paste(page, bare, box, shifts[number], cv2.min)
    for box in uneven:
        for image in (page, scan):
            _wipe_rules(image, box, own.layout.letter_px)
    for flow in (own, *neighbours):
        for word in flow.words:
            if word.shift and (
                word.shift != STILL
                or flow is not own
                or word.paragraph in shifts
                or word.paragraph in own.block_shifts
            ):
                box = word.box.grown(_SOFT_EDGE_PX)
                is_light = flow is own and np.median(behind[box.window]) < 128
                _paste(page, flow.image, box, word.shift, cv2.max if is_light else cv2.min)
    return replace(pair, original=page, scan=scan)


def _paragraph_shifts(flow: Flow) -> tuple[dict[int, Shift], list[Rect]]:
    """How each paragraph's rules and shading moved, and where rules cannot be foreseen."""
    shifts, uneven = dict(flow.block_shifts), []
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
