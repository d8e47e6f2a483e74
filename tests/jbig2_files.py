"""A small JBIG2 encoder, with Huffman coding and uncompressed symbols."""

import struct

import numpy as np

# Tables B.1, B.2, B.4, B.6, B.8 and B.11, in the ranges that are used: prefix, low, bits.
B1 = [("0", 0, 4), ("10", 16, 8)]
B2 = [
    ("0", 0, 0),
    ("10", 1, 0),
    ("110", 2, 0),
    ("1110", 3, 3),
    ("11110", 11, 6),
    ("111110", 75, 32),
]
B4 = [("0", 1, 0), ("10", 2, 0), ("110", 3, 0), ("1110", 4, 3), ("11110", 12, 6), ("11111", 76, 32)]


class Bits:
    def __init__(self):
        self.text = ""

    def number(self, value, width):
        self.text += format(value, f"0{width}b") if width else ""

    def coded(self, value, table):
        prefix, low, width = next(line for line in table if 0 <= value - line[1] < 2 ** line[2])
        self.text += prefix
        self.number(value - low, width)

    def whole_bytes(self, data=b""):
        self.text += "0" * (-len(self.text) % 8) + "".join(format(b, "08b") for b in data)
        return int("1" + self.text, 2).to_bytes(len(self.text) // 8 + 1)[1:]


def segment(number, kind, data, referred=(), page=1):
    head = struct.pack(">IBB", number, kind, len(referred) << 5) + bytes(referred)
    return head + struct.pack(">BI", page, len(data)) + data


def dictionary(bitmaps):
    """Each is a height class of its own, so they must grow taller."""
    bits, height = Bits(), 0
    for bitmap in bitmaps:
        bits.coded(len(bitmap) - height, B4)
        bits.coded(bitmap.shape[1], B2)
        bits.text += "111111"
        bits.coded(0, B1)
        bits.whole_bytes(np.packbits(bitmap, axis=1).tobytes())
        height = len(bitmap)
    bits.coded(0, B1)
    bits.coded(len(bitmaps), B1)
    return struct.pack(">HII", 1, len(bitmaps), len(bitmaps)) + bits.whole_bytes()


def text_region(size, symbols, places):
    """Two symbols at most. A place is (symbol, x, y), on a strip of its own below the last."""
    bits, x, y = Bits(), 0, -1
    bits.text = "0000" + "0001" + "0000" * 33 + "0" * symbols  # every symbol's code is one bit
    bits.whole_bytes()
    bits.text += "0"  # B.11: the first strip is at -1
    for symbol, left, top in places:
        bits.coded(top - y, [("0", 1, 0), ("1111111", 141, 32)])
        bits.coded(left - x, [("00", 0, 7)])
        bits.text += f"{symbol}01"  # and B.8's end of the strip
        x, y = left, top
    return struct.pack(">4IBHHI", *size, 0, 0, 0, 0b10001, 0, len(places)) + bits.whole_bytes()


def file(size, bitmaps, places):
    return b"".join(
        [
            b"\x97JB2\r\n\x1a\n" + struct.pack(">BI", 1, 1),
            segment(0, 0, dictionary(bitmaps), page=0),
            segment(1, 48, struct.pack(">4IBH", *size, 0, 0, 0, 0)),
            segment(2, 6, text_region(size, len(bitmaps), places), [0]),
            segment(3, 49, b""),
        ]
    )


def of_page(ink):
    """The whole page as one symbol."""
    return file(ink.shape[::-1], [ink.astype(np.uint8)], [(0, 0, 0)])
