"""Writing a page's mask as a grey PNG, over no file but an earlier mask."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from scanproof.boxes import Fractions
from scanproof.outputs import check_replaceable, replacing, start_of
from scanproof.pixels import Grey, Rect

_SOFTWARE = "scanproof"
# An 8-bit grey PNG that names us. Those of scanproof 0.1 name nobody: their pixels come first,
# deflated at the fastest level (RFC 1950, FLEVEL 0), as OpenCV does it and picture editors do not.
_START = re.compile(
    rb"\x89PNG.{8}IHDR.{8}\x08\0.{11}(tEXtSoftware\0%b|IDAT.[\0-\x3f])" % _SOFTWARE.encode(),
    re.DOTALL,
)


def add_to_mask(path: Path, boxes: Iterable[Fractions]) -> None:
    mask = np.array(Image.open(path))
    for box in boxes:
        mask[Rect.of(mask).part(box).window] = 255
    write_mask(path, mask)


def write_mask(path: Path, mask: Grey) -> None:
    check_replaceable(path, "mask", lambda old: bool(_START.match(start_of(old, 100))))
    info = PngInfo()
    info.add_text("Software", _SOFTWARE)
    with replacing(path) as temporary:
        Image.fromarray(mask).save(temporary, "PNG", pnginfo=info, compress_level=1)
