"""Whether two captures in one frame have the same print, and where that cannot be told."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from scanproof.difference.account import account
from scanproof.difference.differences import Difference, in_cells
from scanproof.difference.marks import pen_marks
from scanproof.difference.observation import Observation
from scanproof.difference.phrases import PRINT, consolidated
from scanproof.difference.reading import readings
from scanproof.difference.solid_ink import solid_marks
from scanproof.duplicates.outcomes import MOSTLY
from scanproof.layout.ink import square
from scanproof.layout.lettering import CELL_PX, Lettering, at, lettering
from scanproof.pixels import USUAL_LETTER_PX, Grey, Mask, Rect
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind

_MOST_READ, _PLAINLY = 30, 6  # changes; log odds
_ONE_WAY = 4  # times as much ink gained as lost
_FEWEST_BLOTS = 3  # one or two may as well be a 3 that became an 8


@dataclass(frozen=True)
class Differences:
    sure: list[Rect]
    doubtful: list[Rect]
    shares: tuple[float, float]  # of either one's letters, lying in the part that both show
    differing_letters: float  # the share of them all that are in or beside a sure difference


def differences(pair: Overlay, *, in_other_fonts: bool) -> Differences:
    """`in_other_fonts` if one is a PDF that is drawn with stand-ins for the fonts that it lacks."""
    forth, back = Observation(pair), Observation(_reversed(pair))
    first, second = (lettering(own.pair.original, own.layout) for own in (forth, back))
    shares = _share_within(first, second, pair.scan), _share_within(second, first, pair.original)
    # A desk that shows around a photo passes for letters too.
    is_partial = min(shares) < (MOSTLY if pair.is_flat else MOSTLY**2)
    letters = np.vstack([first.letters, second.letters])
    unseen = [] if is_partial else letters[~at(pair.sheet, letters)].astype(int).tolist()
    both, text = first.extent & second.extent, _text(first, second)
    if is_partial or not pair.is_flat:
        forth = forth.within(both > 0)
    if is_partial:  # the last line of a part may be cut through
        text &= cv2.erode(both.view(np.uint8), square(2 * USUAL_LETTER_PX // CELL_PX + 1)) > 0
    found = consolidated(account(forth), forth)
    doubts = [
        d for d in found if d.kind is Kind.UNCHECKED or (d.kind in PRINT and not _is_on(text, d))
    ]
    blots = _blots(found, doubts, pair, first) + _blots(found, doubts, back.pair, second)
    doubts += [d for d in found[:_MOST_READ] if in_other_fonts and _is_the_same_letter(pair, d)]
    pen = _pen_on_the_first([d for d in found if d not in blots], back)
    found = [d for d in found if not any(d.box.overlaps(mark.box) for mark in pen)]
    sure = pen + [d for d in found if d not in doubts + blots]
    changed = _cells(pair, [d.box.grown(USUAL_LETTER_PX, 8) for d in sure if d.kind in PRINT])
    return Differences(
        sure=[d.box for d in sure],
        doubtful=[d.box for d in found if d not in sure] + _around(unseen),
        shares=shares if is_partial else (1, 1),
        differing_letters=int(at(changed, letters).sum()) / max(len(letters), 1),
    )


def _pen_on_the_first(found: list[Difference], back: Observation) -> list[Difference]:
    """Seen from the first capture, its own pen is print that went missing."""
    lost = [d for d in found if d.kind is not Kind.ADDED and _only_gained(back.pair, d.box)]
    if not lost:
        return []
    part = back.within(_cells(back.pair, [d.box.grown(8) for d in lost]))
    marks, _ = pen_marks(part, [])
    return marks + solid_marks(part.pair, marks)


def _blots(
    found: list[Difference], doubts: list[Difference], pair: Overlay, own: Lettering
) -> list[Difference]:
    """A scanner that is set darker fills letters in and turns stains black, and takes no ink away.

    Where that happened in several places, nothing that the darker page gained can be trusted,
    except for a letter or two that plainly read as others.
    """
    gains = [d for d in found if _only_gained(pair, d.box)]
    on_letters = [d for d in gains if _is_on(own.words, d) and d not in doubts]
    if len(on_letters) + sum(d in doubts for d in gains) < _FEWEST_BLOTS:
        return []
    few = on_letters if len(on_letters) < _FEWEST_BLOTS else []
    return [d for d in gains if not (d in few and _is_another_letter(pair, d))]


def _is_the_same_letter(pair: Overlay, change: Difference) -> bool:
    read = readings(pair, change.box) if change.kind is Kind.REPLACED else None
    return read is not None and read.is_sure and not read.characters_apart


def _is_another_letter(pair: Overlay, change: Difference) -> bool:
    read = readings(pair, change.box) if change.kind is Kind.REPLACED else None
    return read is not None and read.characters_apart == 1 and read.log_odds > _PLAINLY


def _only_gained(pair: Overlay, box: Rect) -> bool:
    before, now = (page[box.grown(2).window] for page in (pair.original, pair.scan))
    lost, gained = (
        np.count_nonzero((own < 128) & (cv2.erode(other, square(3)) > 128))
        for own, other in ((before, now), (now, before))
    )
    return bool(gained >= _ONE_WAY * lost)


def _text(first: Lettering, second: Lettering) -> Mask:
    """Only there is a change sure: no two copiers agree on stains, hairlines or pictures."""
    return np.asarray(first.words | second.words | (first.glyphs & second.glyphs > 0))


def _is_on(cells: Mask, difference: Difference) -> bool:
    return bool(cells[in_cells(difference.box).window].mean() > 0.5)


def _reversed(pair: Overlay) -> Overlay:
    return replace(pair, original=pair.scan, scan=pair.original)


def _around(points: list[list[int]]) -> list[Rect]:
    boxes = [Rect(x, y, x, y).grown(USUAL_LETTER_PX) for x, y in points]
    return [Rect.around(boxes)] if boxes else []


def _cells(pair: Overlay, boxes: list[Rect]) -> Mask:
    cells = np.zeros_like(pair.sheet)
    for box in boxes:
        cells[in_cells(box).window] = True
    return cells


def _share_within(own: Lettering, other: Lettering, other_page: Grey) -> float:
    reach = cv2.dilate(other.extent, square(2 * USUAL_LETTER_PX // CELL_PX + 1))
    # Also print that is too faint to pass for letters.
    reach[cv2.erode(other_page, square(13))[::CELL_PX, ::CELL_PX] < 128] = 1
    return float(at(reach, own.letters).mean()) if len(own.letters) else 1
