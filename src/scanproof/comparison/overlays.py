"""The ways in which a returned page can be laid over its original, the likeliest first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from scanproof.comparison.original import Original
from scanproof.difference import tints
from scanproof.documents import reading
from scanproof.documents.pdf_type import typesetting
from scanproof.documents.source import Page
from scanproof.layout.sizing import with_pixels
from scanproof.pixels import Rect
from scanproof.registration.alignment import Alignment, agreement_in_place, align
from scanproof.registration.overlay import Overlay, overlay, superposed
from scanproof.registration.warp import Scan

_GRAIN = 20  # grey levels
_IN_PLACE = 0.5  # of the patches; a page with fewer was scaled or shifted, or is another


@dataclass(frozen=True)
class Laid:
    pair: Overlay
    agreement: float  # the share of the original's patches that were found in their place
    scan_shape: tuple[int, ...]
    is_digital: bool = False  # neither page was ever on paper, and both are of one size
    is_identical: bool = False
    unseen_tints: tuple[Rect, ...] = ()  # colour on colour that the scan does not show


def candidates(original: Original, returned: Page, least_agreement: float) -> Iterator[Laid]:
    laid = None
    if reading.is_a_scan(returned) == original.is_a_scan:
        laid = _drawn_alike(original, returned)
    if laid and laid.agreement >= max(_IN_PLACE, least_agreement):
        yield laid
        return
    image = reading.render(returned, pixels=max(original.pixels, reading.SHEET_PIXELS))
    scan = Scan(image)
    alignment = align(original, scan, thorough=not least_agreement)
    if alignment is None or alignment.agreement < least_agreement:
        return
    if laid and _has_only_slid(alignment):
        yield replace(laid, agreement=alignment.agreement)
        return
    yield _captured(original, returned, scan, alignment)
    # In a photo, text that moved and paper that bent look alike, so both readings are tried.
    if not alignment.is_flat and (stiff := align(original, scan, stiff=True)):
        yield _captured(original, returned, scan, stiff)


def _drawn_alike(original: Original, returned: Page) -> Laid | None:
    """For two born-digital pages of one size, and for two files that hold the very same scan."""
    colour = reading.render(returned, pixels=original.pixels, colour=True)
    colour = with_pixels(colour, original.pixels)
    if colour.shape != original.colour.shape or np.ptp(original.image[::2]) == 0:
        return None
    if np.array_equal(colour, original.colour):
        pair = superposed(original.image, original.image, original.stand_in)
        return Laid(pair, 1, original.image.shape, is_identical=True)
    if original.is_a_scan:
        return None
    image = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    tints.revealed(image, colour)
    # A font that both files lack is drawn alike in both, and excuses nothing.
    lacking = {name for _, name in original.typesetting.stand_ins}
    is_alike = not lacking or lacking <= {name for _, name in typesetting(returned).stand_ins}
    pair = superposed(original.image, image, original.stand_in & (not is_alike))
    return Laid(pair, agreement_in_place(original.image, image), image.shape, is_digital=True)


def _has_only_slid(alignment: Alignment) -> bool:
    """Most of the text moved up or down, and was not scaled or turned."""
    scaling = alignment.warp.homography[:2, :2] / alignment.warp.homography[2, 2]
    return bool(abs(scaling - np.eye(2)).max() < 0.004)


def _captured(original: Original, returned: Page, scan: Scan, alignment: Alignment) -> Laid:
    pair = overlay(original, scan, alignment)
    bands = tints.bands(original.image)
    if (original.tints or bands) and reading.may_be_in_colour(returned):
        colour = cv2.resize(reading.render(returned, colour=True), scan.image.shape[::-1])
        _reveal_tints(pair, [Scan(channel) for channel in cv2.split(colour)], original.tints, bands)
    boxes = (tint.shifted(pair.page.left, pair.page.top) for tint in original.tints)
    unseen = tuple(box for box in boxes if not tints.is_shown(pair.original, pair.scan, box))
    return Laid(pair, alignment.agreement, scan.image.shape, unseen_tints=unseen)


def _reveal_tints(
    pair: Overlay, channels: list[Scan], known: list[Rect], bands: list[Rect]
) -> None:
    """On the scan: the original's own colour on colour, and any that was added to its bands."""
    for box in (*known, *bands):
        window = box.shifted(pair.page.left, pair.page.top).window
        seen = [channel.seen_through(pair.warp, box) for channel in channels]
        if box in known:
            tints.reveal(pair.scan[window], tints.likest_mixture(seen, pair.original[window]))
        else:
            done = [tint.shifted(-box.left, -box.top) for tint in known]
            tints.revealed(pair.scan[window], cv2.blur(np.dstack(seen), (3, 3)), done, _GRAIN)
