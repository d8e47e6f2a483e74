"""Two captures of a page in one frame. Neither is a clean original."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from scanproof import limits
from scanproof.boxes import Fractions
from scanproof.documents.pdf_type import typesetting
from scanproof.documents.source import Page
from scanproof.layout.borders import without_borders
from scanproof.layout.ink import extended, levelled, resized
from scanproof.layout.landmarks import quick_landmarks
from scanproof.layout.pieces import flat_picture
from scanproof.pixels import USUAL_LETTER_PX, Array, Grey, Points, Rect
from scanproof.registration.alignment import CURLED, FED, HELD, align_from
from scanproof.registration.overlay import MAP_PX, Overlay, superposed
from scanproof.registration.placement import placements
from scanproof.registration.warp import (
    NODE_PX,
    Scan,
    cell_centres,
    outline_on_original,
    projected,
)

LAID_OUT_ALIKE = 0.33  # of the patches, found in their place
_FARTHEST = 2  # how far past the first page the second is followed, in the first's sides


@dataclass(frozen=True)
class SizedPage:
    """A page with its letters of the usual size."""

    image: Grey
    scale: Array  # a homography from its flat picture to `image`
    to_fractions: Array  # and one from `image` to the page as a viewer shows it
    is_a_photo: bool
    has_stand_in_fonts: bool

    @classmethod
    def of(cls, page: Page, letter_px: float) -> SizedPage:
        flat, (height, width) = flat_picture(page)
        most = (limits.PAGE_PIXEL_BUDGET / 2 / flat.picture.size) ** 0.5
        image = levelled(resized(flat.picture, min(USUAL_LETTER_PX / letter_px, most)))
        scale = np.diag([*np.divide(image.shape, flat.picture.shape)[::-1], 1])
        to_fractions = np.diag([1 / width, 1 / height, 1]) @ flat.to_page @ np.linalg.inv(scale)
        return cls(image, scale, to_fractions, flat.is_a_photo, bool(typesetting(page).stand_ins))

    def fractions(self, corners: Points) -> Fractions:
        seen = projected(corners, self.to_fractions).clip(0, 1).round(4)
        left, top, right, bottom = np.concatenate([seen.min(0), seen.max(0)]).tolist()
        return left, top, right, bottom


class Superposed(NamedTuple):
    pair: Overlay  # in the first sheet's frame; either image is white beyond its own edges
    agreement: float

    def corners(self, box: Rect) -> tuple[Points, Points]:
        """On either sheet."""
        own = box.shifted(*self.pair.area[:2]).corners
        return own, self.pair.warp.to_scan(own)


def laid_together(
    first: SizedPage, second: SizedPage, guesses: Sequence[Array], *, unfold: bool = False
) -> Superposed | None:
    """`guesses` are homographies between the flat pictures. Unfolding takes about a second."""
    scan, is_flat = Scan(second.image), not (first.is_a_photo or second.is_a_photo)
    alignment = align_from(
        first.image,
        scan,
        _starts(first, second, guesses),
        FED if is_flat else HELD if unfold else CURLED,
    )
    if alignment is None:
        return None
    page, warp = Rect.of(first.image), alignment.warp
    area = _area(page, Rect.of(second.image), warp.homography)
    own = cell_centres(area, NODE_PX)
    depth = np.minimum(_depth(own, first.image), _depth(warp.to_scan(own), second.image))
    shared = cv2.resize(depth, None, fx=NODE_PX / MAP_PX, fy=NODE_PX / MAP_PX) > 3
    sheet = Rect.sized(*cv2.boundingRect(shared.view(np.uint8))).scaled(MAP_PX)
    placed, seen = (
        without_borders(image, np.full_like(image, 255), sheet)
        for image in (extended(first.image, area), scan.seen_through(warp, area))
    )
    pair = replace(
        superposed(
            placed,
            seen,
            np.zeros(placed.shape, bool),
        ),
        area=area,
        page=page.shifted(-area.left, -area.top),
        sheet=shared,
        is_flat=is_flat,
        warp=warp,
        is_between_captures=True,
    )
    return Superposed(pair, alignment.agreement)


def _starts(first: SizedPage, second: SizedPage, guesses: Sequence[Array]) -> Iterator[Array]:
    yield from (second.scale @ guess @ np.linalg.inv(first.scale) for guess in guesses)
    landmarks = quick_landmarks(first.image), quick_landmarks(second.image)
    yield from placements(*landmarks, first.image.shape)[:1]
    if not guesses:  # a page with a few words has no landmarks, and is most likely where it was
        yield np.diag([*np.divide(second.image.shape, first.image.shape)[::-1], 1])


def _area(page: Rect, other: Rect, homography: Array) -> Rect:
    both = Rect.around([page, outline_on_original(other, homography)])
    return both.within(page.grown(_FARTHEST * page.width, _FARTHEST * page.height)).snapped(NODE_PX)


def _depth(points: Points, image: Grey) -> Array:
    """How far inside the image each point lies."""
    return np.asarray(np.minimum(points, image.shape[::-1] - points).min(2), np.float32)
