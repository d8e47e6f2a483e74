"""The traces of editing in a page's stored pictures: from their pixels to clues and a map."""

from collections.abc import Iterator

import cv2
import numpy as np

from scanproof import limits
from scanproof.boxes import WHOLE_PAGE, Fractions, area, around, clipped
from scanproof.documents.extras import Gap
from scanproof.documents.pdf_damage import is_damaged
from scanproof.documents.pdf_objects import mapped
from scanproof.documents.stored import StoredPicture
from scanproof.layout.flattening import desk_around
from scanproof.layout.holes import is_a_punch_hole
from scanproof.networks.weights import CALIBRATION
from scanproof.pixels import Array, Rect
from scanproof.tampering import heat, weighing
from scanproof.tampering.outcomes import Clue, Examination
from scanproof.tampering.places import Place, survey
from scanproof.tampering.protocol import Detector
from scanproof.tampering.structure import overlays
from scanproof.tampering.traces import Traces
from scanproof.tampering.view import View
from scanproof.verdicts import Kind

_FEWEST_GREYS = 17  # a fax or a posterised scan keeps no grain
_SMALLEST_SIDE_PX = 128  # the network has seen nothing smaller
_RIM_PX = 16  # where an encoder fills up its last blocks; nothing legible fits there
_DRAWN = "A screenshot or an export has no grain, so an edit leaves no trace. Ask for the PDF."
_LAYERED = "The scanner split this page into layers, which wipes out the traces of editing."
_NAMED_FROM_HISTORY, _NAMED_FROM_CLASSIFIER = 25, 1.0


class Pixels(Detector):
    kinds = Kind.EDITED_PIXELS, Kind.ALTERED_TEXT, Kind.COPY_MOVE, Kind.JPEG_HISTORY

    def on_page(self, view: View, found: Examination) -> None:
        applied = set()
        for stored in _of_pdf(view, found) if view.is_a_pdf else [view.stored()]:
            if stored.software and not view.is_a_pdf:
                found.notes.append(
                    f"Its metadata, which decides nothing: Software {stored.software[:200]}."
                )
            applied |= _examine(stored, view, found)
        for kind in self.kinds:
            if kind in applied:
                found.not_applied.pop(kind, None)
            else:
                found.not_applied.setdefault(kind, "The page holds no scan.")


def _of_pdf(view: View, found: Examination) -> Iterator[StoredPicture]:
    """The pictures that can be examined. The others are accounted for in `found`."""
    sheet = view.sheet
    damaged = [each for each in sheet.examinable_pictures if is_damaged(each.item)]
    found.has_unread_content |= bool(damaged)
    if overlays.is_layered(sheet):
        return _leave_unchecked(found, WHOLE_PAGE, _LAYERED)
    for painted in sheet.examinable_pictures:
        if painted in damaged:
            _leave_unchecked(found, clipped(painted.box), Gap.DAMAGED.value)
        elif view.is_typeset and sheet.recurs(painted):
            found.notes.append("A picture that recurs from page to page was not checked.")
        elif view.is_typeset and not overlays.printed_words(view.stored(painted).grey):
            found.notes.append("Backgrounds and pictures without print were not checked.")
        else:
            yield view.stored(painted)
    small = [clipped(p.box) for p in sheet.pictures if p not in sheet.examinable_pictures]
    if sum(map(area, small)) > 0.3 and not found.unchecked:
        _leave_unchecked(found, around(small), "The scan is stored in thin strips.")
    elif small and not found.unchecked:
        found.notes.append("The pixels of logos and other small pictures were not checked.")


