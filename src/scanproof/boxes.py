"""The box that users see. It is apart from `pixels` so that using it does not import NumPy."""

Fractions = tuple[float, float, float, float]
"""Left, top, right and bottom, in fractions of the page as a viewer shows it."""

WHOLE_PAGE: Fractions = (0, 0, 1, 1)
