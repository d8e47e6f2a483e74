"""The checks of one stored picture: from its pixels to clues and a map."""

import cv2
import numpy as np

from scanproof import limits
from scanproof.boxes import WHOLE_PAGE, Fractions, clipped
from scanproof.documents.pdf_objects import mapped
from scanproof.documents.stored import StoredPicture
from scanproof.layout.flattening import desk_around
from scanproof.layout.holes import is_a_punch_hole
from scanproof.pixels import Array, Grey, Rect
from scanproof.tampering import heat, weighing
from scanproof.tampering.outcomes import Clue, Engine, Examination
from scanproof.tampering.places import Place, survey
from scanproof.tampering.traces import Traces
from scanproof.verdicts import Kind

CHECKS = (Kind.EDITED_PIXELS, Kind.ALTERED_TEXT, Kind.COPY_MOVE, Kind.JPEG_HISTORY)
_FEWEST_GREYS = 17  # a fax or a posterised scan keeps no grain
_SMALLEST_SIDE_PX = 128  # the network has seen nothing smaller
_RIM_PX = 16  # where an encoder fills up its last blocks; nothing legible fits there
_DRAWN = "A screenshot or an export has no grain, so an edit leaves no trace. Ask for the PDF."
_NAMED_FROM_HISTORY, _NAMED_FROM_CLASSIFIER = 25, 1.0


def examine(stored: StoredPicture, engine: Engine, found: Examination) -> Grey | None:
    """Adds to `found`. The map is of the stored picture, and above 127 just inside the clues."""
    if obstacle := _obstacle(stored):
        leave_unchecked(found, clipped(mapped(stored.to_page, WHOLE_PAGE)), obstacle)
        return None
    traces = Traces.of(stored.picture, stored.quantised)
    is_large = traces.luminance.size > limits.PAGE_PIXEL_BUDGET
    desk = desk_around(traces.luminance) if is_large else None
    page, calibration = survey(traces, engine, desk), weighing.shipped()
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
        found.unchecked.append((on_page(Rect.of(shown)), _DRAWN))
        skipped = dict.fromkeys((Kind.EDITED_PIXELS, Kind.ALTERED_TEXT, Kind.COPY_MOVE), _DRAWN)
    if not page.has_history:
        skipped[Kind.JPEG_HISTORY] = "No earlier JPEG compression shows."
    found.not_applied |= skipped
    found.applied += [check for check in CHECKS if check not in skipped]
    if desk is not None and desk.any():
        found.notes.append("The network did not look at the desk around the sheet.")
    if stored.is_jpeg and stored.quantised is None:
        found.notes.append(
            "The JPEG's stored coefficients could not be read, which weakens the checks."
        )
    if stored.is_reduced:
        found.notes.append("The picture is very large and was reduced, which weakens every check.")
    return shown


def leave_unchecked(found: Examination, box: Fractions, reason: str) -> None:
    found.unchecked.append((box, reason))
    found.not_applied |= dict.fromkeys(CHECKS, reason)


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
