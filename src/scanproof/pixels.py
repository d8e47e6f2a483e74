"""Names for arrays, and the box that every stage uses.

Images are indexed ``[y, x]`` from the top left. Points are ``(x, y)``, with a pixel's centre at
whole numbers. A box includes its left and top edge and excludes its right and bottom edge.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scanproof.boxes import Fractions, clipped

# OpenCV's stubs return a union of every dtype, so the names carry the dtype instead of the checker.
type Array = NDArray[Any]
type Grey = Array  # uint8; 255 is paper
type Picture = Array  # uint8; grey, or RGB with a third axis
type Ink = Array  # uint8; 0 is paper
type Mask = Array  # bool or uint8; non-zero is inside
type Points = Array  # float; one (x, y) a row

# Pages are analysed with text of the size it has on paper at this resolution.
WORKING_DPI = 200
USUAL_LETTER_PX = 16  # the height of 10-point text there


class Rect(NamedTuple):
    """A box in pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def sized(cls, x: float, y: float, width: float, height: float) -> Rect:
        return cls(int(x), int(y), int(x + width), int(y + height))

    @classmethod
    def of(cls, image: Array) -> Rect:
        return cls(0, 0, image.shape[1], image.shape[0])

    @classmethod
    def around(cls, rects: Iterable[Rect]) -> Rect:
        lefts, tops, rights, bottoms = zip(*rects, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> Points:
        """Clockwise from the top left."""
        left, top, right, bottom = self
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)

    @property
    def window(self) -> tuple[slice, slice]:
        """The index that cuts this box out of an image, less any part beyond its edges."""
        return (
            slice(max(self.top, 0), max(self.bottom, 0)),
            slice(max(self.left, 0), max(self.right, 0)),
        )

    def grown(self, x: int, y: int | None = None) -> Rect:
        y = x if y is None else y
        return Rect(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def shifted(self, x: int, y: int) -> Rect:
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def snapped(self, step: int) -> Rect:
        """Grown until its edges are multiples of `step`."""
        left, top = (edge // step * step for edge in self[:2])
        right, bottom = (-(-edge // step) * step for edge in self[2:])
        return Rect(left, top, right, bottom)

    def scaled(self, factor: float) -> Rect:
        return Rect(*(round(edge * factor) for edge in self))

    def part(self, fractions: Fractions) -> Rect:
        """The box that has those fractions of this one as its edges."""
        left, top, right, bottom = fractions
        return Rect(
            self.left + math.floor(left * self.width),
            self.top + math.floor(top * self.height),
            self.left + math.ceil(right * self.width),
            self.top + math.ceil(bottom * self.height),
        )

    def fractions(self, box: Sequence[float]) -> Fractions:
        """The reverse of `part`, for as much of `box` as lies in this one."""
        left, top, right, bottom = box
        x, y, width, height = self.left, self.top, self.width, self.height
        return clipped(
            ((left - x) / width, (top - y) / height, (right - x) / width, (bottom - y) / height)
        )

    def within(self, other: Rect) -> Rect:
        """The part inside `other`; its area is 0 if there is none."""
        return Rect(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def overlaps(self, other: Rect) -> bool:
        return (
            self.top < other.bottom
            and other.top < self.bottom
            and self.left < other.right
            and other.left < self.right
        )
