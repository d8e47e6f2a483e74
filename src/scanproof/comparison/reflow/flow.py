"""A page's words in reading order, and where each was found on the scan."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import cv2
import numpy as np

from scanproof.layout.segmentation import Layout
from scanproof.pixels import Grey, Rect

Shift = tuple[int, int]
STILL: Shift = (0, 0)


@dataclass(eq=False)
class Word:
    box: Rect  # on its own page, as high as its line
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
    page_offset: int = 0  # -1 and 1 for the pages before and after, whose text may have spilled
    words: list[Word] = field(init=False)
    block_shifts: dict[int, Shift] = field(default_factory=dict)  # paragraphs that slid whole

    def __post_init__(self) -> None:
        self.words = []
        numbers = count()
        for paragraph, block in enumerate(self.layout.paragraphs):
            for passage in block.passages:
                column = Rect.around(line.box for line in passage)
                for number, line in zip(numbers, passage, strict=False):
                    self.words += [
                        Word(
                            box._replace(top=line.box.top, bottom=line.box.bottom),
                            number,
                            column,
                            paragraph,
                            is_spaced=2 * len(line.characters) < len(line.words)
                            and box not in line.characters,
                        )
                        for box in (line.words if self._is_text(line.box) else ())
                    ]

    def _is_text(self, box: Rect) -> bool:
        """Parts of a picture can line up like letters, but they do not stand on even paper."""
        if box.height > 6 * self.layout.letter_px:
            return False
        above_and_below = self.image[box.grown(0, 3).window][[0, -1]]
        darker, lighter = np.percentile(above_and_below, [25, 75])
        return bool(lighter - darker < 25) or box.width > 8 * box.height

    @cached_property
    def soft(self) -> Grey:
        return softened(self.image)

    @cached_property
    def lines(self) -> dict[int, list[Word]]:
        lines: dict[int, list[Word]] = {}
        for word in self.words:
            lines.setdefault(word.line, []).append(word)
        return lines


def softened(image: Grey) -> Grey:
    """Blurred until heavy and light print of one word look alike."""
    return cv2.GaussianBlur(image, (5, 5), 1.1)


def are_close(first: Shift, second: Shift, tolerance_px: int = 3) -> bool:
    return max(abs(first[0] - second[0]), abs(first[1] - second[1])) <= tolerance_px
