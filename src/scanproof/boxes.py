"""The box that users see. It is apart from `pixels` so that using it does not import NumPy."""

Fractions = tuple[float, float, float, float]
"""Left, top, right and bottom, in fractions of the page as a viewer shows it."""

WHOLE_PAGE: Fractions = (0, 0, 1, 1)


def area(box: Fractions) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def overlap(a: Fractions, b: Fractions) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
