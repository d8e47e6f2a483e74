"""The places at which two captures of a page disagree, and the pair network's word on each.

`compare` trusts its original, so between two scans every broken letter would be a finding. Here a
place counts only if the network sees a change whichever of the two it takes for the original.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.duplicates.laying import LETTER_PX, Laid
from scanproof.layout.ink import halved, square
from scanproof.networks import runner
from scanproof.networks.pair_format import Evidence, pair_input, probability_of
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey, Points, Rect
from scanproof.registration.warp import NODE_PX

_SUSPECT = 0.3  # the residual of the faintest look-alike edits is a little more
_WORTH_A_SECOND_LOOK = 0.2
_SIDE_PX, _CORE = 64, slice(6, 10)  # of a crop, and the network's cells at its middle
_SLIP_PX = 3, 9  # how far a place may lie off on a scan, and in a photo


@dataclass(frozen=True)
class Place:
    centre: tuple[int, int]
    differs: float  # the lesser of the network's two answers
    illegible: float
    pen: float
    lost: float  # the strongest ink that only the first has, from 0 to 1
    gained: float
    fit: float  # the correlation of the word around it


def suspects(laid: Laid) -> Points:
    """Peaks of the difference between the strokes, whatever their weight; the highest first."""
    both = Rect.sized(*cv2.boundingRect(laid.shared[::NODE_PX, ::NODE_PX].astype(np.uint8))).scaled(
        NODE_PX
    )
    both = both.grown(NODE_PX).within(Rect.of(laid.first))
    apart = cv2.subtract(_strokes(laid.first[both.window]), _strokes(laid.second[both.window]))
    residual = (
        cv2.GaussianBlur(halved(apart * apart), (7, 7), 1.2) * laid.shared[both.window][::2, ::2]
    )
    ys, xs = np.nonzero((residual >= cv2.dilate(residual, square(9))) & (residual > _SUSPECT))
    peaks = 2 * np.column_stack([xs, ys]) + both[:2]
    return np.asarray(peaks[np.argsort(-residual[ys, xs], kind="stable")])


def looked_at(laid: Laid, centres: Points) -> list[Place]:
    slip, places = _SLIP_PX[not laid.is_flat], []
    for x, y in centres.astype(int).tolist():
        first, wider = _around(laid.first, x, y, 0), _around(laid.second, x, y, slip)
        second, fit = _fitted(first, wider, slip)
        none = np.zeros_like(first)
        views = np.stack([pair_input(first, second, none), pair_input(second, first, none)])
        answers = _answers(Network.PAIR, views)
        differs = answers[:, Evidence.DIFFERS].min()
        if differs > _WORTH_A_SECOND_LOOK:
            differs = _answers(Network.LARGE_PAIR, views)[:, Evidence.DIFFERS].min()
        illegible = answers[:, Evidence.ILLEGIBLE].max()
        pen = float(answers[:, Evidence.PEN].max())
        own, other = (cv2.GaussianBlur(255 - crop, (5, 5), 0.7) for crop in (first, second))
        lost, gained = _beyond(own, other), _beyond(other, own)
        places.append(Place((x, y), float(differs), float(illegible), pen, lost, gained, fit))
    return places


def _answers(network: Network, views: Array) -> Array:
    return probability_of(runner.run(network, views)[:, :, _CORE, _CORE].max((2, 3)))


def _strokes(image: Grey) -> Array:
    fine = cv2.GaussianBlur(image, (5, 5), 1.0)
    detail = cv2.subtract(fine, cv2.blur(fine, (9, 9)), dtype=cv2.CV_32F)
    energy = cv2.blur(halved(halved(detail * detail)), (7, 7))
    return cv2.multiply(detail, cv2.resize((energy + 65) ** -0.5, image.shape[::-1]))


def _around(image: Grey, x: int, y: int, margin: int) -> Grey:
    side = _SIDE_PX + 2 * margin
    return cv2.getRectSubPix(image, (side, side), (x - 0.5, y - 0.5))


def _fitted(first: Grey, wider: Grey, slip: int) -> tuple[Grey, float]:
    """The part of `wider` that is likest `first`, if it is clearly liker than the middle."""
    inner = slice(_SIDE_PX // 2 - LETTER_PX, _SIDE_PX // 2 + LETTER_PX + 2 * slip)
    fits = cv2.matchTemplate(wider[inner], first[inner.start : -inner.start], cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(fits)
    x, y = (x, y) if best > max(fits[slip, slip] + 0.03, 0.5) else (slip, slip)
    return wider[y : y + _SIDE_PX, x : x + _SIDE_PX], best


def _beyond(own: Grey, other: Grey) -> float:
    extra = cv2.blur(cv2.subtract(own, cv2.dilate(other, square(3))), (2, 2))
    return float(extra[24:40, 24:40].max() / 255)
