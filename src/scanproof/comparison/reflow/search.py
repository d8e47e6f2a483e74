"""Finding displaced words on the scan: whole paragraphs first, then phrases, then their neighbours.

Only the clean original is cut into words. They are sought on the scan as pictures, so broken or
touching letters there do not matter.
"""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum

from scanproof.comparison.reflow.flow import STILL, Flow, Shift, Word
from scanproof.comparison.reflow.free_ink import NO_MATCH, TIE, FreeInk, Match
from scanproof.pixels import Grey, Rect

# Correlations. A word with one changed letter is still `_ALIKE`, and is judged later.
_SAME, _ALIKE = 0.88, 0.76
_PHRASE_LETTERS = 7  # a phrase this many letter heights wide is seldom on a page twice
_MOST_MISSES = 40  # page-wide searches that may fail before the rest is taken to be other text
_RUNNING_LINES = 4  # from either end of a page: the header or footer, and one line of text


class _Reach(Enum):
    """How a word's neighbour is looked for. Each is tried for the whole page before the next."""

    NEXT = 0  # the same word, right there
    RESUMED = 1  # the same word after some that were inserted or removed, and then the next too
    PAST_AN_EDIT = 2  # the same without the next
    EDITED = 3  # a word much like it, right there


_FAR = (_Reach.RESUMED, _Reach.PAST_AN_EDIT)


