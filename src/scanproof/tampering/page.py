"""One page of any file through every check that applies to it."""

import math
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from scanproof.boxes import WHOLE_PAGE, area, around, clipped, overlap
from scanproof.documents import pdf, stored
from scanproof.documents.extras import Gap
from scanproof.documents.formats import Format, format_of
from scanproof.documents.pdf_damage import is_damaged
from scanproof.documents.reading import SHEET_PIXELS
from scanproof.documents.source import Page
from scanproof.layout.blankness import is_blank
from scanproof.layout.ink import resized
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Array, Grey, Rect
from scanproof.tampering import pictures, structure
from scanproof.tampering.masks import write_mask
from scanproof.tampering.outcomes import Clue, Engine, Examination, Revisions
from scanproof.tampering.structure import overlays
from scanproof.tampering.structure.sheet import Sheet
from scanproof.wording import counted

_STAMP_LETTERS = 60  # a page with more text than this was typeset
_PREVIEW_PX = 1000
_LAYERED = "The scanner split this page into layers, which wipes out the traces of editing."

Maps = list[tuple[Grey, Array]]  # of stored pictures, each with its transform to the page


def inspect_page(
    page: Page,
    earlier: Revisions,
    engine: Engine,
    mask: Path | None,
    with_heat_map: bool,
) -> Examination:
    found = Examination()
    if format_of(page.source.path) is Format.PDF:
        size, maps = _pdf_page(page, earlier, engine, found)
    else:
        size, maps = _image_page(page, engine, found)
    found.clues = _merged(found.clues)
    found.score = max([found.score, *(clue.score for clue in found.clues)])
    found.applied = list(dict.fromkeys(found.applied))
    found.not_applied = {k: why for k, why in found.not_applied.items() if k not in found.applied}
    if mask or with_heat_map:
        shown = _page_map(size, maps, found.clues)
        if mask:
            write_mask(mask, shown)
        if with_heat_map and (maps or found.clues):
            found.heat_map = _tinted(resized(shown, min(_PREVIEW_PX / max(size), 1)))
    return found


def _image_page(page: Page, engine: Engine, found: Examination) -> tuple[tuple[int, int], Maps]:
    picture = stored.of_image_file(page)
    found.not_applied |= dict.fromkeys(structure.CHECKS, "The file is not a PDF.")
    if picture.software:
        found.notes.append(
            f"Its metadata, which decides nothing: Software {picture.software[:200]}."
        )
    height, width = picture.picture.shape[:2]
    size = (width, height) if picture.to_page[0, 0] else (height, width)
    return size, _examined(picture, engine, found)


def _pdf_page(
    page: Page, earlier: Revisions, engine: Engine, found: Examination
) -> tuple[tuple[int, int], Maps]:
    maps: Maps = []
    with pdf.opened_page(page) as loaded:
        size, sheet = pdf.pixel_size(page.source, loaded, SHEET_PIXELS), Sheet(loaded)
        structure.examine(page, sheet, earlier, found)
        if overlays.is_layered(sheet):
            pictures.leave_unchecked(found, WHOLE_PAGE, _LAYERED)
        damaged = [each for each in sheet.examinable_pictures if is_damaged(each.item)]
        for painted in [] if found.unchecked else sheet.examinable_pictures:
            if painted in damaged:
                pictures.leave_unchecked(found, clipped(painted.box), Gap.DAMAGED.value)
                continue
            picture = stored.of_pdf_picture(page.source, painted)
            if _is_typeset(sheet) and not overlays.printed_words(_grey(picture)):
                found.notes.append("Backgrounds and pictures without print were not checked.")
            else:
                maps += _examined(picture, engine, found)
        small = [clipped(p.box) for p in sheet.pictures if p not in sheet.examinable_pictures]
        if sum(map(area, small)) > 0.3 and not found.unchecked:
            pictures.leave_unchecked(found, around(small), "The scan is stored in thin strips.")
        elif small and not found.unchecked:
            found.notes.append("The pixels of logos and other small pictures were not checked.")
        if earlier.unread:
            reason = f"{counted(earlier.unread, 'earlier revision')} in the file could not be read."
            found.unchecked.append((WHOLE_PAGE, reason))
        for kind in pictures.CHECKS:
            found.not_applied.setdefault(kind, "The page holds no scan.")
        has_content = found.clues or sheet.letters or damaged or earlier.unread
        found.is_blank = not has_content and is_blank(sheet_sized(sheet.drawn()))
    return size, maps


def _is_typeset(sheet: Sheet) -> bool:
    """Its text lies on top of every large picture, as an OCR layer under a scan does not."""
    top = max((picture.order for picture in sheet.large_pictures), default=-1)
    return sum(letter.owner.order > top for letter in sheet.letters) > _STAMP_LETTERS


def _grey(picture: stored.StoredPicture) -> Grey:
    return picture.picture if picture.picture.ndim == 2 else picture.picture[..., 1].copy()


def _examined(picture: stored.StoredPicture, engine: Engine, found: Examination) -> Maps:
    shown = pictures.examine(picture, engine, found)
    grey = _grey(picture)
    step = max(int(math.sqrt(grey.size / 1e6)), 1)
    is_faint = np.percentile(grey[::step, ::step], 1) > 150  # spares most pages the real test
    found.is_blank = bool(not found.clues and is_faint and is_blank(sheet_sized(grey)))
    return [] if shown is None else [(shown, picture.to_page)]


def _merged(clues: list[Clue]) -> list[Clue]:
    """Clues at one place become one, named after the strongest."""
    kept: list[Clue] = []
    for clue in sorted(clues, key=lambda clue: -clue.score):
        same = (
            index
            for index, other in enumerate(kept)
            if overlap(clue.box, other.box) and WHOLE_PAGE not in (clue.box, other.box)
        )
        if (index := next(same, None)) is None:
            kept.append(clue)
            continue
        first = kept[index]
        kept[index] = replace(
            first,
            reasons=first.reasons
            | {k: v for k, v in clue.reasons.items() if k not in first.reasons},
            box=around([first.box, clue.box]),
            source_box=first.source_box or clue.source_box,
            original_text=first.original_text or clue.original_text,
            value=first.value or clue.value,
            earlier=first.earlier or clue.earlier,
        )
    return kept


def _page_map(size: tuple[int, int], maps: Maps, clues: list[Clue]) -> Grey:
    page = np.zeros(size[::-1], np.uint8)
    for shown, to_page in maps:
        # Fractions count from a pixel's corner, and OpenCV from its centre.
        move = np.array(size)[:, None] * to_page / (*shown.shape[::-1], 1)
        move[:, 2] += move[:, :2].sum(1) / 2 - 0.5
        np.maximum(page, cv2.warpAffine(shown, move, size, flags=cv2.INTER_NEAREST), out=page)
    for clue in clues:
        inside = page[Rect.of(page).part(clue.box).window]
        if not clue.reasons.keys().isdisjoint(structure.CHECKS) or not (inside > 127).any():
            inside[:] = 255
    return page


def _tinted(shown: Grey) -> bytes:
    """Amber for what is only unusual, and red for what is reported."""
    levels = np.arange(256)
    is_reported = levels > 127
    opacity = np.where(is_reported, 120, levels * 0.7)
    palette = np.column_stack(
        [0 * levels, np.where(is_reported, 20, 170), 0 * levels + 255, opacity]
    )
    return cv2.imencode(".png", palette.astype(np.uint8)[shown & 0xF8])[1].tobytes()
