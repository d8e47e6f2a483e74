"""The original's logos and drawings: finding each on a returned page, pixel for pixel."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from scanproof.boxes import Fractions
from scanproof.comparison.retypeset.text import Pixels
from scanproof.difference.account import account
from scanproof.difference.observation import Observation
from scanproof.layout.ink import extended, resized, softened
from scanproof.pixels import Array, Grey, Rect
from scanproof.registration.overlay import superposed

_SIZES = 0.91, 0.94, 0.97, 1.0, 1.03  # on other paper, or shrunk to fit
_SEARCHED_PX = 24  # a drawing's shorter side, at the size at which it is looked for
_ALIKE = 0.7  # a correlation
_MOST_ON_A_PAGE, _MOST_TRIED = 60, 4
_BORDER_PX, _CONTEXT_PX = 6, 32


def packed(picture: Grey) -> Pixels:
    return Pixels(picture.tobytes(), picture.shape[1])


def unpacked(pixels: Pixels) -> Grey:
    return np.frombuffer(pixels.rows, np.uint8).reshape(-1, pixels.width)


def cut_out(page: Grey, boxes: Sequence[Rect]) -> list[tuple[Pixels, Fractions]]:
    """Those that look the same, such as empty tick boxes, are one drawing."""
    placed: dict[Rect, Pixels] = {}
    for box in boxes:
        own, near = page[box.grown(_BORDER_PX).window], box.grown(_CONTEXT_PX).window
        kinds = [
            kind
            for other, kind in placed.items()
            if abs(other.width - box.width) + abs(other.height - box.height) <= _BORDER_PX
        ]
        same = (kind for kind, _ in places_of(list(dict.fromkeys(kinds))[:_MOST_TRIED], page[near]))
        placed[box] = next(same, packed(own))
    return [(drawing, Rect.of(page).fractions(box)) for box, drawing in placed.items()]


def places_of(drawings: Sequence[Pixels], page: Grey) -> Iterator[tuple[Pixels, Rect]]:
    """Where each stands unchanged."""
    found: list[Rect] = []
    for drawing in drawings:
        picture = unpacked(drawing)
        for box in _candidates(picture, page):
            own = box.grown(-_BORDER_PX)
            if not any(map(own.overlaps, found)) and _is_unchanged(picture, page, box):
                found.append(own)
                yield drawing, own


def _candidates(picture: Grey, page: Grey) -> Iterator[Rect]:
    zoom = float(np.clip(_SEARCHED_PX / min(picture.shape), 0.25, 0.5))
    small = softened(resized(page, zoom), 1)
    sized = (softened(resized(picture, zoom * size), 1) for size in _SIZES)
    fitting = {own.shape: own for own in sized if np.less_equal(own.shape, small.shape).all()}
    maps = [(cv2.matchTemplate(small, own, cv2.TM_CCOEFF_NORMED), own) for own in fitting.values()]
    for _ in range(_MOST_ON_A_PAGE if maps else 0):
        likeness, own = max(maps, key=lambda entry: entry[0].max())
        _, best, _, (x, y) = cv2.minMaxLoc(likeness)
        if best < _ALIKE:
            return
        for each, _ in maps:
            each[Rect(x, y, x + 1, y + 1).grown(own.shape[1] // 2, len(own) // 2).window] = 0
        yield Rect.of(own).shifted(x, y).scaled(1 / zoom)


def _is_unchanged(picture: Grey, page: Grey, box: Rect) -> bool:
    view = box.grown(8).within(Rect.of(page))
    pose: Array = np.array(
        [
            [box.width / picture.shape[1], 0, box.left - view.left],
            [0, box.height / len(picture), box.top - view.top],
        ],
        np.float32,
    )
    try:
        for blur_px in (4, 1):  # thin lines must first be brought near each other
            both = (cv2.GaussianBlur(own, (0, 0), blur_px) for own in (picture, page[view.window]))
            _, pose = cv2.findTransformECC(next(both), next(both), pose, cv2.MOTION_AFFINE)
    except cv2.error:  # it did not converge
        return False
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    seen = cv2.warpAffine(
        page[view.window], pose, picture.shape[::-1], None, flags, cv2.BORDER_REPLICATE
    )
    seen = cv2.convertScaleAbs(seen, alpha=255 / max(np.percentile(page[::16, ::16], 70), 1))
    before, now = (extended(own, Rect.of(own).grown(_CONTEXT_PX)) for own in (picture, seen))
    return not account(Observation(superposed(before, now, np.zeros(before.shape, bool))))
