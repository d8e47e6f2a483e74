"""Huffman tables (T.88, annex B): standard ones, those in a stream, and those of symbol IDs."""

from collections.abc import Sequence
from functools import cache

from scanproof.documents.jbig2.reader import Jbig2Error, Reader, field

_LONGEST_CODE = 32
_MOST_LINES = 65_536
# Tables B.1 to B.15: the least value; each range's prefix length and range length; and the prefix
# lengths for values below the ranges, above them, and out of band.
_STANDARD = (
    (0, "1:4 2:8 3:16", (0, 3, 0)),
    (0, "1:0 2:0 3:0 4:3 5:6", (0, 6, 6)),
    (-256, "8:8 1:0 2:0 3:0 4:3 5:6", (8, 7, 6)),
    (1, "1:0 2:0 3:0 4:3 5:6", (0, 5, 0)),
    (-255, "7:8 1:0 2:0 3:0 4:3 5:6", (7, 6, 0)),
    (-2048, "5:10 4:9 4:8 4:7 5:6 5:5 4:5 2:7 3:7 3:8 4:9 4:10", (6, 6, 0)),
    (-1024, "4:9 3:8 4:7 5:6 5:5 4:5 4:5 5:5 5:6 4:7 3:8 3:9 3:10", (5, 5, 0)),
    (-15, "9:3 8:1 8:1 9:0 7:0 4:0 2:1 5:0 6:0 3:4 6:1 4:4 4:5 5:6 5:7 6:7 7:8 6:10", (9, 9, 2)),
    (
        -31,
        "8:4 9:2 8:2 9:1 7:1 4:1 3:1 3:1 5:1 6:1 3:5 6:2 4:5 4:6 5:7 5:8 6:8 7:9 6:11",
        (9, 9, 2),
    ),
    (-21, "7:4 8:0 7:0 5:0 2:2 5:0 6:0 7:0 8:0 2:6 5:5 6:5 6:6 6:7 6:8 6:9 6:10 7:11", (8, 8, 2)),
    (1, "1:0 2:1 4:0 4:1 5:1 5:2 6:2 7:2 7:3 7:4 7:5 7:6", (0, 7, 0)),
    (1, "1:0 2:0 3:1 5:0 5:1 6:1 7:0 7:1 7:2 7:3 7:4 8:5", (0, 8, 0)),
    (1, "1:0 3:0 4:0 5:0 4:1 3:3 6:1 6:2 6:3 6:4 6:5 7:6", (0, 7, 0)),
    (-2, "3:0 3:0 1:0 3:0 3:0", (0, 0, 0)),
    (-24, "7:4 6:2 5:1 4:0 3:0 1:0 3:0 4:0 5:1 6:2 7:4", (7, 7, 0)),
)


class Code:
    """Prefixes assigned from their lengths, as in B.3. A length of 0 gets none."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self._indices: dict[int, int] = {}  # by the prefix, with a 1 put before it
        prefix, last = 0, 0
        for length, index in sorted((n, i) for i, n in enumerate(lengths) if n):
            prefix, last = prefix << (length - last), length
            self._indices[1 << length | prefix] = index
            prefix += 1

    def index(self, reader: Reader) -> int:
        read = 1
        for _ in range(_LONGEST_CODE):
            read = 2 * read + reader.bits(1)
            if read in self._indices:
                return self._indices[read]
        raise Jbig2Error("a Huffman code is in no table")


class Table:
    def __init__(self, least: int, ranges: Sequence[tuple[int, int]], outer: Sequence[int]) -> None:
        self._lines, low = [], least  # each with its first value, its bits and its direction
        for _, bits in ranges:
            self._lines.append((low, bits, 1))
            low += 1 << bits
        self._lines += [(least - 1, 32, -1), (low, 32, 1)]
        self._code = Code([*(length for length, _ in ranges), *outer])

    def value(self, reader: Reader) -> int | None:
        """None is the out-of-band value."""
        if (line := self._code.index(reader)) == len(self._lines):
            return None
        first, bits, direction = self._lines[line]
        return first + direction * reader.bits(bits)


@cache
def standard(number: int) -> Table:
    least, ranges, outer = _STANDARD[number - 1]
    pairs = (text.split(":") for text in ranges.split())
    return Table(least, [(int(length), int(bits)) for length, bits in pairs], outer)


def custom(data: bytes) -> Table:
    """B.2."""
    reader = Reader(data)
    flags, least, limit = reader.number(1), *(reader.number(4, signed=True) for _ in range(2))
    length_bits, range_bits = field(flags, 1, 3) + 1, field(flags, 4, 3) + 1
    ranges, reached = [], least
    while reached < limit:
        ranges.append((reader.bits(length_bits), reader.bits(range_bits)))
        if ranges[-1][1] > _LONGEST_CODE or len(ranges) > _MOST_LINES:
            raise Jbig2Error("a Huffman table is too large")
        reached += 1 << ranges[-1][1]
    return Table(least, ranges, [reader.bits(length_bits) for _ in range(2 + field(flags, 0))])


def symbol_code(reader: Reader, count: int) -> Code:
    """7.4.3.1.7: the lengths of the symbols' codes, themselves run-length and Huffman coded."""
    runs = Code([reader.bits(4) for _ in range(35)])
    lengths: list[int] = []
    while len(lengths) < count:
        match runs.index(reader):
            case 32 if lengths:
                lengths += lengths[-1:] * (3 + reader.bits(2))
            case 33:
                lengths += [0] * (3 + reader.bits(3))
            case 34:
                lengths += [0] * (11 + reader.bits(7))
            case length:
                lengths.append(length)
    reader.take(0)
    return Code(lengths[:count])
