"""A page's words in reading order, and where each was found on the scan."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, pairwise

import cv2
import numpy as np

from scanproof.layout.ink import softened
from scanproof.layout.segmentation import Layout, Line
from scanproof.pixels import Array, Grey, Mask, Rect

Shift = tuple[int, int]
STILL: Shift = (0, 0)


@dataclass(eq=False)
class Word:
    box: Rect  # on its own page, as high as its line
    inked: Rect  # and no higher than its own letters
    line: int
    column: Rect  # around the lines that it may wrap to
    paragraph: int
    is_spaced: bool  # as opposed to a character that is set close to the next
    shift: Shift | None = None  # from there to the scan; None until it is found

    @property
    def place(self) -> Rect:
        return self.box.shifted(*(self.shift or STILL))


@dataclass(eq=False)
class Flow:
    image: Grey
    layout: Layout
    stand_in: Mask
    beginnings: Sequence[Rect] = ()  # the first letter of each word, if the page has a text layer
    page_offset: int = 0  # -1 and 1 for the pages before and after, whose text may have spilled
    words: list[Word] = field(init=False)
    block_shifts: dict[int, Shift] = field(default_factory=dict)  # paragraphs that slid whole

    def __post_init__(self) -> None:
        self.words = []
        numbers = count()
        for paragraph, block in enumerate(self.layout.paragraphs):
            for passage in block.passages:
                column = Rect.around(line.box for line in passage)
                for line, number in zip(passage, numbers, strict=False):
                    self.words += [
                        Word(
                            box._replace(top=line.box.top, bottom=line.box.bottom),
                            box,
                            number,
                            column,
                            paragraph,
                            is_spaced=2 * len(line.characters) < len(line.words)
                            and box not in line.characters,
                        )
                        for box in (self._words_of(line) if self._is_text(line.box) else ())
                    ]

    def _words_of(self, line: Line) -> Iterator[Rect]:
        """An f can reach across a space, which then parts two words in the text layer only."""
        lefts, middles = self._beginnings
        is_level = abs(middles - line.box.centre[1]) < line.box.height / 2
        cuts = [] if line.characters else sorted(lefts[is_level].astype(int).tolist())
        for word in line.words:
            inside = cuts[bisect(cuts, word.left + 4) : bisect(cuts, word.right - 4)]
            for left, right in pairwise([word.left, *inside, word.right]):
                yield word._replace(left=left, right=right)

    @cached_property
    def _beginnings(self) -> Array:
        return np.array([(box.left, box.centre[1]) for box in self.beginnings]).reshape(-1, 2).T

    def _is_text(self, box: Rect) -> bool:
        """Parts of a picture can line up like letters, but they do not stand on even paper."""
        if box.height > 6 * self.layout.letter_px:
            return False
        above_and_below = self.image[box.grown(0, 3).window][[0, -1]]
        darker, lighter = np.percentile(above_and_below, [25, 75])
        return bool(lighter - darker < 25) or box.width > 8 * box.height

    @cached_property
    def strokes(self) -> Grey:
        return strokes_of(self.image)

    @cached_property
    def lines(self) -> dict[int, list[Word]]:
        lines: dict[int, list[Word]] = {}
        for word in self.words:
            lines.setdefault(word.line, []).append(word)
        return lines


def strokes_of(image: Grey) -> Grey:
    """Blurred until heavy and light print look alike, and without the band that all words have."""
    soft = softened(image, 1.1)
    return cv2.addWeighted(soft, 0.7, cv2.blur(soft, (15, 1)), -0.6, 115)


def are_close(first: Shift, second: Shift, tolerance_px: int = 3) -> bool:
    return max(abs(first[0] - second[0]), abs(first[1] - second[1])) <= tolerance_px
