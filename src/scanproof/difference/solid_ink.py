"""Ink that is too broad for any stroke. The networks take it for a hole or a border anywhere."""

from collections.abc import Sequence

import cv2
import numpy as np

from scanproof.difference.differences import Difference, cell_groups
from scanproof.layout.ink import halved, square
from scanproof.networks.pair_format import CELL_PX
from scanproof.pixels import Rect
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind

_DARK, _BARE = 105, 225  # greys; what lies between is shading
_FEWEST_CELLS = 25  # a blot of 2.5 mm
_RIM, _MARGIN = 0.025, 0.11  # of the page: for the scanner's edge, and for holes and clips
_HOLE_PX = 100


def solid_marks(pair: Overlay, explained: Sequence[Difference]) -> list[Difference]:
    """On bare paper, where nothing else was reported."""
    if (dark := halved(halved(pair.scan)) < _DARK).sum() < _FEWEST_CELLS:
        return []
    bare = cv2.erode(halved(halved(pair.original)), square(3)) > _BARE
    solid = cv2.morphologyEx((dark & bare & pair.sheet).view(np.uint8), cv2.MORPH_OPEN, square(2))
    boxes = (
        cells.scaled(CELL_PX)
        for cells, own in cell_groups(solid.view(bool), 3, 3)
        if own.sum() >= _FEWEST_CELLS
    )
    return [
        Difference(Kind.MARK, box, 1.0)
        for box in boxes
        if not (_is_an_artefact(box, pair.page) or any(box.overlaps(d.box) for d in explained))
    ]


def _is_an_artefact(box: Rect, page: Rect) -> bool:
    inside, body = (page.part((s, s, 1 - s, 1 - s)) for s in (_RIM, _MARGIN))
    is_a_hole = max(box.width, box.height) < _HOLE_PX and not box.overlaps(body)
    return is_a_hole or box.within(inside) != box
