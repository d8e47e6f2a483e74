"""A page as separate pieces of ink: JBIG2's own symbols where it has them, else its components."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np
import pikepdf

from scanproof.compiling import compiled
from scanproof.documents import pdf, reading
from scanproof.documents.formats import Format, format_of
from scanproof.documents.jbig2 import segments, symbols
from scanproof.documents.jbig2.reader import Jbig2Error
from scanproof.documents.jbig2.text_regions import Placed
from scanproof.documents.pdf_objects import painted_on
from scanproof.documents.source import Page
from scanproof.layout.flattening import Flat, flattened
from scanproof.layout.glyphs import labelled
from scanproof.layout.ink import is_bilevel, square
from scanproof.pixels import Array, Grey, Mask, Rect

DRAWN_PIXELS = round(8.5 * 11 * 300**2)
# Dithered or faint print falls into crumbs, of less than a full stop, which blurring joins again.
_CRUMBS_A_PAGE, _SHATTERED = 500_000, 0.25
# How dark a grey must be to count as ink: the one keeps hairlines, and the other parts letters.
GENEROUS, STRICT = 0.4, 0.5
_FEWEST_PIXELS = 6
_MOST_PIECES = 20_000  # the largest; a halftone has more


class Pieces(NamedTuple):
    """Flat arrays, since a page has thousands and compiled loops go through them."""

    boxes: Array  # [piece, (left, top, right, bottom)]
    starts: Array  # of each one's rows in `pixels`
    pixels: Array  # 1 is black

    @classmethod
    def of(cls, placed: Sequence[Placed]) -> Pieces:
        boxes = np.array([piece.box for piece in placed], np.int64).reshape(-1, 4)
        bitmaps = [np.zeros(0, np.uint8), *(piece.bitmap.ravel() for piece in placed)]
        return cls(boxes, _starts(boxes), np.concatenate(bitmaps).astype(np.uint8))

    def turned(self, turns: int) -> Pieces:
        """By quarters, anticlockwise."""
        placed = []
        for edges, start in zip(self.boxes.tolist(), self.starts.tolist(), strict=False):
            box = Rect(*edges)
            bitmap = self.pixels[start : start + box.area].reshape(box.height, box.width)
            for _ in range(turns):
                box = Rect(box.top, -box.right, box.bottom, -box.left)
            placed.append(Placed(box, np.rot90(bitmap, turns)))
        return Pieces.of(placed)


def flat_picture(page: Page) -> tuple[Flat, tuple[int, ...]]:
    """With the shape of the page that it was made from."""
    picture = reading.render(page, pixels=DRAWN_PIXELS)
    return flattened(picture), picture.shape


def pieces_of(page: Page, picture: Grey, share: float = GENEROUS) -> Pieces:
    stored = _jbig2_symbols(page) if format_of(page.source.path) is Format.PDF else None
    return Pieces.of(stored) if stored else components_of(picture, share)


def components_of(page: Grey, share: float = GENEROUS) -> Pieces:
    sample = page[::7, ::7]
    has_no_greys = is_bilevel(page)
    labels, boxes, sizes = labelled(page < 128 if has_no_greys else _ink(_sharpened(page), share))
    may_join = share < STRICT and has_no_greys and (sample == 0).any()
    if may_join and np.mean(sizes < page.size / _CRUMBS_A_PAGE) > _SHATTERED:
        soft = cv2.GaussianBlur(page, (7, 7), 1.5)
        is_faint = np.percentile(soft[::7, ::7][sample == 0], 25) > 90
        labels, boxes, sizes = labelled(_ink(soft, 0.25 if is_faint else STRICT))
    largest = np.argsort(-sizes, kind="stable")[:_MOST_PIECES]
    kept = np.sort(largest[sizes[largest] >= _FEWEST_PIXELS])
    kept = kept[(boxes[kept, 2:] - boxes[kept, :2]).prod(1) < page.size / 50]
    starts = _starts(boxes[kept])
    return Pieces(boxes[kept], starts, _cut_out(labels, kept, boxes, starts))


def _sharpened(page: Grey) -> Grey:
    """So that one threshold both keeps hairlines and parts letters."""
    return cv2.addWeighted(page, 2, cv2.blur(page, (5, 5)), -1, 0)


def _ink(page: Grey, share: float) -> Mask:
    """What has that share of the darkness of the darkest nearby, whatever the light."""
    paper = cv2.morphologyEx(cv2.dilate(page[::4, ::4], square(3)), cv2.MORPH_CLOSE, square(9))
    paper, darkest = cv2.blur(paper, (5, 5)), cv2.erode(page, square(9))[::4, ::4]
    bar = cv2.addWeighted(paper, 1 - share, darkest, share, 0)
    bar = cv2.min(bar, cv2.convertScaleAbs(paper, alpha=1 - share / 2))
    return np.asarray(page < cv2.resize(bar, page.shape[::-1]))


def _starts(boxes: Array) -> Array:
    return np.concatenate([[0], (boxes[:, 2:] - boxes[:, :2]).prod(1).cumsum()])


@compiled()
def _cut_out(labels: Array, kept: Array, boxes: Array, starts: Array) -> Array:
    pixels, at = np.empty(starts[-1], np.uint8), 0
    for label in kept:
        for y in range(boxes[label, 1], boxes[label, 3]):
            for x in range(boxes[label, 0], boxes[label, 2]):
                pixels[at] = labels[y, x] == label + 1
                at += 1
    return pixels


def _jbig2_symbols(page: Page) -> list[Placed] | None:
    """Only if the page is one upright picture that is made of symbols alone."""
    with pdf.opened_page(page) as loaded:
        pictures = [p for p in painted_on(loaded) if hasattr(p.item, "get_filters")]
        if [p.item.get_filters() for p in pictures] != [["JBIG2Decode"]]:
            return None
        if min(np.diag(pictures[0].to_page)) <= 0.3:
            return None
    with suppress(Jbig2Error, pikepdf.PdfError, pikepdf.PasswordError):  # PDFium may do better
        with pikepdf.open(page.source.path) as document:
            streams = segments.of_pdf_page(document.pages[page.index])
        if len(streams) == 1 and symbols.is_symbol_coded(streams[0]):
            return [
                Placed(symbol.box.shifted(region.box.left, region.box.top), symbol.bitmap)
                for region in symbols.text_regions(streams[0])
                for symbol in region.symbols
                if symbol.bitmap.any()
            ]
    return None
