"""A quick reading, good enough to recognise a text by: each word's first letter and its width.

Words are found by their gaps, and their first letters are read by a network. Both hold where thin
type has broken into pieces, which no cipher's symbols survive.
"""

from typing import NamedTuple

import numpy as np

from scanproof.layout.orientation import Upright, upright
from scanproof.layout.pieces import Pieces
from scanproof.layout.spacing import word_spans
from scanproof.pixels import Array, Grey
from scanproof.recognition.initials import initials
from scanproof.retrieval.tokens import tokens_of

_FEWEST_WORDS = 40
_MOST_WORDS = 3000  # a newspaper page has more; noise that passes for words has far more
_READ_WORDS = 1000
_FULL_LINE, _PROSE_WORDS, _PROSE_SHARE = 6, 110, 0.7  # words; and how many are in such lines


class Skimmed(NamedTuple):
    tokens: bytes
    is_prose: bool


def skimmed(picture: Grey, pieces: Pieces) -> Skimmed:
    """`pieces` are the picture's components."""
    page = upright(pieces)
    lines = _words_by_line(page)
    if (count := sum(map(len, lines))) < _FEWEST_WORDS:
        return Skimmed(b"", False)
    picture, words = np.ascontiguousarray(np.rot90(picture, page.turns)), np.vstack(lines)
    # Pieces are turned about the page's first corner, and pictures within their frame.
    words[:, :2] += picture.shape[1] * (page.turns in (2, 3))
    words[:, 2] += picture.shape[0] * (page.turns in (1, 2))
    widths = (words[:, 1] - words[:, 0])[:_MOST_WORDS]
    read = initials(picture, words[:_READ_WORDS])
    read += [""] * (len(widths) - len(read))
    running = sum(len(line) for line in lines if len(line) >= _FULL_LINE)
    return Skimmed(tokens_of(read, widths), running >= max(_PROSE_WORDS, _PROSE_SHARE * count))


def _words_by_line(page: Upright) -> list[Array]:
    """[word, (left, right, baseline, x-height)] for each line."""
    boxes, lines = page.pieces.boxes, []
    for line, spans in zip(page.lines, word_spans(boxes, page.lines), strict=True):
        baselines = np.interp(spans[:, 0], boxes[line.pieces, 0], line.baselines)
        lines.append(np.column_stack([spans, baselines, np.full(len(spans), line.x_height_px)]))
    return lines
