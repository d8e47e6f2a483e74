"""Text regions (T.88, 6.4 and 7.4.3): symbols placed along strips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scanproof.documents.jbig2 import coding, huffman
from scanproof.documents.jbig2.reader import Jbig2Error, Reader, field
from scanproof.pixels import Mask, Rect

# By the operator's number: or, and, xor, xnor, replace.
_OPERATORS = (np.bitwise_or, np.bitwise_and, np.bitwise_xor, np.equal, lambda _, new: new)
# The standard tables that each field of the Huffman flags may name.
_TABLES = {"FS": (6, 7), "DS": (8, 9, 10), "DT": (11, 12, 13)}
_TABLES |= dict.fromkeys(("RDW", "RDH", "RDX", "RDY"), (14, 15)) | {"RSIZE": (1,)}


class Placed(NamedTuple):
    box: Rect
    bitmap: Mask  # 1 is black


@dataclass(frozen=True)
class Layout:
    """The defaults are those for a symbol that is made of others."""

    count: int
    may_refine: bool = True
    strip_bits: int = 0
    corner: int = 1  # bit 0 is set for the top, and bit 1 for the right
    is_transposed: bool = False
    spacing: int = 0


@dataclass(frozen=True)
class TextRegion:
    box: Rect
    symbols: list[Placed]  # in the region's own pixels
    background: int = 0
    operator: int = 0  # of the symbols on the region
    outer_operator: int = 0  # of the region on the page

    def drawn(self) -> Mask:
        canvas = np.full((self.box.height, self.box.width), self.background, np.uint8)
        for symbol in self.symbols:
            paint(canvas, symbol, self.operator)
        return canvas


def paint(canvas: Mask, placed: Placed, operator: int) -> None:
    if (seen := placed.box.within(Rect.of(canvas))).area:
        new = placed.bitmap[seen.shifted(-placed.box.left, -placed.box.top).window]
        canvas[seen.window] = _OPERATORS[operator](canvas[seen.window], new)


def read_region(
    data: bytes, symbols: Sequence[Mask], customs: Iterator[huffman.Table], budget: coding.Budget
) -> TextRegion:
    reader = Reader(data)
    width, height, left, top = (reader.number(4) for _ in range(4))
    outer_operator, flags = field(reader.number(1), 0, 3), reader.number(2)
    if outer_operator >= len(_OPERATORS):
        raise Jbig2Error("a region has an unknown operator")
    tables = None
    if field(flags, 0):
        choices = reader.number(2)
        tables = {
            name: coding.chosen_table(field(choices, 2 * index, 2), standards, customs)
            for index, (name, standards) in enumerate(_TABLES.items())
        }
    refining = coding.refining_template(reader, field(flags, 15)) if field(flags, 1) else None
    layout = Layout(
        count=reader.number(4),
        may_refine=refining is not None,
        strip_bits=field(flags, 2, 2),
        corner=field(flags, 4, 2),
        is_transposed=bool(field(flags, 6)),
        spacing=field(flags, 10, 4) - 16 * field(flags, 14),
    )
    code = huffman.symbol_code(reader, len(symbols)) if tables else None
    values = coding.Values(reader, tables, len(symbols), refining, coding.Contexts(), budget)
    values.symbol_code = code
    box, placed = Rect.sized(left, top, width, height), list(placements(values, layout, symbols))
    return TextRegion(box, placed, field(flags, 9), field(flags, 7, 2), outer_operator)


def placements(values: coding.Values, layout: Layout, symbols: Sequence[Mask]) -> Iterator[Placed]:
    """S runs along a strip and T across it."""
    strip, first, left = -values.value("DT"), 0, layout.count
    while left:
        strip += values.value("DT")
        first += values.value("FS")
        s: int | None = first
        while s is not None and left:
            within = values.short_value("IT", layout.strip_bits) if layout.strip_bits else 0
            t, bitmap = (strip << layout.strip_bits) + within, _instance(values, layout, symbols)
            height, width = bitmap.shape
            values.budget.spend(width, height)
            if layout.is_transposed:
                box = Rect.sized(t - (width - 1) * field(layout.corner, 1), s, width, height)
            else:
                box = Rect.sized(s, t - (height - 1) * (1 - field(layout.corner, 0)), width, height)
            yield Placed(box, bitmap)
            left -= 1
            gap, length = values.value_or_end("DS"), height if layout.is_transposed else width
            s = None if gap is None else s + length - 1 + gap + layout.spacing


def _instance(values: coding.Values, layout: Layout, symbols: Sequence[Mask]) -> Mask:
    bitmap = values.symbol(symbols)
    if not (layout.may_refine and values.short_value("RI", 1)):
        return bitmap
    wider, taller, dx, dy = (values.value(name) for name in ("RDW", "RDH", "RDX", "RDY"))
    height, width = bitmap.shape
    return values.refined(bitmap, width + wider, height + taller, wider // 2 + dx, taller // 2 + dy)
