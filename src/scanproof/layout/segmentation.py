"""Glyphs grouped into words, lines and paragraphs, with tables and figures set apart."""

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


@dataclass(frozen=True)
class Paragraph:
    box: Rect
    lines: tuple[Line, ...]
    kind: Literal["text", "table", "figure"]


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
    ink = ink_mask(page)
    letter_px = letter_height(components(ink, 3)) or _USUAL_LETTER_PX
    rules = rules_in(ink, letter_px)
    pieces = components(ink > rules, 3)
    glyphs = [piece for piece in pieces if piece.height <= _TALLEST_GLYPH * letter_px]
    graphics = [piece for piece in pieces if piece.height > _TALLEST_GLYPH * letter_px]
    shading = background(page) < np.percentile(page[::8, ::8], 90) - 12
    graphics += components(rules | shading, round(4 * letter_px))
    lines = _lines(glyphs, letter_px, page.shape)
    return Layout(ink, letter_px, glyphs, graphics, _paragraphs(lines, graphics, letter_px, ink))


def rules_in(ink: Mask, letter_px: float) -> Mask:
    """Level and upright lines that are too long to be part of any letter."""
    length = round(_TALLEST_GLYPH * letter_px) | 1
    level, upright = (
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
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
    return [Line(Rect.around(group), _words(group)) for group in hosts]


def _words(glyphs: list[Rect]) -> tuple[Rect, ...]:
    height = Rect.around(glyphs).height
    stacks = _joined(sorted(glyphs), 0, np.inf)
    characters = _joined(stacks, 0.2 * height, 1.08 * height)
    square = [c for c in characters if 0.8 * height < min(c.width, c.height) < 1.15 * height]
    is_ideographic = len(glyphs) > 1.3 * len(stacks) or len(square) > 0.8 * len(characters)
    if is_ideographic and len(square) > max(0.45 * len(characters), 2):
        return tuple(characters)
    gaps = [right.left - left.right for left, right in pairwise(stacks)]
    letter_gap = float(np.median(gaps)) if len(gaps) > 3 else 0
    return tuple(_joined(stacks, max(0.2 * height, min(letter_gap + 2, 0.4 * height)), np.inf))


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
    reaches = [line.box.grown(0, reach) for line in lines] + blocks
    paragraphs = []
    for cluster in _clusters(reaches, ink.shape):
        own = [lines[i] for i in cluster if i < len(lines)]
        drawn = [reaches[i] for i in cluster if i >= len(lines)]
        box = Rect.around([line.box for line in own] + drawn)
        kind: Literal["text", "table", "figure"] = "text"
        if not own or any(piece.height > 2 * letter_px for piece in drawn):
            text_area = sum(line.box.area for line in own if line.box.width > 2 * line.box.height)
            kind = "table" if text_area > 0.08 * box.area else "figure"
        paragraphs.append(Paragraph(box, tuple(in_rows(own)), kind))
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
