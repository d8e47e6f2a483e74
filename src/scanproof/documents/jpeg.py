"""A JPEG as it is stored: whether all of it is there, and its luminance's DCT coefficients."""

import io
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from scanproof.pixels import Array

BLOCK_PX = 8
END = b"\xff\xd9"
# ITU-T T.81, table B.1. These markers are followed by a length, but for the end of the image.
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_METADATA = {*range(0xE0, 0xF0), 0xFE}
_COLOUR_MARKERS = (0xE0, 0xEE)  # JFIF's and Adobe's say what the components are
_NO_DATA = 128  # the tone of a block for which the decoder got nothing


@dataclass(frozen=True)
class Quantised:
    coefficients: Array  # int16 [row, column, vertical frequency, horizontal frequency]
    table: Array  # [8, 8]; a coefficient times its entry is the DCT of the pixels


def read_quantised(path: Path) -> Quantised | None:
    """None for CMYK and RGB files, and for the few whose luminance is stored at a reduced size.

    Decode the pixels first: on a cut-off file jpeglib only prints a warning.
    """
    import jpeglib

    # jpeglib has room for 50 markers, and on Windows opens only paths in ASCII.
    with tempfile.TemporaryDirectory(prefix="scanproof-") as folder:
        (plain := Path(folder, "plain.jpg")).write_bytes(_without_metadata(path.read_bytes()))
        try:
            stored = jpeglib.read_dct(str(plain))
            has_luminance = stored.jpeg_color_space.name in ("JCS_GRAYSCALE", "JCS_YCbCr")
            if not has_luminance or (stored.samp_factor[0] < stored.samp_factor.max(axis=0)).any():
                return None
            return Quantised(stored.Y, np.maximum(stored.qt[stored.quant_tbl_no[0]], 1))
        except OSError:  # arithmetic coding and 12-bit samples
            return None


def is_cut_off(data: bytes) -> bool:
    """Decoders paint the missing part grey without a word. A lost end marker alone is harmless."""
    has_end = any(marker == END[1] for marker, _, _ in _segments(data))
    try:
        with Image.open(io.BytesIO(data + END), formats=["JPEG"]) as image:
            if image.info.get("progressive"):
                return not has_end
            image.draft("L", (1, 1))
            is_empty = np.abs(np.asarray(image, np.int16) - _NO_DATA) <= (image.mode == "CMYK")
    except OSError, Image.DecompressionBombError:  # PDFium mends some headers that Pillow refuses
        return not has_end
    return bool(is_empty[-1].all() and not (has_end and is_empty.all()))


def _without_metadata(data: bytes) -> bytes:
    parts, position, wanted = [], 0, set(_COLOUR_MARKERS)
    for marker, start, end in _segments(data):
        if marker in _METADATA and marker not in wanted:
            parts.append(data[position:start])
            position = end
        wanted.discard(marker)
    return b"".join([*parts, data[position:]])


def _segments(data: bytes) -> Iterator[tuple[int, int, int]]:
    """Each marker of the first image, with where its segment starts and ends."""
    end = 0
    while found := _MARKER.search(data, end):
        end = found.end() + int.from_bytes(data[found.end() : found.end() + 2])
        yield found[0][1], found.start(), end
        if found[0] == END:
            return
