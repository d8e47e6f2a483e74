"""Glyphs grouped into words, lines and paragraphs, with tables and figures set apart."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import cv2
import numpy as np

from scanproof.layout.glyphs import components, letter_height
from scanproof.layout.ink import background, ink_mask
from scanproof.pixels import Grey, Mask, Rect

_USUAL_LETTER_PX = 16  # of 10-point text at the working resolution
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
    paragraphs: list[Paragraph]

    @property
    def lines(self) -> list[Line]:
        return [line for paragraph in self.paragraphs for line in paragraph.lines]

    @property
    def words(self) -> list[Rect]:
        return [word for line in self.lines for word in line.words]


def segment(page: Grey) -> Layout:
    """The layout of an upright page at the working resolution."""
    behind = background(page)
    ink = ink_mask(page, behind)
    pieces = components(ink, 3)
    letter_px = letter_height(pieces) or _USUAL_LETTER_PX
    rules = np.zeros_like(ink)
    long = [p for p in pieces if max(p.width, p.height) >= _TALLEST_GLYPH * letter_px]
    for area in {Rect.around(o for o in long if o.overlaps(piece)) for piece in long}:
        rules[area.window] |= rules_in(ink[area.window], letter_px)
    if rules.any():  # letters that touch a rule come free
        pieces = components(ink > rules, 3)
    glyphs = [piece for piece in pieces if piece.height <= _TALLEST_GLYPH * letter_px]
    graphics = [piece for piece in pieces if piece.height > _TALLEST_GLYPH * letter_px]
    shading = behind < np.percentile(page[::8, ::8], 90) - 12
    graphics += components(rules | shading, round(4 * letter_px))
    lines = _lines(glyphs, letter_px, page.shape)
    return Layout(ink, letter_px, glyphs, graphics, _paragraphs(lines, graphics, letter_px, ink))


def rules_in(ink: Mask, letter_px: float) -> Mask:
    """Level and upright lines that are too long to be part of any letter."""
    length = round(_TALLEST_GLYPH * letter_px) | 1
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


def _clusters(reaches: list[Rect], shape: tuple[int, ...]) -> list[list[int]]:
    """Indices of boxes that touch, directly or through others."""
    canvas = np.zeros((shape[0] // 2 + 1, shape[1] // 2 + 1), np.uint8)
    for left, top, right, bottom in reaches:
        canvas[max(top, 0) // 2 : bottom // 2 + 1, max(left, 0) // 2 : right // 2 + 1] = 1
    labels = cv2.connectedComponents(canvas, connectivity=4)[1]
    groups: dict[int, list[int]] = {}
    for index, reach in enumerate(reaches):
        groups.setdefault(labels[max(reach.top, 0) // 2, max(reach.left, 0) // 2], []).append(index)
    return list(groups.values())


def _lines(glyphs: list[Rect], letter_px: float, shape: tuple[int, ...]) -> list[Line]:
    # Only the middle of a glyph reaches out, so that descenders do not join the line below.
    reaches = [
        g.grown(round(_WIDEST_SPACE / 2 * max(g.height, letter_px)), -(g.height // 4))
        for g in glyphs
    ]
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
    height = Rect.around(glyphs).height
    stacks = _joined(glyphs, 0, np.inf)
    gaps = sorted(right.left - left.right for left, right in pairwise(stacks))
    letter_gap = gaps[len(gaps) // 2] if len(gaps) > 3 else 0
    words = _joined(stacks, max(0.225 * height, min(letter_gap + 2, 0.4 * height)), np.inf)
    pieces = tuple(piece for word in words for piece in _breakable(word, stacks, glyphs))
    return Line(Rect.around(glyphs), pieces, frozenset(pieces) - frozenset(words))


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
    joined = boxes[:1]
    for box in boxes[1:]:
        last = joined[-1]
        if box.left - last.right < widest_gap and box.right - last.left <= widest:
            joined[-1] = Rect.around([last, box])
        else:
            joined.append(box)
    return joined


def _paragraphs(
    lines: list[Line], graphics: list[Rect], letter_px: float, ink: Mask
) -> list[Paragraph]:
    # A frame around the page or a column does not make one block of all that is inside.
    blocks = [box for box in graphics if box.area < 0.5 * ink.size]
    reach = round(_PARAGRAPH_GAP / 2 * letter_px)
    touching = _clusters([line.box.grown(0, reach) for line in lines], ink.shape)
    passages = [tuple(_in_rows([lines[i] for i in cluster])) for cluster in touching]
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


def _in_rows(lines: list[Line]) -> list[Line]:
    """From top to bottom, and from left to right where lines stand level."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.centre[1]):
        if rows and line.box.centre[1] < rows[-1][0].box.bottom:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.box.left)]
