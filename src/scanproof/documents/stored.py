"""A page's pictures as the file stores them: not turned, scaled or drawn again."""

import math
import tempfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import ExifTags

from scanproof import limits
from scanproof.documents import images, jpeg
from scanproof.documents.jpeg import Quantised, read_quantised
from scanproof.documents.orientation import exif_tag, orientation_of
from scanproof.documents.pdf_objects import Painted
from scanproof.documents.source import Page, Source
from scanproof.pixels import Array, Grey, Picture

# From fractions of the stored picture to fractions of the one shown, by EXIF orientation.
_ORIENTATIONS = {
    2: [[-1, 0, 1], [0, 1, 0]],
    3: [[-1, 0, 1], [0, -1, 1]],
    4: [[1, 0, 0], [0, -1, 1]],
    5: [[0, 1, 0], [1, 0, 0]],
    6: [[0, -1, 1], [1, 0, 0]],
    7: [[0, -1, 1], [-1, 0, 1]],
    8: [[0, 1, 0], [-1, 0, 1]],
}
_UPRIGHT = [[1, 0, 0], [0, 1, 0]]
_LONGEST_SIDE_PX = 32_000  # OpenCV warps nothing past 32,767


@dataclass(frozen=True)
class StoredPicture:
    picture: Picture
    quantised: Quantised | None
    to_page: Array  # 2×3, from fractions of the picture to fractions of the page
    is_reduced: bool = False
    software: str | None = None
    is_jpeg: bool = False

    @cached_property
    def grey(self) -> Grey:
        """Its green, which is enough to find print in."""
        return self.picture if self.picture.ndim == 2 else self.picture[..., 1].copy()


def of_image_file(page: Page) -> StoredPicture:
    with images.opened_page(page) as file:
        file.load()  # which turns a TIFF upright, and drops its orientation
        turn = _ORIENTATIONS.get(orientation_of(file), _UPRIGHT)
        image = images.on_white(file, "L" if file.mode in ("1", "L") else "RGB")
        reduction = math.ceil(math.sqrt(image.width * image.height / limits.INSPECTED_PIXEL_BUDGET))
        reduction = max(reduction, math.ceil(max(image.size) / _LONGEST_SIDE_PX))
        picture = np.asarray(image.reduce(reduction) if reduction > 1 else image)
        is_jpeg = file.format in ("JPEG", "MPO") and reduction == 1
        software = exif_tag(file, ExifTags.Base.Software) or file.info.get("Software")
    quantised = read_quantised(page.source.path) if is_jpeg else None
    named = str(software) if software else None
    return StoredPicture(picture, quantised, np.array(turn, float), reduction > 1, named, is_jpeg)


def of_pdf_picture(source: Source, painted: Painted) -> StoredPicture:
    image: pdfium.PdfImage = painted.item
    filters = image.get_filters(skip_simple=True)
    with tempfile.TemporaryDirectory(prefix="scanproof-") as folder:
        path = Path(folder, "picture")
        if filters == ["DCTDecode"]:
            data = bytes(image.get_data(decode_simple=True))
            path.write_bytes(data + jpeg.END)  # which some writers leave out
        else:
            image.get_bitmap().to_pil().save(path, "BMP")
        stored = of_image_file(Page(Source(source.name, path), 0))
    # A PDF viewer takes no notice of EXIF.
    return replace(stored, to_page=painted.to_page)
