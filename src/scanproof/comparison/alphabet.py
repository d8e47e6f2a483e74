"""Asking the page's own letters about a doubtful spot.

A letter that was replaced now looks more like another letter of the page than like itself. One with
dust on it does not.
"""

import cv2
import numpy as np

from scanproof.comparison.differences import cell_groups
from scanproof.layout.glyphs import components
from scanproof.layout.ink import dark_ink
from scanproof.networks.pair_format import CELL_PX, Evidence
from scanproof.pixels import Array, Grey, Rect

_LETTER_CELLS = 9
_MOST_SPOTS = 20
_LEAST_SCORE, _CONFIRMED = 0.25, 0.9
_MOST_FOR_DUST, _MOST_FOR_A_SPECK = 0.74, 0.95  # a printed accent or stroke scores higher
_CLEARLY = 0.025  # in correlation; an untouched letter seldom has a rival that fits better
_BAND_PX = 260  # above and below: about a dozen lines, which hold most of the alphabet
_MOST_RIVALS = 160
_SAME_SHAPE = 0.93  # correlation


def consult_the_alphabet(original: Grey, scan: Grey, evidence: Array) -> None:
    """Raise or lower the middling scores of single letters, in place."""
    differs = evidence[Evidence.DIFFERS]
    spots = [
        (float(differs[cells.window].max()), cells)
        for cells, _ in cell_groups(differs > 0.15)
        if max(cells.width, cells.height) <= _LETTER_CELLS
        and evidence[Evidence.PEN :, *cells.grown(3).window].max() < 0.3
    ]
    for score, cells in sorted(s for s in spots if _LEAST_SCORE < s[0] < _MOST_FOR_A_SPECK)[
        -_MOST_SPOTS:
    ]:
        advantage = _rival_advantage(original, scan, cells.scaled(CELL_PX)) or 0
        peak = differs[cells.window] == score
        # An added full stop is no other letter either, and must not be taken for dust here.
        is_replaced = evidence[Evidence.LOST][cells.window][peak].max() > 0.4
        if advantage > _CLEARLY:
            differs[cells.window] *= max(_CONFIRMED / score, 1)
        elif (
            advantage < -1.5 * _CLEARLY
            and is_replaced
            and (score < _MOST_FOR_DUST or _is_one_speck(original, scan, cells.scaled(CELL_PX)))
        ):
            differs[cells.window] /= 3


def _is_one_speck(original: Grey, scan: Grey, spot: Rect) -> bool:
    """The letter has lost nothing, and gained only in one small place."""
    view = spot.grown(16).within(Rect.of(scan))
    clean, seen = (
        dark_ink(image[view.window], 15).astype(np.float32) for image in (original, scan)
    )
    clean, seen = (ink / (np.percentile(ink, 97) + 1) for ink in (clean, seen))
    inner = spot.grown(3).shifted(-view.left, -view.top).window
    near = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    lost, gained = (
        (a - cv2.dilate(b, near))[inner] > 0.3 for a, b in ((clean, seen), (seen, clean))
    )
    specks = components(gained)
    return (
        not lost.any()
        and bool(specks)
        and max(Rect.around(specks).width, Rect.around(specks).height) <= 6
    )


def _rival_advantage(original: Grey, scan: Grey, spot: Rect) -> float | None:
    """How much better the best other letter fits the scan. None if the spot is no letter."""
    band = Rect(0, spot.top - _BAND_PX, original.shape[1], spot.bottom + _BAND_PX)
    band = band.within(Rect.of(original))
    clean, seen, spot = original[band.window], scan[band.window], spot.shifted(0, -band.top)
    inside = Rect.of(clean).grown(-10)
    glyphs = [g for g in components(dark_ink(clean, 15) > 80, 12) if g.within(inside) == g]
    own = max(glyphs, key=lambda glyph: glyph.within(spot).area, default=None)
    if (
        not own
        or not own.overlaps(spot)
        or not 8 <= own.height <= 40
        or own.width > 1.3 * own.height
    ):
        return None
    if spot.centre[1] > own.bottom:  # a dot below it, as under a question mark or in Arabic
        return None
    rivals = [
        g for g in glyphs if abs(g.height - own.height) <= 2 and abs(g.width - own.width) <= 3
    ]
    if len(rivals) < 8:
        return None
    soft = cv2.GaussianBlur(clean, (5, 5), 0.8)

    def fit(image: Grey, glyph: Rect) -> float:
        # In a box of the doubtful letter's size, so that all rivals are scored on equal terms.
        picture = cv2.getRectSubPix(
            soft, (own.width + 2, own.height + 2), np.subtract(glyph.centre, 0.5).tolist()
        )
        return float(
            cv2.matchTemplate(image[own.grown(3).window], picture, cv2.TM_CCOEFF_NORMED).max()
        )

    others = [g for g in rivals[:_MOST_RIVALS] if fit(soft, g) < _SAME_SHAPE]
    alike = [own, *(g for g in rivals[:_MOST_RIVALS] if g not in others)]
    if not others:
        return None
    return max(fit(seen, g) for g in others) - max(fit(seen, g) for g in alike)