class Search:
    def __init__(self, scan: Grey, letter_px: float) -> None:
        self._letter = round(letter_px)
        self.ink = FreeInk(scan, self._letter)
        self._last_shift = STILL

    def near(self, flow: Flow, word: Word, shift: Shift) -> Match:
        return self.ink.best_in(flow, word.box.grown(1), word.box.shifted(*shift).grown(4))

    def is_same(self, word: Word, match: Match) -> bool:
        place = word.box.shifted(*match.shift)
        return match.score > _SAME and (not word.is_spaced or self.ink.stands_alone(place))

    def align_paragraphs(self, flow: Flow) -> None:
        """The paper's paragraph alignment: each is moved as one piece to where it is found."""
        for number, paragraph in enumerate(flow.layout.paragraphs):
            words = [word for word in flow.words if word.paragraph == number]
            lost = [word for word in words if word.shift is None]
            if len(lost) <= len(words) / 2 or paragraph.box.width < 4 * self._letter:
                continue
            box = paragraph.box.grown(2)
            whole = self.ink.best_in(flow, box, box.shifted(*self._last_shift).grown(6))
            if whole.score < _SAME:
                whole = self.ink.best_anywhere(flow, box, self._last_shift)
            found = [(w, self.near(flow, w, whole.shift)) for w in lost if whole.score > 0.6]
            same = [(word, match) for word, match in found if self.is_same(word, match)]
            if len(same) >= 0.7 * len(lost):
                flow.block_shifts[number] = whole.shift
                for word, match in same:
                    self._claim(word, match)

    def align_graphics(self, flow: Flow) -> None:
        """Paragraphs without words, such as a rule, go with the text next to them if they fit."""
        found = [word for word in flow.words if word.shift]
        for number, paragraph in enumerate(flow.layout.paragraphs):
            if paragraph.lines:
                continue
            box = paragraph.box.grown(3)
            nearest = sorted(found, key=lambda word: abs(word.box.centre[1] - box.centre[1]))
            downs = {0, *(word.place.top - word.box.top for word in nearest[:40])}
            match = max(self.ink.best_in(flow, box, box.shifted(0, y).grown(6)) for y in downs)
            if match.score < _ALIKE and min(box.width, box.height) > 2 * self._letter:
                match = self.ink.best_anywhere(flow, box, self._last_shift)
            if match.score > _ALIKE:
                flow.block_shifts[number] = match.shift

    def align_words(self, flow: Flow, *, near_the_break: bool = False) -> None:
        self._extend_all(flow, _Reach.NEXT)
        self._extend_all(flow, _Reach.RESUMED)
        misses = 0
        for phrase in self._phrases(flow, _RUNNING_LINES if near_the_break else None):
            if misses > _MOST_MISSES or self.ink.is_used_up():
                break
            box = Rect.around(word.box for word in phrase).grown(2, 1)
            whole = self.ink.best_anywhere(flow, box, self._last_shift)
            found = [self.near(flow, word, whole.shift) for word in phrase]
            if not all(map(self.is_same, phrase, found)):
                misses += 1
                continue
            for word, match in zip(phrase, found, strict=True):
                self._claim(word, match)
            for end, direction in ((phrase[-1], 1), (phrase[0], -1)):
                self._extend(flow, flow.words.index(end), direction, _Reach.NEXT)
        self._extend_all(flow, _Reach.PAST_AN_EDIT)
        self._extend_all(flow, _Reach.EDITED)

    def _claim(self, word: Word, match: Match) -> None:
        self._last_shift = match.shift
        self.ink.claim(word, match.shift)

    def _phrases(self, flow: Flow, most_lines: int | None) -> Iterator[list[Word]]:
        """Runs of words still to be found, from the end of the page that borders on this one."""
        lines = list(flow.lines.values())[:: flow.page_offset or 1]
        for number, line in enumerate(lines[:most_lines]):
            phrase: list[Word] = []
            for word in line:
                phrase = [] if word.shift else [*phrase, word]
                width = word.box.right - phrase[0].box.left if phrase else 0
                is_whole_line = len(phrase) == len(line) and word.box.height >= 0.6 * self._letter
                if width >= _PHRASE_LETTERS * self._letter or is_whole_line:
                    yield phrase
                    phrase = []
            end = line[-1 if flow.page_offset < 0 else 0]
            if flow.page_offset and not end.shift and number < _RUNNING_LINES:
                yield [end]  # one word may cross the break alone

    def _extend_all(self, flow: Flow, reach: _Reach) -> None:
        for direction in (1, -1):  # forwards is surer, since lines begin at a known place
            for index in [index for index, word in enumerate(flow.words) if word.shift][
                ::direction
            ]:
                self._extend(flow, index, direction, reach)

    def _extend(self, flow: Flow, start: int, direction: int, reach: _Reach) -> None:
        """Follow the text from a word that was found, for as long as it goes on."""
        anchor, index, skipped = flow.words[start], start + direction, 0
        while 0 <= index < len(flow.words) and not (word := flow.words[index]).shift:
            index += direction
            is_past_an_edit = skipped > 0
            match = self._next_to(flow, word, anchor, direction, _Reach.NEXT)
            if match is NO_MATCH and reach is not _Reach.NEXT:
                match = self._next_to(flow, word, anchor, direction, reach)
                is_past_an_edit = True
            if reach is _Reach.RESUMED and is_past_an_edit and match is not NO_MATCH:
                goes_on = self._goes_on(flow, index, replace(word, shift=match.shift), direction)
                match = match if goes_on else NO_MATCH
            if match is not NO_MATCH:
                self._claim(word, match)
                anchor, skipped = word, 0
            elif (skipped := skipped + 1) > (3 if reach in _FAR else 0):
                break

    def _goes_on(self, flow: Flow, index: int, anchor: Word, direction: int) -> bool:
        """A common word is found by chance, but hardly with its neighbour."""
        if not 0 <= index < len(flow.words) or flow.words[index].shift:
            return False
        return (
            self._next_to(flow, flow.words[index], anchor, direction, _Reach.NEXT) is not NO_MATCH
        )

    def _next_to(
        self, flow: Flow, word: Word, anchor: Word, direction: int, reach: _Reach
    ) -> Match:
        box = word.box.grown(3 if word.is_spaced else 1, 1)
        best = NO_MATCH
        for area in self._areas(word, anchor, direction, reach):  # the likeliest first
            match = self.ink.best_in(flow, box, area)
            fits = match.score > _ALIKE if reach is _Reach.EDITED else self.is_same(word, match)
            if fits and match.score > best.score + TIE:
                best = match
            if best.score > 1 - 1.5 * TIE:
                break
        return best

    def _areas(self, word: Word, anchor: Word, direction: int, reach: _Reach) -> Iterator[Rect]:
        """Where it would be if it kept its distance, stayed beside `anchor`, or wrapped."""
        letter, at = self._letter, anchor.place
        yield word.box.shifted(*(anchor.shift or STILL)).grown(letter // 2, 4)
        if word.column != anchor.column:
            return
        is_far = reach in _FAR
        length = word.box.width + letter * (14 if is_far else 2 if word.is_spaced else 1) + 6
        if direction > 0:
            beside = Rect(at.right - 6, at.top, at.right + length, at.bottom)
        else:
            beside = Rect(at.left - length, at.top, at.left + 6, at.bottom)
        yield beside.grown(0, letter // 2 + 2)
        rest = at._replace(left=at.right + letter, right=at.right + 3 * letter).grown(0, -3)
        if (
            direction > 0
            and not is_far
            and self.ink.has_ink(rest)
            and rest.right < anchor.column.right
        ):
            return  # the line goes on, so nothing wrapped here
        column = anchor.column
        has_crossed = not column.left - letter <= at.centre[0] <= column.right + 4 * letter
        if has_crossed:  # into another column
            column = Rect(at.left - column.width, 0, at.right + column.width, 0)
        top = at.top + direction * at.height
        line = Rect(column.left, top, column.right, top + at.height).grown(letter, letter + 4)
        if direction > 0 and not has_crossed:
            yield line._replace(right=line.left + length + 2 * letter)
        elif direction < 0 and (end := self.ink.right_end(line.grown(3 * letter, -letter - 4))):
            yield line._replace(left=end - length, right=end + letter)
        if is_far or has_crossed:
            yield line.grown(3 * letter, 0)
