"""Which way up a page lies, from the shapes of its letters."""

from typing import NamedTuple

import numpy as np

from scanproof.layout.baselines import Line, lines_of
from scanproof.layout.letters import Word, words_of
from scanproof.layout.pieces import Pieces

_SAMPLED, _FAR = 100, 10**6
_CLEARLY = 1.3  # times as many letters hanging as rising; broken print has about as many of each


class Upright(NamedTuple):
    turns: int  # quarters anticlockwise, which it took
    pieces: Pieces
    lines: list[Line]
    words: list[list[Word]]  # of each line


def upright(pieces: Pieces) -> Upright:
    page = _laid_out(pieces, int(_is_sideways(pieces)))
    glyphs = [glyph for line in page.words for word in line for glyph in word]
    rising, hanging = sum(g.top > 1.3 for g in glyphs), sum(g.bottom < -0.3 for g in glyphs)
    return _laid_out(pieces, page.turns + 2) if hanging > _CLEARLY * rising else page


def _is_sideways(pieces: Pieces) -> bool:
    """A letter is closer to its neighbours in the line than to the lines above and below."""
    longest = (pieces.boxes[:, 2:] - pieces.boxes[:, :2]).max(1)
    boxes = pieces.boxes[longest >= np.median(np.append(longest, 0))].astype(np.int32)
    sample = boxes[:: len(boxes) // _SAMPLED + 1, None]
    across, down = (
        np.maximum(sample[..., axis] - boxes[:, axis + 2], boxes[:, axis] - sample[..., axis + 2])
        for axis in (0, 1)
    )
    beside = np.where((down < 0) & (across >= 0), across, _FAR).min(1, initial=_FAR)
    above = np.where((across < 0) & (down >= 0), down, _FAR).min(1, initial=_FAR)
    return bool(np.sum(above < beside) > _CLEARLY * np.sum(beside < above))


def _laid_out(pieces: Pieces, turns: int) -> Upright:
    pieces = pieces.turned(turns) if turns else pieces
    lines = lines_of(pieces.boxes)
    return Upright(turns, pieces, lines, [words_of(pieces, line)[0] for line in lines])
