"""Text, pictures and boxes that were laid over a scan."""

from functools import partial

import cv2
import numpy as np
import pypdfium2.raw as raw

from scanproof.boxes import WHOLE_PAGE, Fractions, area, around, clipped, overlap
from scanproof.documents.pdf_objects import Painted
from scanproof.layout.glyphs import components
from scanproof.layout.word_boxes import find_print
from scanproof.pixels import Grey, Rect
from scanproof.tampering.outcomes import Clue, Examination
from scanproof.tampering.pdf_sheet import PdfSheet, part, quoted
from scanproof.tampering.protocol import PdfDetector
from scanproof.tampering.view import View
from scanproof.verdicts import Kind

_PAPER_SHARE = 0.45
_MOST_PICTURES = 25  # as many as fit on a page side by side
_TOO_MANY = "The page has too many pictures to look for what was laid over each."
_MOST_ZOOM = 2.5
_FEWEST_WORDS = 12
_MOST_TYPED = 0.7  # words laid over it for each of its own; more is a form or stationery in use
_LINES_OF_A_FORM = 6
_A_FORM = "Text was set on a picture of a form. Whether its issuer did that cannot be told."
_SHOWS = 40  # grey levels
_MARGIN = 0.06  # of the page; scanning apps and registries put their stamps there
_OVER_PRINT, _ON_PAPER = 0.99, 0.9


def is_layered(sheet: PdfSheet) -> bool:
    """Scanners split a page into a background and masks for its print (MRC)."""
    masks = [p for p in sheet.pictures if _is_bilevel(p) and p not in sheet.large_pictures[:1]]
    return len(sheet.large_pictures) > 1 or bool(
        sheet.large_pictures and sum(area(mask.box) for mask in masks) > 0.1
    )


class Overlays(PdfDetector):
    kinds = (Kind.OVERLAY,)

    def on_page(self, view: View, found: Examination) -> None:
        _find(view, found)


def _find(view: View, found: Examination) -> None:
    sheet = view.sheet
    layers = [p for p in sheet.pictures if _is_bilevel(p)] if is_layered(sheet) else []
    if sheet.large_pictures:
        _find_over(view, [*sheet.large_pictures, *layers], WHOLE_PAGE, found)
        return
    for picture in sheet.examinable_pictures[:_MOST_PICTURES]:
        _find_over(view, [picture], clipped(picture.box), found)
    if rest := sheet.examinable_pictures[_MOST_PICTURES:]:
        found.unchecked.append((clipped(around(picture.box for picture in rest)), _TOO_MANY))


def printed_words(picture: Grey) -> int:
    """Its number of words, or 0 if it is a background, a letterhead or a photograph."""
    paper = np.percentile(picture[::4, ::4], 90) if picture.size else 0
    if not picture.size or (picture[::4, ::4] > 0.75 * paper).mean() < _PAPER_SHARE:
        return 0
    count = sum(word.width > 2 * word.height for word in find_print(picture).words)
    return count if count >= _FEWEST_WORDS else 0


def _find_over(view: View, scan: list[Painted], place: Fractions, found: Examination) -> None:
    sheet = view.sheet
    first, typed = min(p.order for p in scan), {letter.owner for letter in sheet.letters}
    above = [
        p
        for p in sheet.painted[first:]
        if p not in scan
        and overlap(p.box, place)
        and (p.item.type != raw.FPDF_PAGEOBJ_TEXT or p in typed)
    ]
    coverings = [box for box in sheet.coverings if overlap(box, place)]
    if not (above or coverings):
        return
    drawn = partial(sheet.drawn, zoom=min(area(place) ** -0.5, _MOST_ZOOM))
    bare = drawn([p for p in sheet.painted if p not in scan])
    laid = [x for x in sheet.letters if x.owner.order > first and overlap(x.box, place)]
    if printed_words(part(bare, place)) <= sum(x.follows_space for x in laid) / _MOST_TYPED:
        return
    own, bare = find_print(bare), drawn(above)
    shown = drawn(annotations=bool(coverings))
    differs, plain = np.zeros(bare.shape, bool), drawn() if coverings else shown
    for box, seen in ((place, plain), *((box, shown) for box in coverings)):
        part(differs, box)[:] |= cv2.absdiff(part(bare, box), part(seen, box)) > _SHOWS
    # Letters that cross the print, as a watermark's do, leave it to be read.
    covered = drawn([p for p in above if p in typed], annotations=bool(coverings))
    wiped = own.ink & (cv2.subtract(covered, bare) > _SHOWS)
    headers = [p.box for p in above if p in sheet.pictures and sheet.recurs(p)]
    reach = np.ones((round(own.letter_px / 2) + 1, round(own.letter_px * 1.5)), np.uint8)
    entries: list[Clue] = []
    for piece in components(cv2.morphologyEx(differs.view(np.uint8), cv2.MORPH_CLOSE, reach), 6):
        box = Rect.of(bare).fractions(piece)
        text = quoted(letter for letter in laid if overlap(letter.box, box))
        what = f"The text “{text}”" if text else "A picture or a box"
        hides_print = wiped[piece.window].sum() > own.letter_px
        is_in_margin = _is_in_margin(box) or (not text and any(overlap(box, h) for h in headers))
        # Captions and arrows on a figure are ordinary, and so are stamps in a scan's margin.
        if not hides_print and (place != WHOLE_PAGE or is_in_margin):
            where = "in the margin of the scan" if place == WHOLE_PAGE else "on a picture"
            found.notes.append(f"{what} was added {where}.")
            continue
        reason = f"{what} was laid over the scan{', and hides its print' * int(hides_print)}."
        clue = Clue(
            {Kind.OVERLAY: reason},
            _OVER_PRINT if hides_print else _ON_PAPER,
            box,
            value=text or None,
        )
        (found.clues if hides_print else entries).append(clue)
    lines = {
        round(entry.box[3] * len(bare) / own.letter_px / 2) for entry in entries if entry.value
    }
    if len(lines) >= (1 if view.has_a_drawn_picture else _LINES_OF_A_FORM):
        found.unchecked.append((around(entry.box for entry in entries), _A_FORM))
    else:
        found.clues += entries


def _is_bilevel(picture: Painted) -> bool:
    return bool(picture.item.get_metadata().bits_per_pixel == 1)


def _is_in_margin(box: Fractions) -> bool:
    return not overlap(box, (_MARGIN, _MARGIN, 1 - _MARGIN, 1 - _MARGIN))
