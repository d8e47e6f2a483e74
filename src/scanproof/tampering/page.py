"""One page of any file through every detector, and then the pages of a document together."""

import math
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from scanproof.age.impressions import impression
from scanproof.documents.source import Page
from scanproof.layout.blankness import is_blank
from scanproof.layout.ink import resized
from scanproof.layout.sizing import sheet_sized
from scanproof.networks import runner
from scanproof.pixels import Grey, Rect
from scanproof.tampering.detectors import DETECTORS
from scanproof.tampering.masks import write_mask
from scanproof.tampering.outcomes import Clue, Engine, Examination, Revisions, merged
from scanproof.tampering.pictures import Pixels
from scanproof.tampering.view import View, placed, viewed

_PREVIEW_PX = 1000


def inspect_page(
    page: Page,
    earlier: Revisions,
    engine: Engine,
    mask: Path | None,
    with_heat_map: bool,
    from_the_batch: Examination | None = None,
    with_impression: bool = False,
) -> Examination:
    found = from_the_batch or Examination()
    with viewed(page, earlier, engine) as view, runner.recorded(found.weights):
        for number, detector in enumerate(DETECTORS):
            if obstacle := detector.obstacle(view):
                found.not_applied |= dict.fromkeys(detector.kinds, obstacle)
            elif (kept := detector.on_page(view, found)) is not None:
                found.kept[number] = kept
            found.applied += detector.kinds
        found.clues = merged(found.clues)
        found.is_blank = not found.clues and _is_blank(view, found)
        if with_impression and (scan := view.decoded_scan) is not None:
            found.impression = impression(scan)
        if mask or with_heat_map:
            shown = _page_map(view, found.clues)
            if mask:
                write_mask(mask, shown)
            if with_heat_map and view.maps:
                found.heat_map = _tinted(resized(shown, min(_PREVIEW_PX / max(view.size), 1)))
    return found


def across_pages(
    pages: Mapping[int, Page], kept: Mapping[int, Mapping[int, object]]
) -> dict[int, Examination]:
    """What is to be added to each page."""
    found = {index: Examination() for index in kept}
    with runner.recorded(found[min(found)].weights):
        for number, detector in enumerate(DETECTORS):
            if own := {index: each[number] for index, each in kept.items() if number in each}:
                detector.on_document(own, pages, found)
    return found


def _is_blank(view: View, found: Examination) -> bool:
    if view.is_a_pdf and (view.sheet.letters or found.has_unread_content):
        return False
    grey = view.sheet.drawn() if view.is_a_pdf and not view.sheet.pictures else view.picture
    step = max(int(math.sqrt(grey.size / 1e6)), 1)
    is_faint = np.percentile(grey[::step, ::step], 1) > 150  # spares most pages the real test
    return bool(is_faint and is_blank(sheet_sized(grey)))


def _page_map(view: View, clues: list[Clue]) -> Grey:
    page = np.zeros(view.size[::-1], np.uint8)
    for shown, to_page in view.maps:
        np.maximum(page, placed(shown, to_page, view.size), out=page)
    for clue in clues:
        inside = page[Rect.of(page).part(clue.box).window]
        if not (clue.reasons.keys() & Pixels.kinds and (inside > 127).any()):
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
