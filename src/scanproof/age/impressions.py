"""How a page's letters came out, and what its paper looks like, at the scan's own resolution."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.age.letter_crops import letter_crops
from scanproof.pixels import Array, Grey, Rect

_MEASURES, _LOOK_PX = 8, 10
_LOOK_RADII = 1.7  # how far a look reaches from the letter's centre
_AT_A_TIME = 50  # letters; so many stay in the processor's cache
_UNEVEN = np.array([5, 40, 0, 0])  # the errors of the sheet's measures, by the range of its tone


@dataclass(frozen=True)
class Impression:
    looks: Array  # [letter, y, x], each of length 1, whatever its size and darkness
    letters: Array  # [letter, measure], the logs of `print_shifts.PRINT`'s measures and of its size
    lines: Array  # [letter]: the number of its line
    is_outer: Array  # [letter]: at the head or the foot of the page
    grey_step: float  # between the levels that its letters are stored in, as a share of white
    sheet: Array  # as `oddness.SHEET` names them
    sheet_errors: Array

    @property
    def sizes(self) -> Array:
        return self.letters[:, -1]


def impression(picture: Grey) -> Impression | None:
    """None if the page has next to no print."""
    if (found := letter_crops(picture)) is None:
        return None
    looks = [np.zeros((0, _LOOK_PX, _LOOK_PX), np.float16)]
    measures = [np.zeros((0, _MEASURES), np.float32)]
    for start in range(0, len(found.crops), _AT_A_TIME):
        part = np.s_[start : start + _AT_A_TIME]
        ink = 1 - found.crops[part] / found.paper[part, None, None].astype(np.float32)
        own = found.own[part].astype(np.float32)
        look, radii = _looks(ink * own)
        looks.append(look)
        measures.append(np.log(np.column_stack([*_measured(ink, own), radii])))
    sample = found.crops[:_AT_A_TIME]
    step = 1 / max(int(np.count_nonzero(np.bincount(sample.ravel()))), 1)
    return Impression(
        np.vstack(looks),
        np.vstack(measures),
        found.lines,
        found.is_outer,
        step,
        *_sheet(picture, sample),
    )


def _looks(ink: Array) -> tuple[Array, Array]:
    """Each letter blurred on a grid that its ink centres and scales, and its radius of gyration."""
    places = np.arange(ink.shape[1], dtype=np.float32)
    ones = np.ones_like(places)
    profiles = np.maximum([ink @ ones, ones @ ink], 1e-6)  # [axis, letter, place]
    profiles /= profiles.sum(2, keepdims=True)
    centres = profiles @ places
    radii = np.sqrt(np.maximum((profiles @ places**2 - centres**2).sum(0), 1))
    grid = np.linspace(-_LOOK_RADII, _LOOK_RADII, _LOOK_PX, dtype=np.float32)
    offsets = ((places - centres[..., None]) / radii[:, None])[:, :, None] - grid[:, None]
    down, across = np.exp(-np.minimum(np.square(offsets / (grid[1] - grid[0])) * 1.5, 20))
    looks = down @ ink @ across.swapaxes(1, 2)
    looks /= np.linalg.norm(looks, axis=(1, 2), keepdims=True) + 1e-6
    return looks.astype(np.float16), radii


def _measured(crops: Array, own: Array) -> tuple[Array, ...]:
    """Ratios of sums over each letter's own pixels. `crops` is ink, from 0 for paper to 1."""
    count, side, _ = crops.shape
    ink, weights = crops.reshape(-1, side), own.reshape(count, -1)

    def total(image: Array) -> Array:
        return np.asarray(np.maximum(np.vecdot(image.reshape(count, -1), weights), 1e-3))

    soft = cv2.GaussianBlur(ink, (5, 5), 1.1)
    x, fine_x = _slope(soft, is_down=False), _slope(ink, is_down=False)
    y, fine_y = _slope(soft, is_down=True), _slope(ink, is_down=True)
    outline, edge = cv2.magnitude(x, y), cv2.magnitude(fine_x, fine_y)
    xx, xy, yy = _slope(x, is_down=False), _slope(x, is_down=True), _slope(y, is_down=True)
    bends = np.abs(xx * y * y - 2 * xy * x * y + yy * x * x) / (outline + 1e-3)
    all_ink, all_outline, all_edges = total(ink), total(outline), total(edge)
    darkness, core, steepness = total(ink * ink) / all_ink, soft * soft, total(outline * outline)
    return (
        all_ink / all_outline,
        darkness,
        np.sqrt(total(core * core) / total(core)),
        all_edges / all_outline,
        total(edge * edge) / all_edges / darkness,
        total(np.abs(x * fine_y - y * fine_x)) / steepness,  # slopes along the outline
        total(bends) / steepness,
    )


def _slope(image: Array, *, is_down: bool) -> Array:
    """Central differences. They wrap around at a crop's edge, where no letter reaches."""
    flat, step = image.ravel(), image.shape[1] if is_down else 1
    slope = np.zeros_like(flat)
    np.subtract(flat[2 * step :], flat[: -2 * step], out=slope[step:-step])
    slope *= 0.5
    return slope.reshape(image.shape)


def _sheet(picture: Grey, crops: Array) -> tuple[Array, Array]:
    """With the errors. Paper is the lightest part; if that is uneven, it may be a picture's."""
    side = 12
    area = picture[Rect.of(picture).part((0.05, 0.05, 0.95, 0.95)).window]
    rows, columns = len(area) // side, area.shape[1] // side
    grid = area[: rows * side, : columns * side].reshape(rows, side, columns, side)
    patches = grid.swapaxes(1, 2)[::4, ::4].reshape(-1, side * side)
    means = patches.mean(1)
    bare = patches[means >= np.percentile(means, 75)]
    low, tone, high = np.percentile(bare.mean(1) / 255, [10, 50, 90])
    grain = math.log(np.median(bare.std(1)) + 0.5)
    # A grey scan with little text on white paper has next to no greys, except at its letters.
    sample = crops if crops.size else picture[::3, ::3]
    is_bilevel = np.mean(sample[sample < 255] > 0) < 0.1 if sample.min() < 255 else False
    sheet = [tone, grain, math.log(picture.size) / 2, is_bilevel]
    return np.array(sheet), (high - low) * _UNEVEN
