"""The glyphs of a picture of a page, found once for every detector that needs them."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from scanproof.boxes import Fractions, clipped
from scanproof.layout.flattening import flattened
from scanproof.layout.ink import resized
from scanproof.layout.letters import Glyph, Word
from scanproof.layout.orientation import upright
from scanproof.layout.pieces import STRICT, Pieces, components_of
from scanproof.pixels import Array, Grey, Rect

# A screenshot's letters only come apart when it is enlarged.
_SMALL_PIXELS, _ENLARGED_PIXELS, _MOST_ENLARGED = 3e6, 5e6, 3
_MOST_PIXELS = 12e6
_LEAST_LINES = 12
_DARK_SCREEN = 90  # grey; a picture with light print on a darker ground is inverted
_QUARTER = np.array([[0, -1, 1], [1, 0, 0], [0, 0, 1]])  # undoes a turn, in fractions


@dataclass(frozen=True)
class Lettering:
    picture: Grey  # flat and upright
    to_page: Array  # a homography, from its pixels to fractions of the page
    words: list[Word]
    boxes: Array  # [glyph, (left, top, right, bottom)], in the order of `words`
    baselines: Array  # the y under each glyph
    x_height_px: float

    @property
    def glyphs(self) -> list[Glyph]:
        return [glyph for word in self.words for glyph in word]

    @property
    def spans(self) -> list[slice]:
        """The glyphs of each word."""
        return [slice(*ends) for ends in pairwise(np.cumsum([0, *map(len, self.words)]).tolist())]

    def box_of(self, glyphs: slice) -> Rect:
        own = self.boxes[glyphs]
        return Rect(*np.rint([*own[:, :2].min(0), *own[:, 2:].max(0)]).astype(int).tolist())

    def fractions(self, box: Rect) -> Fractions:
        return on_page(self.to_page, box)


def on_page(homography: Array, box: Fractions) -> Fractions:
    left, top, right, bottom = box
    corners = homography @ [[left, right, right, left], [top, top, bottom, bottom], [1] * 4]
    xs, ys = corners[:2] / corners[2]
    return clipped((xs.min(), ys.min(), xs.max(), ys.max()))


def lettering_of(page: Grey) -> Lettering:
    if page.size < _SMALL_PIXELS:
        page = resized(page, min(math.sqrt(_ENLARGED_PIXELS / page.size), _MOST_ENLARGED))
    page = resized(page, min(math.sqrt(_MOST_PIXELS / page.size), 1))
    flat = flattened(255 - page if np.percentile(page[::16, ::16], 80) < _DARK_SCREEN else page)
    pieces = components_of(flat.picture, STRICT)
    # On a page with little print, a frame or an edge would be taken for the size of its letters.
    is_small = (pieces.boxes[:, 2:] - pieces.boxes[:, :2]).max(1) < max(page.shape) / _LEAST_LINES
    laid = upright(Pieces(pieces.boxes[is_small], pieces.starts[:-1][is_small], pieces.pixels))
    picture = np.ascontiguousarray(np.rot90(flat.picture, laid.turns))
    turned = np.linalg.matrix_power(_QUARTER, laid.turns)
    to_page = _shares(page) @ flat.to_page @ np.linalg.inv(_shares(flat.picture))
    # Turned pieces lie about the old origin, which is now another corner.
    origin = np.array([laid.turns in (2, 3), laid.turns in (1, 2)]) * picture.shape[::-1]
    boxes, baselines = [np.zeros((0, 4))], [np.zeros(0)]
    for line, words in zip(laid.lines, laid.words, strict=True):
        edges = [(g.left, g.top, g.right, g.bottom) for word in words for g in word]
        own = np.reshape(edges, (-1, 4)) * line.x_height_px
        baselines.append(np.interp(own[:, 0], laid.pieces.boxes[line.pieces, 0], line.baselines))
        own[:, 1::2] = baselines[-1][:, None] - own[:, 1::2]
        boxes.append(own)
    return Lettering(
        picture,
        to_page @ turned @ _shares(picture),
        [word for words in laid.words for word in words if word],
        np.concatenate(boxes) + np.tile(origin, 2),
        np.concatenate(baselines) + origin[1],
        float(np.median([line.x_height_px for line in laid.lines] or [1])),
    )


def _shares(image: Array) -> Array:
    return np.diag([1 / image.shape[1], 1 / len(image), 1])
