"""A page's words in reading order, and where each was found on the scan."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2

from scanproof.layout.segmentation import Layout
from scanproof.pixels import Grey, Rect

Shift = tuple[int, int]
STILL: Shift = (0, 0)


@dataclass(eq=False)
class Word:
    box: Rect  # on its own page, as high as its line
    line: int
    paragraph: int
    shift: Shift | None = None  # from there to the scan; None until it is found

    @property
    def place(self) -> Rect:
        return self.box.shifted(*(self.shift or STILL))


@dataclass(eq=False)
class Flow:
    image: Grey
    layout: Layout
    page_offset: int = 0  # -1 and 1 for the pages before and after, whose text may have spilled
    words: list[Word] = field(init=False)
    block_shifts: dict[int, Shift] = field(default_factory=dict)  # paragraphs that slid whole

    def __post_init__(self) -> None:
        lines = [
            (paragraph, line)
            for paragraph, block in enumerate(self.layout.paragraphs)
            for line in block.lines
        ]
        self.words = [
            Word(box._replace(top=line.box.top, bottom=line.box.bottom), number, paragraph)
            for number, (paragraph, line) in enumerate(lines)
            for box in line.words
        ]

    @cached_property
    def soft(self) -> Grey:
        return softened(self.image)

    @cached_property
    def lines(self) -> list[list[Word]]:
        lines: dict[int, list[Word]] = {}
        for word in self.words:
            lines.setdefault(word.line, []).append(word)
        return list(lines.values())

    def column(self, word: Word) -> Rect:
        return self.layout.paragraphs[word.paragraph].box


def softened(image: Grey) -> Grey:
    """Blurred until heavy and light print of one word look alike."""
    return cv2.GaussianBlur(image, (5, 5), 1.1)


def are_close(first: Shift, second: Shift, tolerance_px: int = 3) -> bool:
    return max(abs(first[0] - second[0]), abs(first[1] - second[1])) <= tolerance_px
