"""Whether two captures in one frame have the same print, and where that cannot be told."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from scanproof.duplicates.additions import additions
from scanproof.duplicates.laying import LETTER_PX, Laid
from scanproof.duplicates.lettering import CELL_PX, Lettering, at, lettering
from scanproof.duplicates.outcomes import MOSTLY
from scanproof.duplicates.places import Place, looked_at, suspects
from scanproof.layout.ink import square
from scanproof.pixels import Mask, Points, Rect

_MOST_PLACES, _MOST_OUTSIDE_TEXT, _SAMPLED_PLACES, _MOST_ALONE = 150, 40, 6, 600
_POSSIBLE, _SURE = 0.5, 0.97
# Ink on both sides of a place, which neither a blot nor a lost hairline gives.
_BOTH_WAYS, _BOTH_WAYS_IF_POOR = 0.16, 0.3
# Print that breaks or blots has more such places, all with ink on the same side, and those above
# this score excuse a likely one. On a form one digit may be all that differs, so any is weighed.
_UNEASY_AND_LIKELY_IN_PROSE, _UNEASY_AND_LIKELY_ON_A_FORM = (0.25, 0.9), (0.7, 0.7)
_GRAIN = 0.08  # of a solid fill, which no two scans share
_POOR = 8  # doubtful places
_ON_A_BAND = 0.6  # the fit of a word with two changed digits
_IN_PLACE, _FEWEST_OUT_OF_PLACE = 0.7, 6  # where paper curls, a word or two will not fit


@dataclass(frozen=True)
class Differences:
    sure: list[Rect]
    doubtful: list[Rect]
    is_legible: bool
    shares: tuple[float, float]  # of either one's letters, lying in the part that both show
    differing_letters: float  # the share of them all that are in or beside a sure difference


def differences(laid: Laid, *, is_prose: bool) -> Differences:
    first, second = lettering(laid.first), lettering(laid.second)
    shares = _share_within(first, second), _share_within(second, first)
    # A desk that shows around a photo passes for letters too.
    is_partial, centres = min(shares) < (MOSTLY if laid.is_flat else MOSTLY**2), suspects(laid)
    if is_partial:
        centres = centres[at(first.extent & second.extent, centres) > 0]
    is_text = first.words | second.words | (first.text & second.text)
    in_text = at(is_text, centres) > at(first.solid | second.solid, centres)
    places = looked_at(laid, centres[in_text][:_MOST_PLACES])
    bars = _UNEASY_AND_LIKELY_IN_PROSE if is_prose else _UNEASY_AND_LIKELY_ON_A_FORM
    sure = _changes_on_a_scan(places, *bars) if laid.is_flat else _changes_in_a_photo(places)
    elsewhere = centres[~in_text & _is_worth_a_look(centres, first, second, laid)]
    outside = looked_at(laid, elsewhere[:_MOST_OUTSIDE_TEXT])
    saw_all = len(places) + len(outside) == in_text.sum() + len(elsewhere)
    outside = [p for p in outside if max(p.lost, p.gained) > _GRAIN]
    doubtful = [
        p.centre for p in places + outside if max(p.differs, p.illegible, p.pen) > _POSSIBLE
    ]
    is_poor = len(doubtful) > _POOR
    if laid.is_flat:  # such as white print on a dark band
        sure += [p.centre for p in outside if _is_replaced(p) and p.fit > _ON_A_BAND]
    letters, shared = np.vstack([first.letters, second.letters]), laid.shared[::CELL_PX, ::CELL_PX]
    if not is_partial:
        doubtful += letters[~at(shared, letters)].tolist()
        lone = _words_only_on(first, second, shared) + _words_only_on(second, first, shared)
        (sure if laid.is_flat else doubtful).extend(lone)
    for box, is_clear in _added(laid, first, second, is_poor):
        if not is_partial or at(first.extent & second.extent, np.array([box.centre])):
            (sure if is_clear and laid.is_flat and not is_partial else doubtful).extend(
                _across(box)
            )
    sample = looked_at(laid, first.letters[:: len(first.letters) // _SAMPLED_PLACES + 1])
    is_legible = bool(sample) and all(place.illegible < _POSSIBLE for place in sample)
    changed = _marked(sure, shared.shape)
    unsure = np.array(doubtful).reshape(-1, 2)
    if not laid.is_flat:  # the rest is the edge of the sheet and the desk
        unsure = unsure[at(first.extent & second.extent, unsure) > 0]
    return Differences(
        sure=_boxes(changed),
        doubtful=_boxes(_marked(unsure[at(changed, unsure) == 0].tolist(), shared.shape)),
        is_legible=is_legible and bool(saw_all),
        shares=shares if is_partial else (1, 1),
        differing_letters=int(at(changed, letters).sum()) / max(len(letters), 1),
    )


def _changes_on_a_scan(
    places: Sequence[Place], uneasy: float, likely: float
) -> list[tuple[int, int]]:
    one_way = [p for p in places if p.differs > uneasy and min(p.lost, p.gained) < _BOTH_WAYS]

    def is_a_change(place: Place) -> bool:
        side = place.lost > place.gained
        others = [p for p in one_way if p is not place and (p.lost > p.gained) == side]
        # A few places that are all beyond doubt are edits, and do not excuse each other.
        alike = len(others) * (len(others) > 3 or any(p.differs < _SURE for p in (*others, place)))
        both_ways = min(place.lost, place.gained) >= (
            _BOTH_WAYS_IF_POOR if alike > 3 else _BOTH_WAYS
        )
        return not alike or (both_ways and place.differs >= _SURE)

    chosen = [p for p in places if p.differs >= likely and p.illegible < _POSSIBLE]
    return [place.centre for place in chosen if is_a_change(place)]


def _is_replaced(place: Place) -> bool:
    is_both_ways = min(place.lost, place.gained) >= _BOTH_WAYS_IF_POOR
    return is_both_ways and place.differs >= _SURE and place.illegible < _POSSIBLE


def _changes_in_a_photo(places: Sequence[Place]) -> list[tuple[int, int]]:
    sure = list(filter(_is_replaced, places))
    return [p.centre for p in sure if p.fit > _IN_PLACE or len(sure) >= _FEWEST_OUT_OF_PLACE]


def _share_within(own: Lettering, other: Lettering) -> float:
    reach = cv2.dilate(other.extent, square(2 * LETTER_PX // CELL_PX + 1))
    reach[other.inked] = 1  # print that is too faint to pass for letters
    return float(at(reach, own.letters).mean()) if len(own.letters) else 1


def _added(
    laid: Laid, first: Lettering, second: Lettering, is_poor: bool
) -> Iterator[tuple[Rect, bool]]:
    """Ink on either page alone, and whether it is clearly no accident."""
    for own, other, known in ((laid.first, laid.second, second), (laid.second, laid.first, first)):
        found = additions(laid, own, other, known, is_poor=is_poor)
        yield from ((box, box in found.clear) for box in found.clear + found.doubtful)


def _words_only_on(own: Lettering, other: Lettering, shared: Mask) -> list[tuple[int, int]]:
    """Words where the other has bare paper."""
    bare = ~other.inked & shared
    alone = own.letters[at(cv2.erode(bare.view(np.uint8), square(3)), own.letters) > 0]
    alone = alone[:_MOST_ALONE]
    apart = np.abs(alone[:, None] - alone)
    # A word is a row, and dirt lies all around.
    near = apart.max(2) < 3 * LETTER_PX
    level = (near[..., None] & (apart < 0.3 * LETTER_PX)).sum(1).max(1)
    return [(x, y) for x, y in alone[(level >= 4) & (level >= near.sum(1) / 3)].tolist()]


def _across(box: Rect) -> list[tuple[int, int]]:
    """Points close enough together that they are marked as one place."""
    return list(
        product(range(box.left, box.right, 4 * CELL_PX), range(box.top, box.bottom, 4 * CELL_PX))
    )


def _is_worth_a_look(centres: Points, first: Lettering, second: Lettering, laid: Laid) -> Mask:
    """Outside the text, more than a speck; and not the borders around it."""
    inked = cv2.blur((first.inked | second.inked).astype(np.float32), (9, 9))
    shared = laid.shared[::CELL_PX, ::CELL_PX].astype(np.uint8)
    off_the_edge = cv2.erode(shared, square(len(shared) // 16), borderValue=(0,)) * laid.is_flat
    inside = off_the_edge + cv2.dilate(cv2.max(first.extent, second.extent), square(5))
    return np.asarray((at(inked, centres) > 0.43) & (at(inside, centres) > 0))


def _marked(centres: Sequence[Sequence[float]], shape: tuple[int, ...]) -> Mask:
    cells = np.zeros(shape, np.uint8)
    xs, ys = (np.array(centres).reshape(-1, 2) // CELL_PX).astype(int).T
    cells[ys.clip(0, shape[0] - 1), xs.clip(0, shape[1] - 1)] = 1
    return cv2.dilate(cells, np.ones((5, 9), np.uint8))


def _boxes(cells: Mask) -> list[Rect]:
    outlines = cv2.findContours(cells, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [Rect.sized(*cv2.boundingRect(o)).scaled(CELL_PX) for o in reversed(outlines)]
