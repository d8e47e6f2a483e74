"""Barcodes, whose bars are finer than any scan shows faithfully: both sides are decoded."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from scanproof.difference.differences import Difference
from scanproof.pixels import Grey, Rect
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind

_REACH_PX = 500  # around a difference; the longest codes are about twice this
_INKED = 0.24  # of most rows across a code
_UNREAD = "A barcode could not be read on the scan. Scan it again in grey, at 300 dpi."


def with_barcodes(
    differences: list[Difference], pair: Overlay, sharper: Callable[[], Grey]
) -> list[Difference]:
    """What the pixels say within a code that the original has gives way to what it reads.

    `sharper` draws the original at twice the size, for bars that are finer than a pixel.
    """
    busy = [
        d.box for d in differences if d.kind is not Kind.MARK and _is_busy(pair.original, d.box)
    ]
    if not busy:
        return differences
    view = Rect.around(busy).grown(_REACH_PX).within(Rect.of(pair.original))
    codes = list(_codes(pair.original, view)) or [
        (box.scaled(0.5).shifted(*pair.page[:2]), text) for box, text in decoded(sharper())
    ]
    for box, sent in codes:
        inside = [d for d in differences if d.box.within(box.grown(16)).area > 0.7 * d.box.area]
        read = {text for _, text in _codes(pair.scan, box.grown(40))} if inside else {sent}
        if read or all(d.kind is Kind.UNCHECKED for d in inside):
            differences = [d for d in differences if d not in inside]
        if read and sent not in read:
            message = f"A barcode reads “{min(read)}”, and in the original “{sent}”"
            differences.append(Difference(Kind.REPLACED, box, 1.0, message))
        elif not read and all(d.kind is Kind.UNCHECKED for d in inside):
            differences.append(Difference(Kind.UNCHECKED, box, 1.0, _UNREAD))
    return differences


def _is_busy(page: Grey, box: Rect) -> bool:
    """A code has no blank row, as text has between its lines."""
    ink = page[box.grown(24, 0).window] < 128
    if ink.size == 0:
        return False
    tall = page[box.grown(24, 16).window] < 128
    return bool(ink.mean() > 0.15 and np.median(tall.mean(axis=1)) > _INKED)


def _codes(page: Grey, view: Rect) -> Iterator[tuple[Rect, str]]:
    view = view.within(Rect.of(page))
    enlarged = cv2.resize(page[view.window], None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    sharpened = cv2.addWeighted(enlarged, 3, cv2.GaussianBlur(enlarged, (0, 0), 2), -2, 0)
    found = list(decoded(enlarged)) or decoded(sharpened)
    return ((box.scaled(0.5).shifted(*view[:2]), text) for box, text in found)


def decoded(image: Grey, *, only_qr: bool = False) -> Iterator[tuple[Rect, str]]:
    import zxingcpp

    formats = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode) if only_qr else None
    for code in zxingcpp.read_barcodes(image, formats):
        at = code.position
        corners = [(p.x, p.y) for p in (at.top_left, at.top_right, at.bottom_left, at.bottom_right)]
        yield Rect.sized(*cv2.boundingRect(np.array(corners))), code.text
