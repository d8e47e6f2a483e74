"""What the networks should answer for a pair of images whose edits are known."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from scanproof.networks.pair_format import CELL_PX, Evidence
from scanproof.pixels import Array, Grey, Mask, Rect
from scanproof.simulation.specimens import Edit

NO, YES, EITHER = 0, 1, 2
TILE_PX = 384

# Shapes that differ by less, such as I and l in some fonts, look the same once printed.
_LEAST_VISIBLE_PX = 3
# Correlation with the clean print. Words between the two were hard to read when looked at.
_ILLEGIBLE_BELOW, _LEGIBLE_ABOVE = 0.58, 0.68
# Blur as a share of the type size: between the two, the gaps that tell 3 from 8 close.
_SHARP_BELOW_EM, _BLURRED_ABOVE_EM = 0.078, 0.1
_LEAST_SIGNAL = 2.2  # an edit's trace in the capture, over all that the print does not explain
_IN_PLACE_PX = 3.2
_LEAST_DEVIATION = 1.6  # grey levels; fainter print is lost in any compression


@dataclass(frozen=True)
class Tile:
    """One training example, at the working resolution."""

    original: Grey
    scan: Grey
    stand_in: Mask  # where the original's font is not embedded
    labels: Array  # [Evidence, cell row, cell column] of NO, YES or EITHER


def blank_labels(shape: tuple[int, ...]) -> Array:
    labels = np.full((len(Evidence), *shape), NO, np.uint8)
    labels[[Evidence.LOST, Evidence.GAINED]] = EITHER
    return labels


def label_edits(labels: Array, before: Grey, after: Grey, edits: list[Edit]) -> None:
    """An edit must be found where its strokes differ, and may be found anywhere on its letter."""
    for edit in edits:
        labels[Evidence.DIFFERS][edit.box.grown(4).window] = EITHER
    apart = cv2.max(_beyond(before, after), _beyond(after, before))
    for edit in edits:
        window = edit.box.grown(2).window
        both = np.stack([before[window], after[window]])
        differing = apart[window] > max(0.27 * np.ptp(both), 14)
        if differing.sum() < _LEAST_VISIBLE_PX:
            continue
        core = _grown(differing, 3)
        labels[Evidence.DIFFERS][window][core] = YES
        labels[Evidence.LOST][window][core] = edit.before is not None
        labels[Evidence.GAINED][window][core] = edit.after is not None


def forgive_unseen_edits(
    labels: Array, before: Grey, after: Grey, captured: Grey, edits: list[Edit]
) -> None:
    """A network that is blamed for edits that the capture lost would learn to guess."""
    old, new, seen = (
        cv2.GaussianBlur(image.astype(np.float32), (0, 0), sigma)
        for image, sigma in ((before, 1.0), (after, 1.0), (captured, 0.7))
    )
    for edit in (edit for edit in edits if edit.after):  # a removal leaves no ink to lose
        window = edit.box.grown(5).window
        change = (new[window] - old[window]).ravel()
        causes = np.column_stack([change, old[window].ravel(), np.ones_like(change)])
        effects = np.linalg.lstsq(causes, seen[window].ravel())[0]
        noise = (seen[window].ravel() - causes @ effects).std()
        if effects[0] * abs(change).max() < max(_LEAST_SIGNAL * noise, 12):
            differs = labels[Evidence.DIFFERS][edit.box.grown(2).window]
            differs[differs == YES] = EITHER


def label_pen(labels: Array, coverage: Array) -> None:
    labels[Evidence.PEN][_grown(coverage > 0.05, 5)] = EITHER
    labels[Evidence.PEN][_grown(coverage > 0.3, 1)] = YES
    # Nobody can tell whether print under solid pen was changed.
    hidden = cv2.blur(coverage, (7, 7)) > 0.4
    differs = labels[Evidence.DIFFERS]
    differs[hidden & (differs == YES)] = EITHER


def label_strikes(labels: Array, coverage: Array, printed: Grey, seen: Mask) -> None:
    """A line must be found where it shows among the letters, and may be found all along."""
    near = _grown(coverage > 0.05, 6)
    labels[Evidence.STRUCK][near] = EITHER
    letters = _grown(cv2.morphologyEx(printed, cv2.MORPH_GRADIENT, np.ones((3, 3))) > 40, 1)
    labels[Evidence.STRUCK][_grown(coverage > 0.2, 2) & letters & _grown(seen, 4)] = YES
    for other in (labels[Evidence.DIFFERS], labels[Evidence.PEN]):
        other[near & (other == NO)] = EITHER


def label_misplacement(labels: Array, printed: Grey, distance_px: Array) -> None:
    """Print that registration lost track of cannot be vouched for, and is no edit either."""
    is_print = _grown(cv2.morphologyEx(printed, cv2.MORPH_GRADIENT, np.ones((3, 3))) > 40, 2)
    unsure = _grown((distance_px > _IN_PLACE_PX) & is_print, 6)
    for channel in (Evidence.ILLEGIBLE, Evidence.DIFFERS):
        labels[channel][unsure] = EITHER
    labels[Evidence.ILLEGIBLE][(distance_px > 1.5 * _IN_PLACE_PX) & is_print] = YES


def label_legibility(
    labels: Array, printed: Grey, captured: Grey, words: list[tuple[Rect, float]], blur_px: float
) -> None:
    """Compare each word's capture with its clean print, at the scale of its strokes."""
    for word, em_px in words:
        pieces = max(1, round(word.width / em_px / 2.5))
        edges = np.linspace(word.left, word.right, pieces + 1).astype(int)
        for left, right in pairwise(edges):
            box = Rect(left, word.top, right, word.bottom).within(Rect.of(printed))
            if min(box.width, box.height) < 5:
                continue
            window = box.grown(2).window
            clean, seen = (_strokes(image[window], em_px) for image in (printed, captured))
            if clean.std() < 1:
                continue
            likeness = float((clean * seen).mean() / (clean.std() * seen.std() + 1e-6))
            sharp = blur_px < _SHARP_BELOW_EM * em_px
            if sharp and likeness > _LEGIBLE_ABOVE and seen.std() > 1.5 * _LEAST_DEVIATION:
                continue
            lost = bool(likeness < _ILLEGIBLE_BELOW or seen.std() < _LEAST_DEVIATION)
            lost |= blur_px > _BLURRED_ABOVE_EM * em_px
            around = labels[Evidence.ILLEGIBLE][box.grown(8).window]
            around[around == NO] = EITHER
            if lost:
                labels[Evidence.ILLEGIBLE][box.window] = YES
                differs = labels[Evidence.DIFFERS][window]
                differs[differs == YES] = EITHER


def to_cells(labels: Array) -> Array:
    return labels[:, CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX].copy()


def _beyond(image: Grey, other: Grey) -> Grey:
    """How much darker or lighter than anything within about two thirds of a pixel on `other`."""
    near = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    darkest, lightest = (
        cv2.addWeighted(other, 0.35, extreme(other, near), 0.65, 0)
        for extreme in (cv2.erode, cv2.dilate)
    )
    return cv2.max(cv2.subtract(darkest, image), cv2.subtract(image, lightest))


def _strokes(patch: Grey, em_px: float) -> Array:
    image = patch.astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(image, (0, 0), em_px / part) for part in (28, 9))
    return np.asarray(fine - coarse)


def _grown(mask: Mask, radius: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
    return cv2.dilate(mask.astype(np.uint8), disc) > 0
