"""What a worker finds on one page, in pixels of the overlay, before it becomes a result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from scanproof.layout.glyphs import labelled
from scanproof.networks.pair_format import CELL_PX
from scanproof.pixels import Mask, Rect
from scanproof.verdicts import Kind


class Rewording(NamedTuple):
    """Whole words; either side may be empty."""

    old: str
    new: str
    after: tuple[str, Rect] | None  # the word before them
    span: Rect


@dataclass(frozen=True)
class Difference:
    kind: Kind
    box: Rect  # where it is seen on the scan
    score: float
    message: str = ""  # if the kind does not say it all
    origin: Rect | None = None  # where it stood on the original, if that is somewhere else
    value: str | None = None
    is_in_an_unlike_font: bool = False
    rewording: Rewording | None = None


def cell_groups(cells: Mask, reach_x: int = 0, reach_y: int = 0) -> list[tuple[Rect, Mask]]:
    """Cells within reach of each other: each group's box in cells, and its cells in that box."""
    if not cells.any():
        return []
    area = Rect.sized(*cv2.boundingRect(cells.view(np.uint8)))
    cells, reach = cells[area.window], np.ones((2 * reach_y + 1, 2 * reach_x + 1), np.uint8)
    labels, boxes, _ = labelled(cv2.dilate(cells.view(np.uint8), reach))
    groups = []
    for label, box in enumerate(map(Rect._make, boxes.tolist()), 1):
        own = (labels[box.window] == label) & cells[box.window]
        tight = Rect.sized(*cv2.boundingRect(own.view(np.uint8)))
        groups.append((tight.shifted(area.left + box.left, area.top + box.top), own[tight.window]))
    return groups


def in_cells(box: Rect) -> Rect:
    """The cells that a box of pixels touches."""
    left, top, right, bottom = box
    return Rect(left // CELL_PX, top // CELL_PX, -(-right // CELL_PX), -(-bottom // CELL_PX))


def merged(
    differences: list[Difference], belong_together: Callable[[Difference, Difference], bool]
) -> list[Difference]:
    """Joins neighbours. Print that was removed and added in one place was replaced."""
    done: list[Difference] = []
    for new in sorted(differences, key=lambda difference: difference.box):
        while old := next((other for other in done if belong_together(other, new)), None):
            done.remove(old)
            origins = [d.origin for d in (old, new) if d.origin]
            new = Difference(
                old.kind if old.kind == new.kind else Kind.REPLACED,
                Rect.around([old.box, new.box]),
                max(old.score, new.score),
                old.message,
                Rect.around(origins) if origins else None,
                is_in_an_unlike_font=old.is_in_an_unlike_font,
            )
        done.append(new)
    return done
