"""The places on a picture that any detector points at, each measured by all of them."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.documents.jpeg import BLOCK_PX
from scanproof.layout.glyphs import components
from scanproof.pixels import Array, Mask, Rect
from scanproof.tampering import altered_text, heat
from scanproof.tampering.clones import Clone, find_clones
from scanproof.tampering.history import History
from scanproof.tampering.outcomes import AS_SHIPPED, Engine
from scanproof.tampering.traces import Traces

_MOST_PLACES = 30
_MOST_LOOKED_AT = (
    2  # of the clones, and of the places without history; the screening finds the rest
)
_WARM = -0.5  # logit
_FEWEST_CELLS = 4
_LACKING = 4.0  # log ratio, averaged over a block and its neighbours
_TELLING = 4.0  # what an edit of print must be expected to score for the history to count
_CLEARLY_THE_COPY = 3.0  # logits


@dataclass(frozen=True)
class Place:
    box: Rect
    network: float  # the logit of its most suspect part
    extent: int  # cells that the network calls edited
    history: float  # the log ratio of its blocks, summed
    altered_text: float  # logit
    clone: Clone | None = None
    twin: Rect | None = None  # the other half of the clone
    is_surely_the_copy: bool = False


@dataclass(frozen=True)
class Survey:
    places: list[Place]
    logits: Array  # for each cell of heat.CELL_PX
    unrest: float  # the logit that the network's top hundredth of the page reaches
    clones: int | None  # None if the page repeats its letters anyway
    has_history: bool
    is_drawn: bool  # by a program, as a screenshot is


def survey(traces: Traces, engine: Engine = AS_SHIPPED, desk: Mask | None = None) -> Survey:
    page, lacking = Rect.of(traces.luminance), _lacking(traces.history)
    bare = [] if lacking is None else _regions(cv2.blur(lacking, (3, 3)) > _LACKING, BLOCK_PX, page)
    clones, is_drawn = find_clones(traces.luminance, traces.stored.table)
    largest = sorted(clones or [], key=lambda clone: -clone.corners)[:_MOST_PLACES]
    wanted = [box for clone in largest[:_MOST_LOOKED_AT] for box in (clone.first, clone.second)]
    wanted += sorted(bare, key=lambda box: -box.area)[:_MOST_LOOKED_AT]
    logits = heat.screened_logits(traces, engine, desk, wanted)
    smooth = cv2.blur(logits, (3, 3))

    def cells(box: Rect) -> tuple[slice, slice]:
        return box.grown(heat.CELL_PX // 2).scaled(1 / heat.CELL_PX).window

    def measured(box: Rect, clone: Clone | None = None, twin: Rect | None = None) -> Place:
        own = float(smooth[cells(box)].max())
        return Place(
            box,
            own,
            int((logits[cells(box)] > 0).sum()),
            float(lacking[box.scaled(1 / BLOCK_PX).window].sum()) if lacking is not None else 0,
            altered_text.logit(altered_text.crop_around(traces.luminance, box)),
            clone,
            twin,
            bool(twin and own > max(smooth[cells(twin)].max() + _CLEARLY_THE_COPY, _WARM)),
        )

    boxes = _regions(logits > _WARM, heat.CELL_PX, page)
    boxes = sorted(boxes, key=lambda box: -smooth[cells(box)].max())[:_MOST_PLACES]
    boxes += [box for box in bare if not any(map(box.overlaps, boxes))][:_MOST_PLACES]
    places: list[Place] = []
    for clone in largest:
        halves = [
            measured(Rect.around([own, *filter(own.overlaps, boxes)]), clone, other)
            for own, other in ((clone.first, clone.second), (clone.second, clone.first))
            if not any(own.overlaps(place.box) for place in places)
        ]
        places += [half for half in halves if half.is_surely_the_copy] or halves
    places += [measured(box) for box in boxes if not any(box.overlaps(p.box) for p in places)]
    unrest = float(np.percentile(logits[::2, ::2], 99))
    count = None if clones is None else len(clones)
    return Survey(places, logits, unrest, count, lacking is not None, is_drawn)


def _lacking(history: History) -> Array | None:
    """Each block's log ratio, on the grids that show an earlier compression."""
    grids = [
        grid.low + grid.high
        for grid in (history.own_grid, history.other_grid)
        if grid and np.percentile(grid.expected, 98) > _TELLING
    ]
    return np.max(grids, axis=0) if grids else None


def _regions(mask: Array, cell_px: int, page: Rect) -> list[Rect]:
    """The pieces of one word are joined."""
    joined = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 5), np.uint8))
    return [box.scaled(cell_px).within(page) for box in components(joined, _FEWEST_CELLS)]
