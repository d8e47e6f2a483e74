"""Finding where each word of the original stands on the scan.

Words that kept their place are settled first. The scan's other words are lined up with the rest
by their pictures, and any that the scan breaks or joins differently are then sought beside their
neighbours. Finding a word vouches for nothing: it is judged where it was found.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise

import cv2
import numpy as np

from scanproof.comparison.reflow import word_matching
from scanproof.comparison.reflow.flow import STILL, Flow, Shift, Word, strokes_of
from scanproof.comparison.reflow.misplacement import Likeness
from scanproof.layout.segmentation import segment
from scanproof.pixels import Grey, Rect

# Correlations. A word with one changed letter still reaches the first two.
_IN_PLACE, _ALIKE, _SAME, _EXACT = 0.6, 0.65, 0.8, 0.88
_PHRASE_LETTERS = 6  # a run of words this many letter heights wide is no coincidence
_RUNNING_LINES = 4  # from either end of a page: the header or footer, and one line of text
_MOST_PASSES = 4  # each finds text that stands out of the order of the one before


class Search:
    def __init__(self, scan: Grey, letter_px: float) -> None:
        self._scan, self._strokes, self._letter = scan, strokes_of(scan), round(letter_px)
        self._phrase_px = _PHRASE_LETTERS * letter_px
        self._claimed = np.zeros(scan.shape, bool)

    @cached_property
    def _own(self) -> Flow:
        return Flow(self._scan, segment(self._scan), np.zeros_like(self._claimed))

    def claim(self, word: Word, shift: Shift) -> None:
        word.shift = shift
        self._claimed[word.inked.shifted(*shift).window] = True

    def is_unclaimed(self, place: Rect) -> bool:
        return bool(np.count_nonzero(self._claimed[place.window]) < 0.2 * place.area)

    def has_ink(self, place: Rect) -> bool:
        seen = self._strokes[place.window]
        return bool(seen.size and np.ptp(seen) > 20)

    def has_spilled_words(self, flow: Flow, side: int) -> bool:
        """Spare words begin a column (-1) or end one (1), where another page's text would stand."""
        spare, top = set(self._spare()), min((word.box.top for word in flow.words), default=0)
        found = np.array([word.box for word in self._own.words if word not in spare]).reshape(-1, 4)

        def lines_beyond(box: Rect) -> int:
            is_beyond = side * (found[:, 1] - box.top) > box.height
            in_column = (found[:, 0] < box.right + 4 * self._letter) & (found[:, 2] > box.left)
            return len(set(found[is_beyond & in_column, 1].tolist()))

        ends = (line[-(side > 0)] for line in self._own.lines.values())
        return any(
            lines_beyond(word.box) < _RUNNING_LINES
            for word in ends
            if word in spare
            and word.box.top > top - self._letter
            and word.box.height > self._letter / 2
        )

    def keep_in_place(self, flow: Flow) -> None:
        scores = Likeness(flow.image, self._scan).of([word.box.grown(2) for word in flow.words])[0]
        fits = dict(zip(flow.words, scores.tolist(), strict=True))
        for line in flow.lines.values():
            for is_there, words in groupby(line, lambda word: fits[word] > _IN_PLACE):
                # In a line that moved, a word or two may come to lie on their like by chance.
                run = list(words)
                is_a_phrase = len(run) > 2 and run[-1].box.right - run[0].box.left > self._phrase_px
                for word in run if is_there and (is_a_phrase or run == line) else ():
                    is_at_a_break = word in (run[0], run[-1]) and word not in (line[0], line[-1])
                    # It may have slid by a few pixels, or be the first that is another word.
                    if fits[word] > _EXACT or not (
                        self._try(flow, word, word.inked.grown(4, 1), _SAME) or is_at_a_break
                    ):
                        self.claim(word, STILL)

    def follow(self, flow: Flow, *, in_any_order: bool = False) -> None:
        self._extend(flow, _EXACT)
        for _ in range(_MOST_PASSES if in_any_order else 1):
            lost = sum(word.shift is None for word in flow.words)
            self._line_up(flow)
            self._extend(flow, _SAME)
            if lost == sum(word.shift is None for word in flow.words):
                break
        if in_any_order or flow.page_offset:
            self._extend(flow, _ALIKE)

    def follow_graphics(self, flow: Flow) -> None:
        """Paragraphs without words, such as a picture, go with the text near them if they fit."""
        found = [word for word in flow.words if word.shift]
        worded = {word.paragraph for word in flow.words}
        for number, paragraph in enumerate(flow.layout.paragraphs):
            if number not in worded:
                box = paragraph.box.grown(3)
                nearest = sorted(found, key=lambda word: abs(word.box.centre[1] - box.centre[1]))
                downs = {0, *((word.place.top - word.box.top) // 4 * 4 for word in nearest[:40])}
                areas = [box.shifted(0, down).grown(8) for down in downs]
                score, shift = max(self._best_in(flow, box, area) for area in areas)
                if score > _ALIKE:
                    flow.block_shifts[number] = shift

    def _spare(self) -> list[Word]:
        return [word for word in self._own.words if self.is_unclaimed(word.inked)]

    def _line_up(self, flow: Flow) -> None:
        lost = [index for index, word in enumerate(flow.words) if word.shift is None]
        if not lost or not (spare := self._spare()):
            return
        if flow.page_offset:  # only the end that borders on this page can have spilled
            most = 2 * len(spare) + 12 * _RUNNING_LINES
            lost = lost[-most:] if flow.page_offset < 0 else lost[:most]
        own, other = [flow.words[index].inked for index in lost], [word.inked for word in spare]
        scores = word_matching.likeness(flow.strokes, own, self._strokes, other)
        # Of passages that are alike, the one nearest to the page break is the one that spilled.
        scores *= 1 - 0.2 * flow.page_offset * np.linspace(-0.5, 0.5, len(own))[:, None]
        for run in word_matching.common_runs(scores):
            is_a_phrase = sum(own[a].width for a, _ in run) > self._phrase_px
            for a, b in run:
                word = flow.words[lost[a]]
                if is_a_phrase or _is_expected(flow, lost[a], other[b]):
                    self._try(flow, word, other[b].grown(4), _ALIKE if is_a_phrase else _SAME)

    def _extend(self, flow: Flow, least: float) -> None:
        for way in (1, -1):
            for anchor, word in pairwise(flow.words[::way]):
                if anchor.shift and not word.shift and word.column == anchor.column:
                    any(self._try(flow, word, at, least) for at in self._beside(anchor, word, way))

    def _beside(self, anchor: Word, word: Word, way: int) -> Iterator[Rect]:
        """Where it would be if it kept its distance, and if its line was joined or stretched."""
        kept = word.inked.shifted(*(anchor.shift or STILL))
        if word.line == anchor.line:
            yield kept.grown(self._letter if word.is_spaced else self._letter // 3, 3)
        at, length = anchor.place, word.box.width + self._letter * (2 if word.is_spaced else 1)
        left, right = (
            (at.right - 4, at.right + length) if way > 0 else (at.left - length, at.left + 4)
        )
        yield at._replace(left=left, right=right).grown(0, self._letter // 2)

    def _try(self, flow: Flow, word: Word, area: Rect, least: float) -> bool:
        score, shift = self._best_in(flow, word.inked.grown(2), area.grown(2))
        least = least if word.box.width > 2.5 * self._letter else max(least, _SAME)
        if is_found := score > least and self.is_unclaimed(word.inked.shifted(*shift)):
            self.claim(word, shift)
        return is_found

    def _best_in(self, flow: Flow, box: Rect, area: Rect) -> tuple[float, Shift]:
        box, area = box.within(Rect.of(flow.image)), area.within(Rect.of(self._strokes))
        if area.width < box.width or area.height < box.height or not box.area:
            return 0, STILL
        picture, seen = flow.strokes[box.window], self._strokes[area.window]
        _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(seen, picture, cv2.TM_CCOEFF_NORMED))
        # Correlation ignores contrast, so it would take the ghost of a word for the word.
        if np.ptp(seen[y : y + box.height, x : x + box.width]) < 0.2 * np.ptp(picture) + 4:
            return 0, STILL
        return score, (area.left + x - box.left, area.top + y - box.top)


def _is_expected(flow: Flow, index: int, place: Rect) -> bool:
    """A short word is taken only if it is a line of its own, or follows on from its neighbours."""
    word = flow.words[index]
    if flow.page_offset:
        lines_to_the_break = abs(word.line - flow.words[-(flow.page_offset < 0)].line)
        return lines_to_the_break < _RUNNING_LINES
    if len(flow.lines[word.line]) <= 2:
        return True
    neighbours: Sequence[Word] = flow.words[max(index - 2, 0) : index + 3]
    return any(w.shift and abs(w.place.top - place.top) < 2.5 * word.box.height for w in neighbours)
