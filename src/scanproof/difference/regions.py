"""The places where print may differ, each with all that the witnesses say of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from scanproof.difference import screen, second_looks
from scanproof.difference.differences import cell_groups, in_cells
from scanproof.difference.evidence import CLEARED
from scanproof.difference.observation import Observation
from scanproof.difference.punctuation import is_a_dot_on_the_line
from scanproof.difference.twins import twin_evidence
from scanproof.layout.ink import halved, square
from scanproof.networks.pair_format import CELL_PX, Evidence
from scanproof.pixels import Grey, Mask, Rect
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind

# All are logits of the pair network. Below the floor, the judge would clear any region.
_FLOOR, _FLOOR_IF_ACCUSED = -3.5, -5.0  # by another witness
_EXTENT = 3.0  # a region ends where the evidence has fallen by this much, or turned negative
_UNEASY, _DOUBTFUL, _BEYOND_DOUBT = -2.5, 2.0, 8.0
_UNUSUAL = 3.0  # a residual
_RIVAL_SHARE, _MOST_RIVALS = 0.6, 3
_BARE = 235  # grey
_LARGEST_DOT_PX, _LARGEST_LETTER_PX = 500, 1600
_MOST_SECOND_LOOKS, _LARGEST_LOOKED_AT_PX = 100, 20_000


@dataclass(frozen=True)
class Region:
    box: Rect  # of the strokes that differ
    kind: Kind  # if it is an edit
    cells: int
    peaks: tuple[float, ...]  # the pair network's evidence at first, and in the second looks
    lost: float  # ink that is missing, in multiples of this page's usual residual
    gained: float
    rivals: int  # other doubtful regions that lost about as much
    is_a_dot_on_the_line: bool
    paleness: float  # of the original's print there, from 0 for black to 1
    twins: float | None  # in a stand-in font: the evidence against the same glyph elsewhere
    unease: float  # the page's other doubtful regions, for each thousand cells of print
    is_in_a_photo: bool
    is_between_captures: bool
    has_a_stand_in_font: bool
    has_moved_its_neighbours: bool

    @property
    def is_letter_sized(self) -> bool:
        return _is_letter_sized(self.box)


class _Core(NamedTuple):
    peak: float
    box: Rect
    cells: Mask  # of those in the box
    lost: float
    gained: float


def regions(seen: Observation, respaced: Sequence[Rect] = ()) -> list[Region]:
    """`respaced` are the words beside a gap that grew or shrank. A speck of dust moves nothing."""
    cores = sorted(_cores(seen, respaced), key=lambda core: -core.peak)
    doubtful = [core for core in cores if core.peak < _DOUBTFUL]
    losses = np.array([core.lost for core in doubtful])
    uneasy = sum(core.peak > _UNEASY for core in doubtful)
    print_cells = np.count_nonzero(seen.pair.original[::CELL_PX, ::CELL_PX] < 200) if cores else 0
    found: list[Region] = []
    looks = 0
    for peak, box, cells, lost, gained in cores:
        pair, twins = seen.pair, None
        has_a_stand_in = bool(pair.stand_in[box.window].any())
        if has_a_stand_in and len(found) < _MOST_SECOND_LOOKS:
            twins = twin_evidence(seen, box)
        if has_a_stand_in and twins == CLEARED:  # the printer's font has this very glyph
            pair, has_a_stand_in = replace(pair, stand_in=np.zeros_like(pair.stand_in)), False
            lost, gained = _residuals(seen, box)
        is_respaced = any(map(box.overlaps, respaced))
        rivals = int((losses > _RIVAL_SHARE * lost).sum()) - (peak < _DOUBTFUL and lost > 0)
        stands_out = gained > _UNUSUAL or (lost > _UNUSUAL and rivals < _MOST_RIVALS)
        if peak < _FLOOR and not (is_respaced or stands_out):
            continue
        further = [peak, peak]
        is_open = peak < _BEYOND_DOUBT or pair.is_between_captures
        if is_open and box.area < _LARGEST_LOOKED_AT_PX and looks < _MOST_SECOND_LOOKS:
            further, looks = second_looks.peaks(pair, box), looks + 1
        darkest = int(seen.pair.original[box.grown(6).window].min())
        is_small = box.area <= _LARGEST_DOT_PX
        region = Region(
            box=box,
            kind=_kind(seen.pair, box),
            cells=int(cells.sum()),
            peaks=(peak, *further),
            lost=lost,
            gained=gained,
            rivals=rivals,
            is_a_dot_on_the_line=is_small and is_a_dot_on_the_line(seen.pair, box),
            paleness=darkest / 255 if darkest < _BARE else 0,
            twins=twins if max(further) > _UNEASY else None,
            unease=1000 * (uneasy - (_UNEASY < peak < _DOUBTFUL)) / (print_cells + 1000),
            is_in_a_photo=not seen.pair.is_flat,
            is_between_captures=pair.is_between_captures,
            has_a_stand_in_font=has_a_stand_in,
            has_moved_its_neighbours=is_respaced,
        )
        found.append(region)
    return found


def _cores(seen: Observation, respaced: Sequence[Rect]) -> Iterator[_Core]:
    differs, step = seen.evidence[Evidence.DIFFERS], screen.CELL_PX // CELL_PX
    lost, gained = seen.screening.residuals.repeat(step, 1).repeat(step, 2)
    is_accused = gained > _UNUSUAL
    for box in respaced:
        is_accused[in_cells(box).window] = True
    is_raised = differs > np.where(is_accused, _FLOOR_IF_ACCUSED, _FLOOR)
    # Dust only adds ink, so ink that is plainly missing needs no other witness.
    is_lost = (lost > _UNUSUAL) & (differs > CLEARED) & ~seen.pair.stand_in[::CELL_PX, ::CELL_PX]
    if seen.pair.is_flat and is_lost.any():
        is_raised |= is_lost & _is_in_a_stroke(seen.pair.original)
    for group, own in cell_groups(is_raised):
        logits = np.where(own, differs[group.window], -np.inf)
        for core, inside in cell_groups(logits > min(logits.max() - _EXTENT, 0)):
            peak = float(logits[core.window][inside].max())
            box = core.shifted(group.left, group.top).scaled(CELL_PX)
            has_a_stand_in = seen.pair.stand_in[box.window].any()
            yield _Core(peak, box, inside, *((0, 0) if has_a_stand_in else _residuals(seen, box)))


def _residuals(seen: Observation, box: Rect) -> tuple[float, float]:
    """Lost and gained. A photo's uneven blur leaves any residual, as another font does."""
    return seen.screening.refitted(box) if seen.pair.is_flat and _is_letter_sized(box) else (0, 0)