def _examine(stored: StoredPicture, view: View, found: Examination) -> set[Kind]:
    """Gives the kinds that applied. Its map is above 127 just inside the clues."""
    if obstacle := _obstacle(stored):
        _leave_unchecked(found, clipped(mapped(stored.to_page, WHOLE_PAGE)), obstacle)
        return set()
    traces = Traces.of(stored.picture, stored.quantised)
    is_large = traces.luminance.size > limits.PAGE_PIXEL_BUDGET
    desk = desk_around(traces.luminance) if is_large else None
    page, calibration = survey(traces, view.engine, desk), weighing.shipped()
    found.weights.add(CALIBRATION)
    # All print on such a page looks typed in, so only a missing compression counts there.
    places = [p for p in page.places if not page.is_drawn or p.history > _NAMED_FROM_HISTORY]
    shape = traces.luminance.shape
    chances = heat.per_pixel(cv2.convertScaleAbs(np.tanh(page.logits / 2) + 1, alpha=127.5), shape)
    shown = np.minimum(chances, 127)

    def on_page(box: Rect) -> Fractions:
        return clipped(mapped(stored.to_page, Rect.of(shown).fractions(box)))

    inside = Rect.of(shown).grown(-_RIM_PX)
    for place in places:
        score = calibration.score(weighing.measures(place, page))
        if not place.box.overlaps(inside):
            continue
        if score >= calibration.suspect_from and is_a_punch_hole(traces.luminance, place.box):
            found.notes.append("A round spot in the margin was taken for a punch hole.")
            continue
        found.score = max(found.score, score)
        if score >= calibration.suspect_from:
            twin = on_page(place.twin) if place.twin else None
            found.clues.append(Clue(_reasons(place), score, on_page(place.box), twin))
            shown[place.box.window] = _marked(chances[place.box.window])
    skipped = {}
    if page.clones is None:
        skipped[Kind.COPY_MOVE] = "The compression is too coarse to tell a copy from a repeat."
    if page.is_drawn:
        view.has_a_drawn_picture = True
        found.unchecked.append((on_page(Rect.of(shown)), _DRAWN))
        skipped = dict.fromkeys((Kind.EDITED_PIXELS, Kind.ALTERED_TEXT, Kind.COPY_MOVE), _DRAWN)
    if not page.has_history:
        skipped[Kind.JPEG_HISTORY] = "No earlier JPEG compression shows."
    found.not_applied |= skipped
    if desk is not None and desk.any():
        found.notes.append("The network did not look at the desk around the sheet.")
    if stored.is_jpeg and stored.quantised is None:
        found.notes.append(
            "The JPEG's stored coefficients could not be read, which weakens the checks."
        )
    if stored.is_reduced:
        found.notes.append("The picture is very large and was reduced, which weakens every check.")
    view.maps.append((shown, stored.to_page))
    return set(Pixels.kinds) - skipped.keys()


def _leave_unchecked(found: Examination, box: Fractions, reason: str) -> None:
    found.unchecked.append((box, reason))
    found.not_applied |= dict.fromkeys(Pixels.kinds, reason)


def _obstacle(stored: StoredPicture) -> str | None:
    picture = stored.picture
    if min(picture.shape[:2]) < _SMALLEST_SIDE_PX:
        return "The picture is too small for an edit to show."
    if np.count_nonzero(np.bincount(picture[::3, ::3].ravel())) < _FEWEST_GREYS:
        return "A black-and-white scan keeps no traces of editing. Ask for one in grey or colour."
    return None


def _marked(chances: Array) -> Array:
    """The network's own outline where it has one, and otherwise the whole box."""
    return chances if (chances > 127).mean() > 0.4 else np.maximum(chances, 200)


def _reasons(place: Place) -> dict[Kind, str]:
    reasons = {}
    if place.twin:
        reasons[Kind.COPY_MOVE] = (
            "This is a copy of another part of the page, down to its noise."
            if place.is_surely_the_copy
            else "This and another part of the page are alike down to their noise. "
            "Either may be the copy."
        )
    has_no_history = place.history > _NAMED_FROM_HISTORY
    if place.network > 0 or not (reasons or has_no_history):
        reasons[Kind.EDITED_PIXELS] = "Its grain, edges and compression look edited to the network."
    if has_no_history:
        reasons[Kind.JPEG_HISTORY] = "It lacks an earlier JPEG compression that the rest has."
    if place.altered_text > _NAMED_FROM_CLASSIFIER:
        reasons[Kind.ALTERED_TEXT] = "Taken by itself, the text looks pasted or typed in."
    return reasons
