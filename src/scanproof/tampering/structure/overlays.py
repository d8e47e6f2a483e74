"""Text, pictures and boxes that were laid over a scan."""

import cv2
import numpy as np
import pypdfium2.raw as raw

from scanproof.boxes import Fractions, area, clipped, overlap
from scanproof.documents.pdf_objects import Painted
from scanproof.layout.glyphs import components
from scanproof.layout.word_boxes import find_print
from scanproof.pixels import Rect
from scanproof.tampering.outcomes import Clue, Examination
from scanproof.tampering.structure.sheet import Sheet, part, quoted
from scanproof.verdicts import Kind

_PAPER = 130
_FEWEST_WORDS = 12  # with fewer, a picture is a background or a letterhead
_MOST_TYPED = 0.7  # words laid over it for each of its own; more is a form or stationery in use
_SHOWS = 40  # grey levels
_MARGIN = 0.06  # of the page; scanning apps and registries put their stamps there
_OVER_PRINT, _ON_PAPER = 0.99, 0.9


def is_layered(sheet: Sheet) -> bool:
    """Scanners split a page into a background and masks for its print (MRC)."""
    masks = [p for p in sheet.pictures if _is_bilevel(p) and p not in sheet.large_pictures[:1]]
    return len(sheet.large_pictures) > 1 or bool(
        sheet.large_pictures and sum(area(mask.box) for mask in masks) > 0.1
    )


def find(sheet: Sheet, found: Examination) -> None:
    if not sheet.large_pictures:
        return
    layers = [p for p in sheet.pictures if _is_bilevel(p)] if is_layered(sheet) else []
    scan = {p.order for p in (*sheet.large_pictures, *layers)}
    above = [p for p in sheet.painted if p.order > min(scan) and p.order not in scan]
    typed = {letter.owner.order for letter in sheet.letters}
    above = [p for p in above if p.item.type != raw.FPDF_PAGEOBJ_TEXT or p.order in typed]
    if not (above or sheet.coverings):
        return
    bare = sheet.drawn(above)
    own = find_print(bare)
    laid = [letter for letter in sheet.letters if letter.owner.order > min(scan)]
    # A photograph has blobs too, but they are not long, and not on paper.
    words = [
        w
        for w in own.words
        if w.width > 2 * w.height and np.median(bare[w.grown(2).window]) > _PAPER
    ]
    if len(words) < max(_FEWEST_WORDS, sum(x.follows_space for x in laid) / _MOST_TYPED):
        return
    differs = cv2.absdiff(bare, sheet.drawn()) > _SHOWS
    with_annotations = sheet.drawn(annotations=True) if sheet.coverings else bare
    for box in sheet.coverings:
        part(differs, box)[:] |= cv2.absdiff(part(bare, box), part(with_annotations, box)) > _SHOWS
    reach = np.ones((round(own.letter_px / 2) + 1, round(own.letter_px * 1.5)), np.uint8)
    for piece in components(cv2.morphologyEx(differs.view(np.uint8), cv2.MORPH_CLOSE, reach), 6):
        box = _fractions(piece, Rect.of(bare))
        text = quoted(letter for letter in laid if overlap(letter.box, box))
        what = f"The text “{text}”" if text else "A picture or a box"
        is_over_print = (own.ink[piece.window] & differs[piece.window]).sum() > own.letter_px
        if not is_over_print and _is_in_margin(box):
            found.notes.append(f"{what} was added in the margin of the scan.")
            continue
        reason = f"{what} was laid over the scan{', and hides its print' * int(is_over_print)}."
        score = _OVER_PRINT if is_over_print else _ON_PAPER
        found.clues.append(Clue({Kind.OVERLAY: reason}, score, box, value=text or None))


def _is_bilevel(picture: Painted) -> bool:
    return bool(picture.item.get_metadata().bits_per_pixel == 1)


def _fractions(box: Rect, page: Rect) -> Fractions:
    return clipped(tuple(np.divide(box, (page.width, page.height) * 2).tolist()))


def _is_in_margin(box: Fractions) -> bool:
    return not overlap(box, (_MARGIN, _MARGIN, 1 - _MARGIN, 1 - _MARGIN))