def _is_letter_sized(box: Rect) -> bool:
    return box.area < _LARGEST_LETTER_PX and max(box.width, box.height) < 60


def _is_in_a_stroke(original: Grey) -> Mask:
    """For each cell. Shading and rules come out in any tone."""
    small = halved(original)
    across, down = (
        cv2.morphologyEx(small, cv2.MORPH_BLACKHAT, np.ones(shape, np.uint8))
        for shape in ((1, 15), (15, 1))
    )
    return np.asarray(cv2.dilate(cv2.min(across, down), square(3))[::2, ::2] > 40)


def _kind(pair: Overlay, box: Rect) -> Kind:
    """By which page has strokes in the middle of the box, and then by which has them alone."""
    view = box.grown(8).within(Rect.of(pair.scan))
    middle = box.grown(-min(3, box.width // 3), -min(3, box.height // 3))
    core = middle.shifted(-view.left, -view.top).window
    before, now = (
        cv2.absdiff(image, np.full_like(image, np.median(image)))
        for image in (pair.original[view.window], pair.scan[view.window])
    )
    had, has = (own > max(0.45 * own.max(), 14) for own in (before, now))
    if not (had[core].any() and has[core].any()):
        return Kind.REMOVED if had[core].any() else Kind.ADDED
    near_old, near_new = (cv2.dilate(own.view(np.uint8), square(5)) > 0 for own in (had, has))
    kept, lost, gained = (
        int(own[core].sum()) for own in (had & near_new, had & ~near_new, has & ~near_old)
    )
    kept *= box.area < _LARGEST_LETTER_PX  # a line of text may lie across a rule or a band
    if max(lost, gained) > 2 * (kept + min(lost, gained)):
        return Kind.REMOVED if lost > gained else Kind.ADDED
    return Kind.REPLACED
