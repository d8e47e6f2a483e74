"""The luminance of a JPEG as it is stored: quantised DCT coefficients and their table."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scanproof.pixels import Array

BLOCK_PX = 8


@dataclass(frozen=True)
class Quantised:
    coefficients: Array  # int16 [row, column, vertical frequency, horizontal frequency]
    table: Array  # [8, 8]; a coefficient times its entry is the DCT of the pixels


def read_quantised(path: Path) -> Quantised | None:
    """None for CMYK and RGB files, and for the few whose luminance is stored at a reduced size.

    Decode the pixels first: on a cut-off file jpeglib only prints a warning.
    """
    import jpeglib

    try:
        stored = jpeglib.read_dct(str(path))
        has_luminance = stored.jpeg_color_space.name in ("JCS_GRAYSCALE", "JCS_YCbCr")
        if not has_luminance or (stored.samp_factor[0] < stored.samp_factor.max(axis=0)).any():
            return None
        return Quantised(stored.Y, np.maximum(stored.qt[stored.quant_tbl_no[0]], 1))
    except OSError:  # arithmetic coding and 12-bit samples
        return None
