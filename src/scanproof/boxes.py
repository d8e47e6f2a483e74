"""The box that users see. It is apart from `pixels` so that using it does not import NumPy."""

from collections.abc import Iterable

Fractions = tuple[float, float, float, float]
"""Left, top, right and bottom, in fractions of the page as a viewer shows it."""

WHOLE_PAGE: Fractions = (0, 0, 1, 1)


def around(boxes: Iterable[Fractions]) -> Fractions:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def clipped(box: Fractions) -> Fractions:
    """The part that lies on the page."""
    left, top, right, bottom = (min(max(float(edge), 0.0), 1.0) for edge in box)
    return left, top, right, bottom


def grown(box: Fractions, margin: float) -> Fractions:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def area(box: Fractions) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def overlap(a: Fractions, b: Fractions) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def centre(box: Fractions) -> Fractions:
    """As a box without size."""
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return x, y, x, y


def holds(outer: Fractions, inner: Fractions) -> bool:
    return around([outer, inner]) == tuple(outer)
