"""Laying a scan over its original to a fraction of a pixel, without bending an edit away."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.layout.analysis import PageAnalysis
from scanproof.layout.blankness import is_blank
from scanproof.layout.flattening import is_evenly_white, sheet_view
from scanproof.layout.ink import halved, is_bilevel
from scanproof.layout.landmarks import quick_landmarks, thorough_landmarks
from scanproof.pixels import Array, Grey, Mask, Points, Rect
from scanproof.registration import patches
from scanproof.registration.bending import fit_bending
from scanproof.registration.folds import find_deformed
from scanproof.registration.patches import STEP_PX
from scanproof.registration.placement import placements
from scanproof.registration.warp import NODE_PX, Scan, Warp

_GOOD_PATCH = 0.6  # correlation; unrelated text seldom reaches it
_WORTH_UNFOLDING = 0.2
_MOST_UNFOLDINGS = 16  # each gains a word or two along a tight curl; it stops when none is gained
_SETTLED = 0.65  # of the patches found; a better placement is then not worth looking for
_FEWEST_PATCHES = 3
# A page number or a corner mark may be far from where the rest of the page predicts it.
_LONE_DISTANCE, _LONE_RADIUS = 200, 18
_FEEDER_SLACK = 3.0  # in pixels of a texture; a gradual stretch is followed in several rounds
_NEARLY_BLANK = 30  # patches; dust and holes give no more


@dataclass(frozen=True)
class Alignment:
    warp: Warp
    agreement: float  # the share of the original's patches that were found in their place
    is_flat: bool  # it came from a scanner


@dataclass(frozen=True)
class Paper:
    """How freely the sheet may have been deformed."""

    patches: int
    radii: tuple[int, int]  # of the search for a patch, in the first round and in later ones
    bend_px: float
    fold_px: float
    rounds: int
    complete: float  # the share of patches at which to stop


@dataclass(frozen=True)
class _Fit:
    warp: Warp
    found: Mask  # for each anchor


FED = Paper(patches=130, radii=(5, 9), bend_px=12, fold_px=0, rounds=5, complete=0.97)
_LAID = Paper(patches=420, radii=(5, 4), bend_px=14, fold_px=0, rounds=9, complete=0.99)
HELD = Paper(patches=420, radii=(14, 14), bend_px=70, fold_px=0, rounds=9, complete=0.99)
CURLED = Paper(patches=200, radii=(14, 12), bend_px=70, fold_px=0, rounds=7, complete=0.97)
_FOLDED = Paper(patches=420, radii=(8, 12), bend_px=100, fold_px=11, rounds=5, complete=0.99)


def align(
    original: PageAnalysis, scan: Scan, *, thorough: bool = True, stiff: bool = False
) -> Alignment | None:
    """None if the original is nowhere to be seen on the scan.

    With `stiff`, a photo is taken to be nearly flat, so that it is not bent to follow moved text.
    """
    is_a_scan = is_bilevel(scan.image) or is_evenly_white(scan.level(3))
    paper = FED if is_a_scan else _LAID if stiff else HELD
    guesses = _candidates(original, scan, thorough, None if is_a_scan else sheet_view(scan.image))
    return align_from(original.image, scan, guesses, paper)


def align_from(
    original: Grey, scan: Scan, homographies: Iterable[Array], paper: Paper
) -> Alignment | None:
    """As `align`, from the caller's own guesses. They are taken until one fits."""
    is_flat = paper is FED
    texture = patches.texture(halved(original))
    anchors = patches.anchors(texture, paper.patches)
    if len(anchors) < _NEARLY_BLANK and is_blank(original):
        return None
    best = None
    for homography in homographies:
        fit = _followed(Warp.flat(homography, original.shape), texture, anchors, scan, paper)
        found = fit.found.sum()
        if found >= min(_FEWEST_PATCHES, len(anchors)) and (not best or found > best.found.sum()):
            best = fit
        if found >= _SETTLED * len(anchors):
            break
    if not best:
        return None
    if paper is HELD and best.found.mean() > _WORTH_UNFOLDING:
        best = _unfolded(best, texture, anchors, scan)
    warp = best.warp
    for _ in range(1 if is_flat else 3):
        warp = warp.shifted(
            _fine_shifts(texture, _texture_through(warp, scan, texture), paper in (FED, _LAID))
        )
    return Alignment(warp, int(best.found.sum()) / max(len(anchors), 1), is_flat)


def agreement_in_place(original: Grey, other: Grey) -> float:
    """The share of the original's patches that a drawing of the same size has where they were."""
    own, seen = (halved(image) for image in (original, other))
    is_printed = cv2.resize(own, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA) < 250
    apart = cv2.resize(
        cv2.absdiff(own, seen), None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA
    )
    return float((apart[is_printed] < 8).mean()) if is_printed.any() else 1


def _candidates(
    original: PageAnalysis, scan: Scan, thorough: bool, sheet: Array | None
) -> Iterator[Array]:
    shape = original.image.shape
    yield from placements(original.quick_landmarks, quick_landmarks(scan.image), shape, sheet)[:1]
    if thorough:
        landmarks = original.thorough_landmarks, thorough_landmarks(scan.image)
        yield from placements(*landmarks, shape, sheet)[:2]
    # A page with next to nothing on it has no landmarks, and is most likely where it was.
    if len(original.quick_landmarks.points) < 300:
        scale = (scan.image.size / original.image.size) ** 0.5
        yield np.diag([scale, scale, 1.0])


