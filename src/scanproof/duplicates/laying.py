"""Two captures of a page in one frame. Neither is a clean original."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from scanproof import limits
from scanproof.boxes import Fractions
from scanproof.deciphering.pieces import flat_picture
from scanproof.documents.source import Page
from scanproof.layout.ink import extended, paper_level, resized, square
from scanproof.layout.landmarks import quick_landmarks
from scanproof.pixels import Array, Grey, Mask, Points, Rect
from scanproof.registration.alignment import CURLED, FED, HELD, align_from
from scanproof.registration.placement import placements
from scanproof.registration.warp import (
    NODE_PX,
    Scan,
    Warp,
    cell_centres,
    outline_on_original,
    projected,
)

LETTER_PX = 16
LAID_OUT_ALIKE = 0.33  # of the patches, found in their place
_DARK_TO_SHADED = 0.3, 0.75  # of the paper's brightness
_FAINTEST = 36  # of 255; anything paler is not raised to black
_FARTHEST = 2  # how far past the first page the second is followed, in the first's sides


@dataclass(frozen=True)
class Sheet:
    """A page with its letters LETTER_PX high."""

    image: Grey
    scale: Array  # a homography from its flat picture to `image`
    to_fractions: Array  # and one from `image` to the page as a viewer shows it
    is_a_photo: bool

    @classmethod
    def of(cls, page: Page, letter_px: float) -> "Sheet":
        flat, (height, width) = flat_picture(page)
        most = (limits.PAGE_PIXEL_BUDGET / 2 / flat.picture.size) ** 0.5
        image = _cleaned(resized(flat.picture, min(LETTER_PX / letter_px, most)))
        scale = np.diag([*np.divide(image.shape, flat.picture.shape)[::-1], 1])
        to_fractions = np.diag([1 / width, 1 / height, 1]) @ flat.to_page @ np.linalg.inv(scale)
        return cls(image, scale, to_fractions, flat.is_a_photo)

    def fractions(self, corners: Points) -> Fractions:
        seen = projected(corners, self.to_fractions).clip(0, 1).round(4)
        left, top, right, bottom = np.concatenate([seen.min(0), seen.max(0)]).tolist()
        return left, top, right, bottom


@dataclass(frozen=True)
class Laid:
    """Both images cover `area` of the first sheet's frame, and are white beyond their own edges."""

    first: Grey
    second: Grey
    shared: Mask  # the pixels that both have
    area: Rect
    warp: Warp
    agreement: float
    is_flat: bool

    def corners(self, box: Rect) -> tuple[Points, Points]:
        """On either sheet."""
        own = box.shifted(self.area.left, self.area.top).corners
        return own, self.warp.to_scan(own)


def laid_together(
    first: Sheet, second: Sheet, guesses: Sequence[Array], *, unfold: bool = False
) -> Laid | None:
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
    placed = extended(first.image, area)
    own = cell_centres(area, NODE_PX)
    depth = np.minimum(_depth(own, first.image), _depth(warp.to_scan(own), second.image))
    shared = cv2.resize(depth, None, fx=NODE_PX, fy=NODE_PX) > 3
    seen = scan.seen_through(warp, area)
    return Laid(placed, seen, shared, area, warp, alignment.agreement, is_flat)


def _cleaned(image: Grey) -> Grey:
    """Black print on white, with the paper's grain taken off and pale print raised."""
    soft = cv2.GaussianBlur(image, (3, 3), 0.6)
    paper = paper_level(soft, 2 * LETTER_PX)
    # Shading counts as paper, but a dark band or a blacked-out word is ink however wide it is.
    white = np.percentile(paper[::16, ::16], 90)
    tones = np.arange(256)
    kept = np.interp(tones, np.multiply(_DARK_TO_SHADED, white), (0, 1))
    paper = cv2.LUT(paper, (kept * tones + (1 - kept) * white).astype(np.uint8))
    ink = cv2.divide(cv2.subtract(paper, soft), paper, scale=255)
    nearby = cv2.dilate(ink, square(LETTER_PX + 1))[::4, ::4]
    grain = float(np.percentile(nearby[::3, ::3], 20))
    grain = min(grain, 0.3 * float(np.percentile(nearby[::3, ::3], 98)))
    strongest = cv2.blur(cv2.dilate(nearby, square(3)), (5, 5)).astype(np.float32) - grain
    gain = (strongest > _FAINTEST / 2) * 255 / np.maximum(strongest, _FAINTEST)
    gain = cv2.resize(gain.astype(np.float32), image.shape[::-1])
    return 255 - cv2.multiply(cv2.subtract(ink, np.full_like(ink, grain)), gain, dtype=cv2.CV_8U)


def _starts(first: Sheet, second: Sheet, guesses: Sequence[Array]) -> Iterator[Array]:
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
