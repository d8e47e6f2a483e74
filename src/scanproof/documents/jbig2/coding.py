"""One way to read a segment's values and bitmaps, whether it is arithmetic or Huffman coded."""

import io
import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from scanproof.documents.jbig2 import arithmetic, huffman
from scanproof.documents.jbig2.reader import Jbig2Error, Reader
from scanproof.pixels import Array, Mask

Offsets = Sequence[tuple[int, int]]
_LONGEST_SIDE_PX = 65_535
# Figures 3 to 6: the first and last x of each row of a generic template, from two rows above.
_GENERIC_ROWS = (
    ((-1, 1), (-2, 2), (-4, -1)),
    ((-1, 2), (-2, 2), (-3, -1)),
    ((-1, 1), (-2, 1), (-2, -1)),
    ((0, -1), (-3, 1), (-4, -1)),
)
# Figures 12 and 13: the fixed pixels in the new bitmap, and in its reference.
_REFINING = (
    (
        [(0, -1), (1, -1), (-1, 0)],
        [(0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)],
    ),
    ([(-1, -1), (0, -1), (1, -1), (-1, 0)], [(0, -1), (-1, 0), (0, 0), (1, 0), (0, 1), (1, 1)]),
)
_NO_OFFSETS = np.zeros((0, 2), np.int64)


@dataclass
class Budget:
    """A few bytes can ask for any number of symbols of any size."""

    pixels: int = 100_000_000
    values: int = 2_000_000

    def spend(self, width: int, height: int) -> None:
        self.pixels -= width * height
        if not (0 <= width <= _LONGEST_SIDE_PX and 0 <= height <= _LONGEST_SIDE_PX):
            raise Jbig2Error(f"a bitmap has {width}×{height} pixels")
        if self.pixels < 0:
            raise Jbig2Error("its symbols are larger than any page's")

    def count(self, values: int = 1) -> None:
        self.values -= values
        if self.values < 0:
            raise Jbig2Error("it has more symbols than any page")


@dataclass
class Contexts:
    """What the bitmap decoders have learnt. A later dictionary may go on from it."""

    generic: Array = field(default_factory=lambda: np.zeros(2**16, np.uint8))
    refining: Array = field(default_factory=lambda: np.zeros(2**13, np.uint8))


def generic_template(number: int, adaptive: Offsets) -> Array:
    rows = enumerate(_GENERIC_ROWS[number], -2)
    return np.array([*((x, y) for y, (a, b) in rows for x in range(a, b + 1)), *adaptive], np.int64)


def refining_template(reader: Reader, number: int) -> tuple[Array, Array]:
    adaptive, (own, theirs) = reader.offsets(0 if number else 2), _REFINING[number]
    return np.array(own + adaptive[:1], np.int64), np.array(theirs + adaptive[1:], np.int64)


def chosen_table(
    choice: int, standards: Sequence[int], customs: Iterator[huffman.Table]
) -> huffman.Table:
    """A choice past the standard tables takes the next one that the segment refers to."""
    table = huffman.standard(standards[choice]) if choice < len(standards) else next(customs, None)
    if table is None:
        raise Jbig2Error("a Huffman table is missing")
    return table


class Values:
    """Values go by the ends of their names in the standard: "DT" for IADT and SBHUFFDT."""

    def __init__(
        self,
        reader: Reader,
        tables: Mapping[str, huffman.Table] | None,  # None if it is arithmetic coded
        symbols: int,
        refining: tuple[Array, Array] | None,
        contexts: Contexts,
        budget: Budget,
    ) -> None:
        self.reader, self.budget, self._tables = reader, budget, tables
        self._refining, self._contexts = refining, contexts
        self.symbol_code: huffman.Code | None = None  # without one, IDs have a fixed length
        self._id_bits = max((symbols - 1).bit_length() * bool(symbols), tables is not None)
        if tables is None:
            self._data = np.frombuffer(reader.rest, np.uint8)
            self._state = arithmetic.started(self._data)
            self._of_values: dict[str, Array] = defaultdict(lambda: np.zeros(512, np.uint8))
            self._of_ids = np.zeros(2**self._id_bits, np.uint8)

    def value_or_end(self, name: str) -> int | None:
        self.budget.count()
        if self._tables is not None:
            return self._tables[name].value(self.reader)
        value: int = arithmetic.integer(self._data, self._state, self._of_values[name])
        return None if value == arithmetic.OUT_OF_BAND else value

    def value(self, name: str) -> int:
        if (value := self.value_or_end(name)) is None:
            raise Jbig2Error(f"its value {name} is missing")
        return value

    def short_value(self, name: str, bits: int) -> int:
        """One that Huffman coding stores as it is."""
        return self.value(name) if self._tables is None else self.reader.bits(bits)

    def symbol(self, among: Sequence[Mask]) -> Mask:
        if self._tables is None:
            index = arithmetic.symbol_id(self._data, self._state, self._of_ids, self._id_bits)
        elif self.symbol_code:
            index = self.symbol_code.index(self.reader)
        else:
            index = self.reader.bits(self._id_bits)
        if index >= len(among):
            raise Jbig2Error("it uses a symbol that it does not define")
        return among[index]

    def generic(self, width: int, height: int, template: Array) -> Mask:
        bitmap = self._blank(width, height)
        coder = self._data, self._state, self._contexts.generic
        arithmetic.fill(*coder, bitmap, template, bitmap, _NO_OFFSETS)
        return bitmap

    def refined(self, reference: Mask, width: int, height: int, dx: int, dy: int) -> Mask:
        assert self._refining
        bitmap, (own, theirs) = self._blank(width, height), self._refining
        if self._tables is None:
            data, state = self._data, self._state
        else:
            data = np.frombuffer(self.reader.take(self.value("RSIZE")), np.uint8)
            state = arithmetic.started(data)
        arithmetic.fill(
            data, state, self._contexts.refining, bitmap, own, reference, theirs - (dx, dy)
        )
        return bitmap

    def collective(self, width: int, height: int) -> Mask:
        """6.5.9: all symbols of one height side by side, as they are or as a Group 4 fax."""
        self.budget.spend(width, height)
        if (size := self.value("BMSIZE")) and width and height:
            return _from_fax(self.reader.take(size), width, height)
        row_bytes = (width + 7) // 8
        rows = np.frombuffer(self.reader.take(size or row_bytes * height), np.uint8)
        return np.unpackbits(rows[: row_bytes * height].reshape(height, row_bytes), 1, width)

    def _blank(self, width: int, height: int) -> Mask:
        self.budget.spend(width, height)
        return np.zeros((height, width), np.uint8)


def _from_fax(data: bytes, width: int, height: int) -> Mask:
    """libtiff decodes MMR, given the least TIFF that holds it."""
    tags = {256: width, 257: height, 259: 4, 262: 1, 273: 8, 278: height, 279: len(data)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    tiff = b"II*\0" + struct.pack("<I", 8 + len(data)) + data
    try:
        with Image.open(
            io.BytesIO(tiff + struct.pack("<H", len(tags)) + entries + bytes(4))
        ) as image:
            return (np.asarray(image) > 0).astype(np.uint8)
    except OSError as error:
        raise Jbig2Error("a fax-coded bitmap is damaged") from error
