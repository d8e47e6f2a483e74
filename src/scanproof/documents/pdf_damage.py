"""Pictures and content of a PDF page that PDFium draws in part or not at all, without a word."""

import math
from collections.abc import Iterator
from typing import Any

import pikepdf
import pypdfium2 as pdfium
from pikepdf import Name, Stream

from scanproof import limits
from scanproof.boxes import WHOLE_PAGE, area, clipped
from scanproof.documents import jpeg
from scanproof.documents.extras import Gap, Undrawn
from scanproof.documents.pdf_objects import Painted
from scanproof.documents.pdf_resources import Resources, digest, entry, items_of

_CODECS = {"/DCTDecode", "/DCT", "/JPXDecode", "/JBIG2Decode", "/CCITTFaxDecode", "/CCF"}
_COMPONENTS = {"/DeviceRGB": 3, "/CalRGB": 3, "/Lab": 3, "/DeviceCMYK": 4}


def damaged_parts(resources: Resources, pictures: list[Painted]) -> Iterator[Undrawn]:
    shown = [picture for picture in pictures if area(clipped(picture.box))]
    broken = {each: bytes(each.item.get_data()) for each in shown if is_damaged(each.item)}
    for stream in filter(_is_short, resources.streams):
        data, size = stream.read_raw_bytes(), (stream.get("/Width"), stream.get("/Height"))
        owners = [picture for picture in pictures if picture.item.get_px_size() == size]
        broken |= {picture: data for picture in owners if picture in shown}
        if not owners:  # content, a mask, or a picture in a pattern or an annotation
            yield Undrawn(Gap.DAMAGED, digest(data), WHOLE_PAGE)
    for picture, data in broken.items():
        yield Undrawn(Gap.DAMAGED, digest(data), clipped(picture.box))


def is_damaged(image: pdfium.PdfImage) -> bool:
    width, height = image.get_px_size()
    if not 0 < width * height <= limits.MAX_IMAGE_PIXELS:
        return bool(width * height)
    filters = image.get_filters(skip_simple=True)
    try:
        if filters and filters[-1] in ("JPXDecode", "JBIG2Decode"):  # these fail only when decoded
            image.get_bitmap()
        elif not image.get_metadata().bits_per_pixel:
            return True
    except pdfium.PdfiumError:
        return True
    return filters == ["DCTDecode"] and jpeg.is_cut_off(bytes(image.get_data(decode_simple=True)))


def _is_short(stream: Stream) -> bool:
    """Its compression is broken, or it is a picture with too few rows."""
    if _CODECS.intersection(map(str, items_of(stream.get("/Filter")))):
        return False
    try:
        length = len(memoryview(stream.get_stream_buffer(pikepdf.StreamDecodeLevel.specialized)))
    except pikepdf.PdfError:
        return bool(stream.read_raw_bytes().strip())
    if stream.get("/Subtype") != Name.Image:
        return False
    width, height, bits = (_count(stream, k) for k in ("/Width", "/Height", "/BitsPerComponent"))
    bits *= _components(stream.get("/ColorSpace"))
    return length < (height - 1) * math.ceil(width * bits / 8)  # writers drop a last byte or two


def _components(space: Any) -> int:
    family, *details = items_of(space) or [None]
    if family == Name.ICCBased and details:
        return _count(details[0], "/N")
    return _COMPONENTS.get(str(family), 1)


def _count(owner: Any, key: str) -> int:
    return value if isinstance(value := entry(owner, key), int) else 1
