"""How a page's letters came out, and what its paper looks like, at the scan's own resolution."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.layout import pieces
from scanproof.layout.ink import square
from scanproof.layout.orientation import upright
from scanproof.pixels import Array, Grey, Mask, Rect

_MOST_GLYPHS, _FEWEST_GLYPHS = 600, 8
_MOST_IN_MARGIN = 80
_LOOK_PX = 12
_AROUND_PX = 3
_HALO = square(5)  # ink this near to a glyph is its own


@dataclass(frozen=True)
class Impression:
    looks: Array  # [glyph, pixel], each of length 1, whatever its size
    sizes: Array  # [glyph, (width, height)]
    glyphs: Array  # [glyph, measure], as `oddness.PRINT` names them
    sheet: Array  # as `oddness.SHEET` names them
    in_margin: int  # the first so many glyphs are from the top and bottom lines


def impression(page: Page) -> Impression | None:
    """None if the page has next to no print."""
    picture = reading.render_as_scanned(page, pieces.DRAWN_PIXELS)
    laid_out = upright(_letters(picture))
    if laid_out.turns:
        picture = np.ascontiguousarray(np.rot90(picture, laid_out.turns))
    held = _letters(picture) if laid_out.turns else laid_out.pieces
    sizes = held.boxes[:, 2:] - held.boxes[:, :2]
    least = math.sqrt(picture.size) / 330
    chosen = np.flatnonzero(
        (sizes[:, 1] > least) & (sizes.max(1) < 8 * least) & (sizes[:, 0] < 2 * sizes[:, 1])
    )
    if len(chosen) < _FEWEST_GLYPHS or min(picture.shape) < 50:
        return None
    chosen = np.random.default_rng(0).permutation(chosen)
    bottoms = held.boxes[chosen, 3]
    first, last = np.sort(bottoms)[[2, -3]]
    in_margin = np.minimum(bottoms - first, last - bottoms) < 2.5 * least
    in_margin &= in_margin.cumsum() <= _MOST_IN_MARGIN
    chosen = np.concatenate([chosen[in_margin], chosen[~in_margin]])[:_MOST_GLYPHS]
    padded = cv2.copyMakeBorder(picture, *[_AROUND_PX] * 4, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    tone, grain = _paper(picture)
    looks, measures = [], []
    for n in chosen.tolist():
        box = Rect(*held.boxes[n].tolist())
        shape = held.pixels[held.starts[n] : held.starts[n + 1]].reshape(box.height, box.width)
        look = cv2.resize(shape * 255, (_LOOK_PX, _LOOK_PX), interpolation=cv2.INTER_AREA)
        looks.append(cv2.blur(look, (2, 2)).ravel())
        crop = padded[box.shifted(_AROUND_PX, _AROUND_PX).grown(_AROUND_PX).window]
        measures.append(_measured(crop, shape, tone))
    flat = np.array(looks, np.float32)
    flat -= 0.5 * flat.mean(1, keepdims=True)
    flat /= np.linalg.norm(flat, axis=1, keepdims=True)
    is_bilevel = np.isin(picture[::8, ::8], (0, 255)).mean() > 0.995 and grain == 0
    sheet = np.array([tone / 255, math.log(grain + 0.5), math.log(picture.size) / 2, is_bilevel])
    glyphs = np.array(measures, np.float32)
    return Impression(flat.astype(np.float16), sizes[chosen], glyphs, sheet, int(in_margin.sum()))


def _letters(picture: Grey) -> pieces.Pieces:
    """Blurred, so that a letter is found whole on a page where it broke too."""
    return pieces.components_of(
        cv2.GaussianBlur(picture, (0, 0), math.sqrt(picture.size) / 2100), 0.3
    )


def _paper(picture: Grey) -> tuple[float, float]:
    """Its tone and its grain, from the lightest part, since boxes may be shaded."""
    side = 12
    area = picture[Rect.of(picture).part((0.05, 0.05, 0.95, 0.95)).window]
    rows, columns = len(area) // side, area.shape[1] // side
    grid = area[: rows * side, : columns * side].reshape(rows, side, columns, side)
    patches = grid.swapaxes(1, 2)[::3, ::3].reshape(-1, side * side)
    means = patches.mean(1)
    bare = patches[means >= np.percentile(means, 75)]
    return float(np.median(bare.mean(1))), float(np.median(bare.std(1)))


def _measured(crop: Grey, shape: Mask, tone: float) -> tuple[float, ...]:
    """By OpenCV, whose calls cost less than NumPy's on arrays this small."""
    around = cv2.copyMakeBorder(shape, *[_AROUND_PX] * 4, cv2.BORDER_CONSTANT)  # type: ignore[call-overload]
    ink = (1 - crop / np.float32(max(tone, 1))) * cv2.dilate(around, _HALO)
    soft = cv2.GaussianBlur(ink, (0, 0), 1.2, borderType=cv2.BORDER_CONSTANT)
    edge = _slopes(ink)
    all_ink, all_edges = cv2.sumElems(ink)[0], cv2.sumElems(edge)[0]
    darkness = max(cv2.norm(ink, cv2.NORM_L2SQR) / (all_ink + 1e-3), 0.05)
    outline = cv2.sumElems(_slopes(soft))[0] + 1e-3
    is_core = soft > 0.8 * cv2.minMaxLoc(soft)[1]
    return (
        math.log(max(all_ink, 1e-3) / outline),
        math.log(darkness),
        math.log(all_edges / outline + 1e-3),
        math.log(cv2.norm(edge, cv2.NORM_L2SQR) / (all_edges + 1e-3) / darkness + 1e-3),
        cv2.meanStdDev(ink, mask=is_core.view(np.uint8))[1].item() / darkness,
    )


def _slopes(image: Array) -> Array:
    """The magnitude of `np.gradient`: central differences, and one-sided ones at the edges."""
    across, down = np.empty((2, *image.shape), image.dtype)
    for slope, own in ((down, image), (across.T, image.T)):
        np.subtract(own[2:], own[:-2], out=slope[1:-1])
        slope[0], slope[-1] = 2 * (own[1] - own[0]), 2 * (own[-1] - own[-2])
    return np.asarray(cv2.magnitude(across, down) / 2)
