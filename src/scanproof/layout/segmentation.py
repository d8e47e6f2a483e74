"""Glyphs grouped into words, lines and paragraphs, with tables and figures set apart."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import cv2
import numpy as np

from scanproof.layout.glyphs import components, letter_height
from scanproof.layout.ink import background, ink_mask
from scanproof.pixels import USUAL_LETTER_PX, Array, Grey, Mask, Rect

_FEWEST_PIXELS = 3
# All in letter heights.
_TALLEST_GLYPH = 5
_WIDEST_SPACE = 1.7  # wider gaps part columns and table cells
_PARAGRAPH_GAP = 1.3


@dataclass(frozen=True)
class Line:
    box: Rect
    words: tuple[Rect, ...]  # from left to right; characters, in scripts without spaces
    characters: frozenset[Rect]  # those of `words` that are such characters


@dataclass(frozen=True)
class Paragraph:
    box: Rect
    passages: tuple[tuple[Line, ...], ...]  # lines that follow each other; a table has many
    kind: Literal["text", "table", "figure"]

    @property
    def lines(self) -> list[Line]:
        return [line for passage in self.passages for line in passage]


@dataclass(frozen=True)
class Layout:
    ink: Mask
    letter_px: float
    glyphs: list[Rect]
    graphics: list[Rect]  # rules, frames, bands and pictures

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        lines = _lines(self.glyphs, self.letter_px, self.ink.shape)
        return _paragraphs(lines, self.graphics, self.letter_px, self.ink)

    @property
    def lines(self) -> list[Line]:
        return [line for paragraph in self.paragraphs for line in paragraph.lines]

    @cached_property
    def words(self) -> list[Rect]:
        return [word for line in self.lines for word in line.words]

    def glyphs_at(self, box: Rect) -> list[Rect]:
        left, top, right, bottom = self._edges
        is_there = (left < box.right) & (top < box.bottom) & (right > box.left) & (bottom > box.top)
        return [self.glyphs[index] for index in np.flatnonzero(is_there)]

    def glyphs_sized_like(self, glyph: Rect) -> list[Rect]:
        sizes = (self._edges[2:] - self._edges[:2]).T
        is_like = (abs(sizes - (glyph.width, glyph.height)) <= 1).all(axis=1)
        return [self.glyphs[index] for index in np.flatnonzero(is_like)]

    @cached_property
    def _edges(self) -> Array:
        return np.array(self.glyphs).reshape(-1, 4).T


def segment(page: Grey) -> Layout:
    """The layout of an upright page at the working resolution."""
    behind = background(page)
    ink = ink_mask(page, behind)
    pieces = components(ink, _FEWEST_PIXELS)
    letter_px = letter_height(pieces) or USUAL_LETTER_PX
    rules, tallest = np.zeros_like(ink), _TALLEST_GLYPH * letter_px
    long = [p for p in pieces if p[2] - p[0] >= tallest or p[3] - p[1] >= tallest]
    for area in {Rect.around(o for o in long if o.overlaps(piece)) for piece in long}:
        rules[area.window] |= rules_in(ink[area.window], letter_px)
    if rules.any():  # letters that touch a rule come free
        pieces = components(ink > rules, _FEWEST_PIXELS)
    glyphs = [piece for piece in pieces if piece[3] - piece[1] <= tallest]
    graphics = [piece for piece in pieces if piece[3] - piece[1] > tallest]
    shading = behind < np.percentile(page[::8, ::8], 90) - 12
    graphics += [b for b in components(rules | shading) if b.area >= 4 * letter_px]
    return Layout(ink, letter_px, glyphs, graphics)


def rules_in(ink: Mask, letter_px: float) -> Mask:
    """Level and upright lines that are too long to be part of any letter."""
    return straight_runs(ink, round(_TALLEST_GLYPH * letter_px) | 1)


def straight_runs(ink: Mask, length: int) -> Mask:
    level, upright = (
        cv2.morphologyEx(
            ink,
            cv2.MORPH_OPEN,
            np.ones(shape, np.uint8),
            None,
            (-1, -1),
            1,
            cv2.BORDER_CONSTANT,
            (0,),
        )
        for shape in ((1, length), (length, 1))
    )
    return cv2.max(level, upright)


def _clusters(reaches: list[Rect] | Array, shape: tuple[int, ...]) -> list[list[int]]:
    """Indices of boxes that touch, directly or through others."""
    canvas = np.zeros((shape[0] // 2 + 1, shape[1] // 2 + 1), np.uint8)
    cells = np.array(reaches, int).reshape(-1, 4).clip(0) // 2
    for left, top, right, bottom in cells.tolist():
        canvas[top : bottom + 1, left : right + 1] = 1
    labels = np.asarray(cv2.connectedComponents(canvas, connectivity=4)[1])
    groups: dict[int, list[int]] = {}
    for index, label in enumerate(labels[cells[:, 1], cells[:, 0]].tolist()):
        groups.setdefault(label, []).append(index)
    return list(groups.values())


def _lines(glyphs: list[Rect], letter_px: float, shape: tuple[int, ...]) -> list[Line]:
    # Only the middle of a glyph reaches out, so that descenders do not join the line below.
    edges = np.array(glyphs, int).reshape(-1, 4)
    tall = edges[:, 3] - edges[:, 1]
    reach = np.column_stack(
        [np.round(_WIDEST_SPACE / 2 * np.maximum(tall, letter_px)), -(tall // 4)]
    )
    reaches = edges + np.hstack([-reach, reach]).astype(int)
    groups = [[glyphs[i] for i in cluster] for cluster in _clusters(reaches, shape)]
    groups.sort(key=lambda group: -Rect.around(group).height)
    hosts: list[list[Rect]] = []
    spans = np.zeros((len(groups), 4))
    for group in groups:  # dots, accents and punctuation join the line that they lie closest to
        box, known = Rect.around(group), spans[: len(hosts)]
        heights = known[:, 3] - known[:, 1]
        off_centre = abs(box.centre[1] - (known[:, 1] + known[:, 3]) / 2) / heights
        beside = (box.left < known[:, 2] + heights) & (box.right > known[:, 0] - heights)
        fits = beside & (off_centre < np.where(box.height < 0.5 * heights, 0.85, 0.35))
        if fits.any():
            host = int(np.argmin(np.where(fits, off_centre, np.inf)))
            hosts[host] += group
            spans[host, [0, 2]] = min(spans[host, 0], box.left), max(spans[host, 2], box.right)
        else:
            spans[len(hosts)] = box
            hosts.append(group)
    return [_line(group) for group in hosts]


def _line(glyphs: list[Rect]) -> Line:
    glyphs = sorted(glyphs)
    box = Rect.around(glyphs)
    height = box.height
    stacks = _joined(glyphs, 0, np.inf)
    gaps = sorted(right.left - left.right for left, right in pairwise(stacks))
    letter_gap = gaps[len(gaps) // 2] if len(gaps) > 3 else 0
    words = _joined(stacks, max(0.225 * height, min(letter_gap + 2, 0.4 * height)), np.inf)
    if not any(r - left > 0.6 * height and b - t > 0.85 * height for left, t, r, b in stacks):
        return Line(box, tuple(words), frozenset())  # none is square, as an ideograph is
    pieces = tuple(piece for word in words for piece in _breakable(word, stacks, glyphs))
    return Line(box, pieces, frozenset(pieces) - frozenset(words))


def _breakable(word: Rect, stacks: list[Rect], glyphs: list[Rect]) -> list[Rect]:
    """A run of ideographs as its characters, since a line may break after any of them."""

    def inside(boxes: list[Rect]) -> list[Rect]:
        return boxes[bisect_left(boxes, (word.left,)) : bisect_left(boxes, (word.right,))]

    side = word.height
    characters = _joined(inside(stacks), 0.3 * side, 1.1 * side)
    square = sum(c.width > 0.7 * side and c.height > 0.8 * side for c in characters)
    in_many_pieces = len(inside(glyphs)) > 1.3 * len(inside(stacks))
    is_ideographic = square > 0.6 * len(characters) and (in_many_pieces or square > 7)
    return characters if is_ideographic else [word]


def _joined(boxes: list[Rect], widest_gap: float, widest: float) -> list[Rect]:
    joined = [list(box) for box in boxes[:1]]
    for left, top, right, bottom in boxes[1:]:
        last = joined[-1]
        if left - last[2] < widest_gap and right - last[0] <= widest:
            last[1:] = min(last[1], top), max(last[2], right), max(last[3], bottom)
        else:
            joined.append([left, top, right, bottom])
    return list(map(Rect._make, joined))


def _paragraphs(
    lines: list[Line], graphics: list[Rect], letter_px: float, ink: Mask
) -> list[Paragraph]:
    # A frame around the page or a column does not make one block of all that is inside.
    blocks = [box for box in graphics if box.area < 0.5 * ink.size]
    reach = round(_PARAGRAPH_GAP / 2 * letter_px)
    touching = _clusters([line.box.grown(0, reach) for line in lines], ink.shape)
    passages = [tuple(in_rows([lines[i] for i in cluster])) for cluster in touching]
    passages.sort(key=lambda passage: (passage[0].box.top // max(reach, 1), passage[0].box.left))
    reaches = [Rect.around(line.box for line in passage) for passage in passages] + blocks
    paragraphs = []
    for cluster in _clusters(reaches, ink.shape):
        texts = tuple(passages[i] for i in cluster if i < len(passages))
        own = [line for passage in texts for line in passage]
        drawn = [reaches[i] for i in cluster if i >= len(passages)]
        box = Rect.around([line.box for line in own] + drawn)
        kind: Literal["text", "table", "figure"] = "text"
        if not own or any(piece.height > 2 * letter_px for piece in drawn):
            text_area = sum(line.box.area for line in own if line.box.width > 2 * line.box.height)
            kind = "table" if text_area > 0.08 * box.area else "figure"
        paragraphs.append(Paragraph(box, texts, kind))
    return sorted(paragraphs, key=lambda paragraph: (paragraph.box.top, paragraph.box.left))


def in_rows(lines: list[Line]) -> list[Line]:
    """From top to bottom, and from left to right where lines stand level."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.centre[1]):
        if rows and line.box.centre[1] < rows[-1][0].box.bottom:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.box.left)]
