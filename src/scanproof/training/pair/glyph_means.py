"""An original for a real scan that has none: each glyph is replaced by the mean of its like."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from scanproof.layout.glyphs import body_letter_height
from scanproof.layout.ink import dark_ink, resized, square
from scanproof.pixels import WORKING_DPI, Array, Grey, Mask, Rect
from scanproof.simulation import SHEET_DPI
from scanproof.simulation.fields import to_bytes
from scanproof.training.pair import material
from scanproof.training.pair.material import Source, Zone

_LETTER_PX = 23  # of 10-point text at SHEET_DPI
_SIDE_PX = 56
_NEIGHBOURS = 4
_FARTHEST, _LOOSEST = 0.16, 1.5  # 1 - correlation; and that over the neighbours' own
_FEWEST_AVERAGED = 80  # glyphs on a page


def prepare(scan: Grey, signatures: Sequence[Rect], folder: Path, name: str) -> None:
    """Save what a scan can teach: its letters, its signatures and its dirt."""
    factor = _LETTER_PX / (body_letter_height(scan) or _LETTER_PX)
    scan = resized(scan, factor := float(np.clip(factor, 0.4, 2)))
    ink = dark_ink(scan, 61)
    ink = cv2.convertScaleAbs(ink, alpha=255 / max(np.percentile(ink[ink > 60], 80), 90))
    _, pieces, stats, centres = cv2.connectedComponentsWithStats((ink > 110).view(np.uint8))
    pieces = np.asarray(pieces, np.int32)
    longest = stats[:, 2:4].max(axis=1)
    is_speck = (longest < 0.35 * _LETTER_PX) & ~_is_beside_letters(stats, centres, scan.shape)
    is_border = _touches_the_edge(stats, scan.shape)
    is_speck[0] = is_border[0] = False
    glyphs = np.flatnonzero((longest < _SIDE_PX - 8) & ~is_speck & ~is_border)
    means = _means(ink, pieces, glyphs, centres)
    is_pen = np.zeros(len(stats), bool)
    for number, signature in enumerate(signatures):
        box = signature.scaled(factor).within(Rect.of(scan))
        own = np.setdiff1d(pieces[box.window], [0, *means])
        is_pen[own] = True
        if box.area:
            strokes = _near(np.isin(pieces[box.window], own))
            material.save(folder, Source.SIGNATURE, f"{name}-{number}", ink[box.window] * strokes)
    is_dirt = is_speck | is_border
    material.save(folder, Source.DIRT, name, ink * _near(is_dirt[pieces]))
    if len(means) < _FEWEST_AVERAGED:
        return
    is_kept = ~is_dirt & ~is_pen
    is_kept[[0, *means]] = False
    clean = ink * _near(is_kept[pieces])
    for piece, mean in means.items():
        _paste(clean, mean, centres[piece])
    zones = is_pen[pieces] * np.uint8(Zone.PEN) | _near(is_border[pieces]) * np.uint8(Zone.DOUBTFUL)
    paper = max(float(np.percentile(scan[::4, ::4], 70)), 1)
    original, capture = (
        resized(image, WORKING_DPI / SHEET_DPI)
        for image in (255 - clean, cv2.convertScaleAbs(scan, alpha=255 / paper))
    )
    reduced = cv2.resize(zones, original.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    material.save(folder, Source.AVERAGED, name, original, capture, reduced)


def _near(mask: Mask) -> Mask:
    return cv2.dilate(mask.view(np.uint8), square(3))


def _is_beside_letters(stats: Array, centres: Array, shape: tuple[int, ...]) -> Mask:
    """There a speck may be punctuation."""
    text = np.zeros(shape, bool)
    for x, y, width, height, _ in stats[1:][stats[1:, 3] > 0.5 * _LETTER_PX].tolist():
        text[Rect.sized(x, y, width, height).grown(_LETTER_PX, _LETTER_PX // 2).window] = True
    xs, ys = np.nan_to_num(centres).astype(int).T
    return np.asarray(text[ys, xs] & (stats[:, 4] > 5))


def _touches_the_edge(stats: Array, shape: tuple[int, ...]) -> Mask:
    room = np.hstack([stats[:, :2], shape[::-1] - stats[:, :2] - stats[:, 2:4]])
    return np.asarray(room.min(axis=1) < 6)


def _means(ink: Grey, pieces: Array, glyphs: Array, centres: Array) -> dict[int, Array]:
    """For each glyph that has enough like it, the sharpened mean of those others."""
    pictures = np.zeros((len(glyphs), _SIDE_PX, _SIDE_PX), np.float32)
    for picture, glyph in zip(pictures, glyphs, strict=True):
        x, y = centres[glyph].astype(int).tolist()
        box = Rect(x, y, x, y).grown(_SIDE_PX // 2 + 2).within(Rect.of(ink))
        own = ink[box.window] * _near(pieces[box.window] == glyph)
        picture[:] = cv2.getRectSubPix(own, picture.shape, (centres[glyph] - box[:2]).tolist())
    if len(glyphs) < _FEWEST_AVERAGED:
        return {}
    shapes = np.array(
        [(cv2.pyrDown(p) - cv2.pyrDown(cv2.blur(p, (7, 7)))).ravel() for p in pictures]
    )
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6
    distances = 1 - shapes @ shapes.T
    np.fill_diagonal(distances, np.inf)
    nearest = np.argpartition(distances, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]
    reach = np.take_along_axis(distances, nearest, 1).max(axis=1)
    # A rare letter's neighbours are other letters, and those lie closer to their own kind.
    is_among_its_kind = (reach < _FARTHEST) & (reach < _LOOSEST * np.median(reach[nearest], axis=1))
    return {
        int(glyphs[own]): to_bytes((pictures[nearest[own]].mean(axis=0) - 130) / 150 + 0.5)
        for own in np.flatnonzero(is_among_its_kind)
    }


def _paste(ink: Grey, glyph: Grey, centre: Array) -> None:
    x, y = centre.astype(int).tolist()
    box = Rect(x, y, x, y).grown(_SIDE_PX // 2).within(Rect.of(ink))
    pose = np.column_stack([np.eye(2), centre - box[:2] - (_SIDE_PX - 1) / 2])
    np.maximum(
        ink[box.window], cv2.warpAffine(glyph, pose, (box.width, box.height)), out=ink[box.window]
    )
