"""A page at the one resolution that dating uses, with its blocks of text and its letterforms."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.age import letterforms, patterns
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.layout import pieces
from scanproof.layout.baselines import x_height_of
from scanproof.layout.ink import square
from scanproof.layout.orientation import upright
from scanproof.pixels import Array, Grey, Mask, Rect

# Pages are reduced to this, which book type has at 170 dpi, so that a finer scan tells no more.
X_HEIGHT_PX = 12
BLOCK_PX = 280  # as much text as the paper's 512 pixels hold at 300 dpi
_SMALLEST_X_HEIGHT_PX = 9
_LARGEST_PX = 2200  # more than a letter has; of a newspaper, the middle is enough
_MOST_BLOCKS = 8
_FULL = 0.6  # of a block, being text
_DITHER = 2.0  # grey levels; it drowns the traces that compression leaves in flat paper


@dataclass(frozen=True)
class Specimen:
    traits: Array  # as `letterforms.measured` lists them; NaN where the page has no such letters
    blocks: Array  # [block, pattern]: the roots of the histograms
    capture: tuple[float, float]  # the log of the x-height in pixels, and 1 if bilevel


def specimen(page: Page, model_format: int) -> Specimen | None:
    """None if it has too little text, or too small. It is measured as that format's pages were."""
    picture = reading.render_as_scanned(page, pieces.DRAWN_PIXELS)
    turns, held, *_ = upright(pieces.components_of(picture))
    x_height = x_height_of(held.boxes)
    if x_height is None or x_height < _SMALLEST_X_HEIGHT_PX:
        return None
    factor = X_HEIGHT_PX / x_height
    turned, reach = np.rot90(picture, turns), round(_LARGEST_PX / factor / 2)
    x, y = np.divide(turned.shape[::-1], 2).astype(int).tolist()
    turned = np.ascontiguousarray(turned[Rect(x, y, x, y).grown(reach).window])
    small = cv2.resize(turned, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    measured = letterforms.measured(small, X_HEIGHT_PX)
    if measured is None:
        return None
    traits, letters = measured
    is_bilevel = bool(np.isin(picture[::8, ::8], (0, 255)).mean() > 0.995)
    return Specimen(traits, _blocks(small, letters, model_format), (math.log(x_height), is_bilevel))


def _blocks(small: Grey, letters: Mask, model_format: int) -> Array:
    """Those that are full of text, or failing any, the fullest."""
    text = cv2.dilate(letters, square(5 * X_HEIGHT_PX // 2))
    left, top, width, height = cv2.boundingRect(text)
    windows = [
        np.s_[y : y + BLOCK_PX, x : x + BLOCK_PX]
        for y in range(top, top + max(height - BLOCK_PX, 0) + 1, BLOCK_PX)
        for x in range(left, left + max(width - BLOCK_PX, 0) + 1, BLOCK_PX)
    ]
    windows.sort(key=lambda window: -text[window].mean())
    full = [w for w in windows[:_MOST_BLOCKS] if text[w].mean() > _FULL] or windows[:1]
    noise = np.random.default_rng(0).normal(0, _DITHER, (BLOCK_PX, BLOCK_PX))
    blocks = (small[w] + noise[: small[w].shape[0], : small[w].shape[1]] for w in full)
    if model_format == 1:  # it cut the noise off at white, so paper at 254 was unlike paper at 255
        blocks = (block.clip(0, 255) for block in blocks)
    coded = (patterns.local_binary_patterns(np.floor(block).astype(np.int16)) for block in blocks)
    return np.sqrt([patterns.histogram(block) for block in coded])
