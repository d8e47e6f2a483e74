"""Where the numbers of a page's findings stand: beside the page, so that they cover no print."""

from collections.abc import Sequence

from scanproof.boxes import Fractions

HEIGHT = 0.024  # of the page


def badge_tops(boxes: Sequence[Fractions | None]) -> list[float]:
    """Each is level with its box, or as near to that as those above and below it allow."""
    centred = {n: (box[1] + box[3] - HEIGHT) / 2 for n, box in enumerate(boxes) if box}
    order = sorted(centred, key=lambda n: (round(centred[n] / HEIGHT), n))
    tops, step = [0.0] * len(boxes), min(HEIGHT, 1 / max(len(order), 1))
    free = 0.0
    for rank, n in enumerate(order):
        tops[n] = min(max(centred[n], free), 1 - step * (len(order) - rank))
        free = tops[n] + step
    return tops