def _texture_through(warp: Warp, scan: Scan, like: Array) -> Array:
    return patches.texture(scan.seen_through(warp, Rect.of(like).scaled(STEP_PX), STEP_PX))


def _followed(warp: Warp, texture: Array, anchors: Array, scan: Scan, paper: Paper) -> _Fit:
    """Bend the warp to the patches that are found, which brings their neighbours into reach."""
    best = _Fit(warp, np.zeros(len(anchors), bool))
    for turn in range(paper.rounds):
        seen = _texture_through(warp, scan, texture)
        radius = paper.radii[min(turn, 1)]
        offsets, scores = patches.find_patches(texture, seen, anchors, radius)
        if turn and (lone := _far_from(anchors, best.found)).any():
            wide = patches.find_patches(texture, seen, anchors[lone], _LONE_RADIUS)
            offsets[lone], scores[lone] = wide
        found = scores > _GOOD_PATCH
        if paper is FED:
            found[found] = _moving_together(anchors[found], offsets[found])
        if not found.any():
            break
        warp, believed = _bent(warp, anchors[found], offsets[found], paper)
        found[found] = believed
        is_stuck = found.sum() <= best.found.sum()
        if found.sum() >= 0.97 * best.found.sum():
            best = _Fit(warp, found)
        if is_stuck or (found.mean() > paper.complete and abs(offsets[found]).max() < 4):
            break
    return best


def _moving_together(points: Points, offsets: Points) -> Mask:
    """The most patches that one affine view explains. The rest may be text that flowed."""
    if len(points) < _NEARLY_BLANK:
        return np.ones(len(points), bool)
    source = points.astype(np.float64)
    _, agree = cv2.estimateAffine2D(source, source + offsets, None, cv2.RANSAC, _FEEDER_SLACK, 300)
    # A corner mark or a page number has not flowed, and is all that holds its part of the page.
    is_apart = (np.linalg.norm(source[:, None] - source, axis=2) < _LONE_DISTANCE / 2).sum(
        axis=1
    ) <= 2
    return np.asarray(
        (agree.ravel() > 0) | (is_apart & (abs(offsets).max(axis=1) < 2 * _FEEDER_SLACK))
    )


def _unfolded(fit: _Fit, texture: Array, anchors: Array, scan: Scan) -> _Fit:
    """Look for the patches that were lost in other shapes, and go on from those that are found."""
    for _ in range(_MOST_UNFOLDINGS):
        seen = _texture_through(fit.warp, scan, texture)
        lost, found = _lost_together(anchors, fit.found), anchors[fit.found]
        points, offsets = find_deformed(texture, seen, lost, found)
        if not len(points):
            break
        offsets = np.vstack([offsets, np.zeros(found.shape)])
        warp, _ = _bent(fit.warp, np.vstack([points, found]), offsets, _FOLDED)
        further = _followed(warp, texture, anchors, scan, _FOLDED)
        if further.found.sum() <= fit.found.sum():
            break
        fit = further
    return fit


def _far_from(anchors: Array, found: Mask) -> Mask:
    distances = np.linalg.norm(anchors[:, None] - anchors[found], axis=2)
    return np.asarray(distances.min(axis=1, initial=np.inf) > _LONE_DISTANCE)


def _lost_together(anchors: Array, found: Mask) -> Array:
    """A patch that is lost among found ones is just faint or edited."""
    neighbours = np.linalg.norm(anchors[:, None] - anchors, axis=2).argsort(axis=1)[:, 1:5]
    return np.asarray(anchors[~found & (found[neighbours].sum(axis=1) <= 2)])


def _bent(warp: Warp, points: Points, offsets: Points, paper: Paper) -> tuple[Warp, Mask]:
    points, offsets = points * float(STEP_PX), offsets * STEP_PX
    shifts = offsets + warp.shift_at(points + offsets)
    field, believed = fit_bending(points, shifts, paper.bend_px, paper.fold_px, warp.shifts.shape)
    return Warp(warp.homography, field.astype(np.float32)), believed


def _fine_shifts(original: Array, scan: Array, stiff: bool) -> Array:
    """One Lucas-Kanade step for each node, over a few words' worth of print that agrees."""
    dx, dy = (
        cv2.Sobel(original, cv2.CV_32F, *order, ksize=1, scale=0.5) for order in ((1, 0), (0, 1))
    )

    def cells(a: Array, b: Array) -> Array:
        return halved(halved(halved(a * b)))

    energy, other, shared = cells(original, original), cells(scan, scan), cells(original, scan)
    near = [cv2.blur(moment, (3, 1)) for moment in (energy, other, shared)]
    trust = np.clip(
        (near[2] / np.sqrt(near[0] * near[1] + 1e-4) - (0.5 if stiff else 0.35)) / 0.3, 0, 1
    )
    error = original - scan
    spread = (3.0, 2.0) if stiff else (1.6, 1.0)  # in nodes
    xx, xy, yy, x, y = (
        cv2.GaussianBlur(trust * cells(a, b), (0, 0), sigmaX=spread[0], sigmaY=spread[1])
        for a, b in ((dx, dx), (dx, dy), (dy, dy), (dx, error), (dy, error))
    )
    xx, yy = xx + 0.004, yy + 0.004  # blank paper stays where it is
    shifts = np.dstack([yy * x - xy * y, xx * y - xy * x]) / (xx * yy - xy * xy)[..., None]
    return np.asarray(np.clip(shifts * STEP_PX, -NODE_PX / 8, NODE_PX / 8))
