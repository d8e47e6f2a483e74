"""A .jb2 file as a PDF with the same segments, so that every command can read it."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Name

from scanproof import limits
from scanproof.documents.jbig2 import segments
from scanproof.documents.jbig2.reader import Jbig2Error
from scanproof.documents.source import Source
from scanproof.errors import UnreadableError

_LONGER_SIDE_PT = 842


def as_pdf(source: Source, scratch: Path) -> Source:
    document = pikepdf.new()
    try:
        shared, pages = segments.pages_of_file(source.path.read_bytes())
        common = document.make_stream(b"".join(segment.embedded() for segment in shared))
        for page in pages[: limits.MAX_PAGES + 1]:
            _add_page(document, page, common if shared else None)
    except Jbig2Error as error:
        cause = f"{source.name} is a damaged JBIG2 file: {error}"
        raise UnreadableError(cause, "Ask for the file again.") from error
    path = Path(tempfile.mkdtemp(dir=scratch), "document.pdf")
    document.save(path, deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    return replace(source, path=path)


def _add_page(
    document: pikepdf.Pdf, page: list[segments.Segment], common: pikepdf.Stream | None
) -> None:
    width, height, across, down = segments.page_size(page)
    if not 0 < width * height <= limits.MAX_IMAGE_PIXELS:
        raise Jbig2Error(f"a page has {width}×{height} pixels")
    image = document.make_stream(
        b"".join(segment.embedded() for segment in page),
        Subtype=Name.Image,
        Width=width,
        Height=height,
        ColorSpace=Name.DeviceGray,
        BitsPerComponent=1,
        Filter=Name.JBIG2Decode,
    )
    if common is not None:
        image.DecodeParms = Dictionary(JBIG2Globals=common)
    # A fax's pixels are not square.
    tall = height * (across / down if down and 0.2 < across / down < 5 else 1)
    size = [max(side * _LONGER_SIDE_PT / max(width, tall), 3) for side in (width, tall)]
    added = document.add_blank_page(page_size=(size[0], size[1]))
    added.obj.Resources = Dictionary(XObject=Dictionary(Scan=image))
    added.obj.Contents = document.make_stream(
        "{:f} 0 0 {:f} 0 0 cm /Scan Do".format(*size).encode()
    )
