"""Finding displaced words on the scan: whole paragraphs first, then phrases, then their neighbours.

Only the clean original is cut into words. They are sought on the scan as pictures, so broken or
touching letters there do not matter.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from scanproof.comparison.reflow.flow import STILL, Flow, Shift, Word, softened
from scanproof.layout.glyphs import components
from scanproof.layout.ink import dark_ink, halved
from scanproof.pixels import Grey, Rect

# Correlations. One changed letter in a long word stays above these, and is judged later.
AGREES, _SURELY = 0.78, 0.87
_TIE = 0.04
_PHRASE_LETTERS = 7  # a phrase this many letter heights wide is seldom on a page twice
_MOST_MISSES = 40  # page-wide searches that may fail before the rest is taken to be other text


class Search:
    """Holds the scan's ink that no word accounts for yet."""

    def __init__(self, scan: Grey, letter_px: float) -> None:
        self._free = softened(scan)
        self._letter = round(letter_px)
        self._claimed = np.zeros(scan.shape, bool)
        self._last_shift = STILL
        self._regions: list[tuple[Rect, Grey]] | None = None

    def likeness(self, flow: Flow, word: Word, shift: Shift) -> tuple[float, Shift]:
        return self._best(flow, word.box.grown(1), word.box.shifted(*shift).grown(4))

    def claim(self, word: Word, shift: Shift) -> None:
        word.shift = self._last_shift = shift
        place = self._free[word.place.grown(1).window]
        if place.size:
            place[:] = place.max()
        self._claimed[word.place.window] = True

    def is_unclaimed(self, place: Rect) -> bool:
        return bool(self._claimed[place.window].sum() < 0.2 * place.area)

    @property
    def has_free_ink(self) -> bool:
        self._regions = None
        return bool(self._free_regions())

    def align_paragraphs(self, flow: Flow) -> None:
        """The paper's paragraph alignment: each is moved as one piece to where it is found."""
        for number, paragraph in enumerate(flow.layout.paragraphs):
            words = [word for word in flow.words if word.paragraph == number]
            lost = [word for word in words if word.shift is None]
            if len(lost) <= len(words) / 2 or paragraph.box.width < 4 * self._letter:
                continue
            score, shift = self._anywhere(flow, paragraph.box.grown(2))
            if score < 0.6:
                continue
            found = [self.likeness(flow, word, shift) for word in lost]
            if np.mean([likeness > AGREES for likeness, _ in found]) < 0.7:
                continue
            flow.block_shifts[number] = shift
            for word, (likeness, own_shift) in zip(lost, found, strict=True):
                if likeness > _SURELY:
                    self.claim(word, own_shift)

    def align_graphics(self, flow: Flow, displaced: list[int]) -> None:
        """Paragraphs without words, such as a rule, go with the text next to them if they fit."""
        for number in displaced:
            box = flow.layout.paragraphs[number].box.grown(3)
            found = [word for word in flow.words if word.shift]
            nearest = sorted(found, key=lambda word: abs(word.box.centre[1] - box.centre[1]))
            shifts = {(0, word.shift[1]) for word in nearest[:40] if word.shift}
            options = [self._best(flow, box, box.shifted(*shift).grown(6)) for shift in shifts]
            score, shift = max(options, default=(0, STILL))
            if score < AGREES and min(box.width, box.height) > 2 * self._letter:
                score, shift = self._anywhere(flow, box)
            if score > AGREES:
                flow.block_shifts[number] = shift

    def align_words(self, flow: Flow) -> None:
        for index, word in enumerate(flow.words):
            if word.shift:
                self._extend(flow, index)
        misses = 0
        self._regions = None
        for phrase in self._phrases(flow):
            if misses > _MOST_MISSES or not self._free_regions():
                break
            box = Rect.around(word.box for word in phrase).grown(2, 1)
            score, shift = self._anywhere(flow, box)
            is_long = box.width >= _PHRASE_LETTERS * self._letter
            found = [self.likeness(flow, word, shift) for word in phrase] if score > 0.6 else []
            if not found or min(found)[0] < (AGREES if is_long else _SURELY):
                misses += 1
                continue
            for word, (_, own_shift) in zip(phrase, found, strict=True):
                self.claim(word, own_shift)
            for end in (phrase[0], phrase[-1]):
                self._extend(flow, flow.words.index(end))
            self._regions = None
        for index, word in enumerate(flow.words):
            if word.shift:
                self._extend(flow, index, past_an_edit=True)

    def _phrases(self, flow: Flow) -> Iterator[list[Word]]:
        """Runs of words still to be found, from the end of the page that borders on this one."""
        for line in flow.lines[::-1] if flow.page_offset < 0 else flow.lines:
            phrase: list[Word] = []
            for word in line:
                phrase = [w for w in phrase if not w.shift] + [word] if not word.shift else []
                is_long = (
                    phrase and word.box.right - phrase[0].box.left >= _PHRASE_LETTERS * self._letter
                )
                if is_long or (len(phrase) == len(line) and word.box.height >= 0.6 * self._letter):
                    yield phrase
                    phrase = []
            end = line[-1 if flow.page_offset < 0 else 0]
            if flow.page_offset and not end.shift:  # one word alone may have crossed the break
                yield [end]

    def _extend(self, flow: Flow, start: int, *, past_an_edit: bool = False) -> None:
        """Follow the text both ways from a word that was found, for as long as it goes on."""
        for direction in (1, -1):
            anchor, index, skipped = flow.words[start], start + direction, 0
            while 0 <= index < len(flow.words) and not (word := flow.words[index]).shift:
                score, shift = self._next_to(flow, word, anchor, direction, past_an_edit)
                index += direction
                if score > AGREES and score < 0.93 and 0 <= index < len(flow.words):
                    # A removed word may resemble the one that took its place.
                    rival = flow.words[index]
                    if not rival.shift:
                        better, other = self._next_to(flow, rival, anchor, direction, past_an_edit)
                        if better > score and rival.box.shifted(*other).overlaps(
                            word.box.shifted(*shift)
                        ):
                            continue
                if score > (0.82 if past_an_edit else AGREES):
                    self.claim(word, shift)
                    anchor, skipped = word, 0
                elif (skipped := skipped + 1) > 3 * past_an_edit:
                    break

    def _next_to(
        self, flow: Flow, word: Word, anchor: Word, direction: int, far: bool
    ) -> tuple[float, Shift]:
        """The word's best place beside `anchor`, or on the adjoining line if it wrapped."""
        letter, at = self._letter, anchor.place
        is_small = word.box.width < letter
        reach = word.box.width + letter * (14 if far and not is_small else 3)
        line = [other.box for other in flow.lines[word.line]]
        gaps = [b.left - word.box.right for b in line if b.left >= word.box.right]
        gaps += [word.box.left - b.right for b in line if b.right <= word.box.left]
        box = word.box.grown(max(min(min(gaps, default=letter) - 2, letter // 4), 1), 1)
        if direction > 0:
            beside = Rect(at.right - 6, at.top, at.right + reach, at.bottom)
        else:
            beside = Rect(at.left - reach, at.top, at.left + 6, at.bottom)
        areas = [word.box.shifted(*(anchor.shift or STILL)).grown(letter // 2, 4)]
        if word.paragraph == anchor.paragraph:
            areas.append(beside.grown(0, letter // 2 + 2))
            column = flow.column(anchor)
            if not column.left <= at.centre[0] <= column.right:  # it has crossed to another column
                column = Rect(at.left - column.width, 0, at.right + column.width, 0)
            top = at.top + direction * at.height
            wrapped = Rect(column.left, top, column.right, top + at.height).grown(
                letter, letter + 4
            )
            if direction > 0 and not far and column.width == flow.column(anchor).width:
                wrapped = wrapped._replace(right=wrapped.left + reach + 4 * letter)
            areas.append(wrapped)
        best = 0.0, STILL
        for area in areas:  # nearer places win ties
            option = self._best(flow, box, area)
            best = option if option[0] > best[0] + _TIE else best
            if best[0] > 0.93:
                break
        return best

    def _best(self, flow: Flow, box: Rect, area: Rect) -> tuple[float, Shift]:
        box, area = box.within(Rect.of(flow.image)), area.within(Rect.of(self._free))
        if area.width < box.width or area.height < box.height or not box.area:
            return 0.0, STILL
        picture, seen = flow.soft[box.window], self._free[area.window]
        surface = cv2.matchTemplate(seen, picture, cv2.TM_CCOEFF_NORMED)
        _, score, _, (x, y) = cv2.minMaxLoc(surface)
        # Correlation ignores contrast, so it would take the ghost of a word for the word.
        if np.ptp(seen[y : y + box.height, x : x + box.width]) < 0.2 * np.ptp(picture) + 4:
            return 0.0, STILL
        return score, (area.left + x - box.left, area.top + y - box.top)

    def _anywhere(self, flow: Flow, box: Rect) -> tuple[float, Shift]:
        """The best place on all free ink. Of equally good ones, that nearest the last find."""
        box = box.within(Rect.of(flow.image))
        picture = halved(flow.soft[box.window])
        options: list[tuple[float, Shift]] = []
        for region, seen in self._free_regions():
            if box.height > 4 * self._letter:  # a paragraph may span several regions
                region, seen = Rect.of(self._free), halved(self._free)
            if len(seen) >= len(picture) and seen.shape[1] >= picture.shape[1]:
                surface = cv2.matchTemplate(seen, picture, cv2.TM_CCOEFF_NORMED)
                rows, columns = np.nonzero(surface > max(surface.max() - _TIE, 0.55))
                options += [
                    (
                        float(surface[y, x]),
                        (region.left + 2 * x - box.left, region.top + 2 * y - box.top),
                    )
                    for y, x in zip(rows[:200].tolist(), columns[:200].tolist(), strict=True)
                ]
            if region == Rect.of(self._free):
                break
        if not options:
            return 0.0, STILL
        tied = [shift for score, shift in options if score > max(options)[0] - _TIE]
        shift = min(
            tied,
            key=lambda s: abs(s[0] - self._last_shift[0]) + 4 * abs(s[1] - self._last_shift[1]),
        )
        return self._best(flow, box, box.shifted(*shift).grown(6))

    def _free_regions(self) -> list[tuple[Rect, Grey]]:
        if self._regions is None:
            half = halved(self._free)
            reach = np.ones((self._letter // 2 | 1, self._letter | 1), np.uint8)
            ink = (dark_ink(half, 11) > 45).view(np.uint8)
            boxes = [b for b in components(cv2.dilate(ink, reach)) if ink[b.window].sum() > 20]
            boxes = [box.grown(4).within(Rect.of(half)) for box in boxes]
            self._regions = [(box.scaled(2), half[box.window]) for box in boxes]
        return self._regions
