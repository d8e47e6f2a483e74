"""The streams, fonts and layers that a PDF page draws with, and digests of PDF objects."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream

# The entries that lead to more drawing, and those that hold such objects by name.
_DRAWING = ("/Contents", "/Resources", "/Annots", "/SMask", "/Mask", "/G", "/OC", "/OCGs")
_NAMED = ("/XObject", "/Pattern", "/ExtGState", "/Properties", "/Font", "/AP", "/N")


@dataclass
class Resources:
    streams: list[Stream] = field(default_factory=list)  # pictures, their masks, and content
    fonts: list[Dictionary] = field(default_factory=list)
    layers: list[Dictionary] = field(default_factory=list)


def resources_of(page: pikepdf.Page) -> Resources:
    """Those of its forms, patterns and annotations too."""
    found = Resources()
    for each in _reachable(page.obj):
        if isinstance(each, Stream):
            found.streams.append(each)
        elif "/BaseFont" in each:
            found.fonts.append(each)
        elif each.get("/Type") in (Name.OCG, Name.OCMD) or "/Usage" in each:
            found.layers.append(each)
    return found


def entry(owner: Any, *keys: str) -> Any:
    """The value at the end of a path of keys. None if a step is missing or of another type."""
    for key in keys:
        owner = owner.get(key) if isinstance(owner, Dictionary | Stream) else None
    return owner


def items_of(value: Any) -> list[Any]:
    """Many entries hold one object or an array of them."""
    return list(value) if isinstance(value, Array) else [] if value is None else [value]


def data_of(stream: Stream) -> bytes:
    """Without its compression, which saving a file again may change."""
    try:
        return stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
    except pikepdf.PdfError:
        return stream.read_raw_bytes()


def digest(*values: Any) -> str:
    """Of strings, numbers, streams and arrays of these."""
    summary = hashlib.sha256()
    for value in (item for each in values for item in items_of(each)):
        if isinstance(value, int | float | Decimal):
            value = round(float(value), 1)  # writers differ in their digits
        data = data_of(value) if isinstance(value, Stream) else value
        summary.update(hashlib.sha256(data if isinstance(data, bytes) else _text(data)).digest())
    return summary.hexdigest()


def _text(value: Any) -> bytes:
    if isinstance(value, pikepdf.Object):
        return value.unparse(resolved=True)
    return str(value).encode(errors="replace")


def _reachable(start: Any) -> Iterator[Any]:
    waiting, seen = [start], set()
    while waiting:
        each = waiting.pop()
        if not isinstance(each, Array | Dictionary | Stream) or each.objgen in seen:
            continue
        if each.is_indirect:
            seen.add(each.objgen)
        if isinstance(each, Array):
            waiting += items_of(each)
            continue
        yield each
        keys = each.keys()
        waiting += (each[key] for key in _DRAWING if key in keys)
        for held in (each[key] for key in _NAMED if key in keys):
            # An appearance is a stream, or holds one for each state.
            waiting += [held, *held.values()] if isinstance(held, Dictionary) else [held]
