"""Segment headers (T.88, 7.2) and the organisations of a file (annex D)."""

from dataclasses import dataclass, replace
from enum import IntEnum

import pikepdf

from scanproof.documents.jbig2.reader import Jbig2Error, Reader, field

_MAGIC_BYTES = 8
_UNKNOWN = 2**32 - 1
_MOST_SEGMENTS = 200_000
_REGION_INFO_BYTES = 17


class Type(IntEnum):
    DICTIONARY = 0
    TEXT = 6
    LOSSLESS_TEXT = 7
    GENERIC = 38
    LOSSLESS_GENERIC = 39
    PAGE = 48
    END_OF_PAGE = 49
    END_OF_STRIPE = 50
    END_OF_FILE = 51
    TABLE = 53
    COMMENT = 62


@dataclass(frozen=True)
class Segment:
    number: int
    type: int
    referred: tuple[int, ...]
    page: int  # 0 is every page
    data: bytes

    def embedded(self) -> bytes:
        """As a PDF holds it, where each page is page 1."""
        count, size = len(self.referred), _reference_size(self.number)
        listing = bytes([count << 5])
        if count > 4:
            listing = (7 << 29 | count).to_bytes(4) + bytes(count // 8 + 1)
        header = self.number.to_bytes(4) + bytes([self.type]) + listing
        header += b"".join(number.to_bytes(size) for number in self.referred)
        return header + bytes([min(self.page, 1)]) + len(self.data).to_bytes(4) + self.data


def of_pdf_page(page: pikepdf.Page) -> list[list[Segment]]:
    """For each picture that is coded as JBIG2 alone, its global segments and then its own."""
    held = page.resources.get("/XObject", pikepdf.Dictionary()).values()
    name = pikepdf.Name.JBIG2Decode
    return [_of_picture(p) for p in held if p.get("/Filter") in (name, pikepdf.Array([name]))]


def _of_picture(picture: pikepdf.Object) -> list[Segment]:
    settings = picture.get("/DecodeParms")
    settings = settings[0] if isinstance(settings, pikepdf.Array) and len(settings) else settings
    shared = settings.get("/JBIG2Globals") if isinstance(settings, pikepdf.Dictionary) else None
    streams = b"" if shared is None else shared.read_bytes(), picture.read_raw_bytes()
    return [segment for data in streams for segment in _segments(Reader(data), sequential=True)]


def pages_of_file(data: bytes) -> tuple[list[Segment], list[list[Segment]]]:
    """The segments that all pages share, and those of each."""
    reader = Reader(data)
    reader.take(_MAGIC_BYTES)
    flags = reader.number(1)
    announced = 0 if field(flags, 1) else reader.number(4)
    by_page: dict[int, list[Segment]] = {0: []}
    for segment in _segments(reader, sequential=bool(field(flags, 0))):
        if segment.type != Type.COMMENT:
            by_page.setdefault(segment.page, []).append(segment)
    shared, *pages = by_page.values()
    is_whole = all(page[-1].type == Type.END_OF_PAGE for page in pages)
    if not (pages and is_whole and announced <= len(pages)):
        raise Jbig2Error("it is cut off")
    return shared, [page[:-1] for page in pages]


def page_size(page: list[Segment]) -> tuple[int, int, int, int]:
    """Width and height, and pixels a metre across and down, which are 0 if unknown."""
    reader = Reader(next((s.data for s in page if s.type == Type.PAGE), b""))
    width, height, across, down = (reader.number(4) for _ in range(4))
    if height == _UNKNOWN:
        ends = (Reader(s.data).number(4) for s in page if s.type == Type.END_OF_STRIPE)
        height = max(ends, default=-1) + 1
    return width, height, across, down


def _segments(reader: Reader, *, sequential: bool) -> list[Segment]:
    headed: list[tuple[Segment, int]] = []
    while not reader.is_at_end:
        if len(headed) == _MOST_SEGMENTS:
            raise Jbig2Error(f"it has over {_MOST_SEGMENTS} segments")
        segment, length = _header(reader)
        if segment.type == Type.END_OF_FILE:
            break
        headed.append((_filled(segment, length, reader) if sequential else segment, length))
    return [segment if sequential else _filled(segment, n, reader) for segment, n in headed]


def _header(reader: Reader) -> tuple[Segment, int]:
    number, flags, count = reader.number(4), reader.number(1), reader.bits(3)
    if count == 7:
        count = reader.bits(29)
        reader.take(count // 8 + 1)
    size = _reference_size(number)
    listed = reader.take(count * size)
    referred = tuple(int.from_bytes(listed[at : at + size]) for at in range(0, len(listed), size))
    page = reader.number(4 if field(flags, 6) else 1)
    return Segment(number, field(flags, 0, 6), referred, page, b""), reader.number(4)


def _reference_size(number: int) -> int:
    return 1 if number <= 256 else 2 if number <= 65_536 else 4


def _filled(segment: Segment, length: int, reader: Reader) -> Segment:
    if length != _UNKNOWN or segment.type not in (Type.GENERIC, Type.LOSSLESS_GENERIC):
        return replace(segment, data=reader.take(length))
    # 7.2.7: the data ends in a marker and the number of rows.
    head = reader.take(_REGION_INFO_BYTES + 1)
    end = reader.rest.find(b"\0\0" if field(head[-1], 0) else b"\xff\xac")
    if end < 0:
        raise Jbig2Error("it is cut off")
    body, rows = reader.take(end + 2), reader.take(4)
    return replace(segment, data=head[:4] + rows + head[8:] + body)
