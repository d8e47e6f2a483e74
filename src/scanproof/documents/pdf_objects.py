"""What is painted on a PDF page, in order, with each object's place as a viewer shows it."""

import ctypes
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scanproof.boxes import Fractions
from scanproof.pixels import Array

_DEVICE_UNITS = 1_000_000
_DEEPEST_FORM = 64  # PDFium itself draws none that lie deeper


@dataclass(frozen=True, eq=False)
class Painted:
    order: int
    item: pdfium.PdfObject
    box: Fractions
    outer: Array  # 2×3, from the space that the object lies in to fractions of the page

    @property
    def address(self) -> int:
        return ctypes.addressof(self.item.raw.contents)

    @property
    def to_page(self) -> Array:
        """2×3, from fractions of a picture, counted from its top left, to fractions of the page."""
        flip = np.array([[1, 0, 0], [0, -1, 1], [0, 0, 1]])
        return np.asarray(self.outer @ _matrix(self.item) @ flip)


def painted_on(page: pdfium.PdfPage, only: Collection[int] | None = None) -> list[Painted]:
    """Text, paths and pictures, or `only` those of some types; those inside forms too."""
    found = _objects(page, None, view_of(page), 0, only)
    return [Painted(order, *rest) for order, rest in enumerate(found)]


def pictures_on(page: pdfium.PdfPage) -> list[Painted]:
    """The pictures of `painted_on`, numbered among themselves, in a fraction of its time."""
    return painted_on(page, (raw.FPDF_PAGEOBJ_IMAGE,))


def text_handles(page: pdfium.PdfPage) -> Iterator[Any]:
    """PDFium's own handles of the text objects, those inside forms too."""
    waiting = _handles(page, None)
    while waiting:
        kind = raw.FPDFPageObj_GetType(handle := waiting.pop())
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            yield handle
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            waiting += _handles(page, handle)


def view_of(page: pdfium.PdfPage) -> Array:
    """2×3, from PDF units to fractions of the page, with its crop box and /Rotate applied."""
    left, bottom, right, top = page.get_bbox()
    corners = np.array([[left, bottom, 1], [right, bottom, 1], [left, top, 1]])
    x, y, seen = ctypes.c_int(), ctypes.c_int(), []
    for corner in corners:
        raw.FPDF_PageToDevice(page, 0, 0, _DEVICE_UNITS, _DEVICE_UNITS, 0, *corner[:2], x, y)
        seen.append((x.value / _DEVICE_UNITS, y.value / _DEVICE_UNITS))
    return np.asarray(np.linalg.lstsq(corners, seen)[0].T)


def mapped(transform: Array, box: Fractions) -> Fractions:
    """The upright box around `box` once a 2×3 transform has moved it."""
    (a, b, c), (d, e, f) = transform.tolist()
    corners = [(x, y) for x in box[::2] for y in box[1::2]]
    xs, ys = [a * x + b * y + c for x, y in corners], [d * x + e * y + f for x, y in corners]
    return min(xs), min(ys), max(xs), max(ys)


def _objects(
    page: pdfium.PdfPage,
    form: pdfium.PdfObject | None,
    outer: Array,
    depth: int,
    only: Collection[int] | None = None,
) -> Iterator[tuple[pdfium.PdfObject, Fractions, Array]]:
    for handle in _handles(page, form.raw if form else None):
        kind = raw.FPDFPageObj_GetType(handle)
        if only and kind not in only and kind != raw.FPDF_PAGEOBJ_FORM:
            continue  # before it is wrapped, which takes most of the time
        item = pdfium.PdfObject(handle, page=page, pdf=page.pdf, container=form, level=depth)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield item, mapped(outer, item.get_bounds()), outer
        elif depth < _DEEPEST_FORM:
            yield from _objects(page, item, outer @ _matrix(item), depth + 1, only)


def _handles(page: pdfium.PdfPage, form: Any) -> list[Any]:
    if form is None:
        return [raw.FPDFPage_GetObject(page.raw, n) for n in range(raw.FPDFPage_CountObjects(page))]
    count = raw.FPDFFormObj_CountObjects(form)
    return [raw.FPDFFormObj_GetObject(form, n) for n in range(count)]


def _matrix(item: pdfium.PdfObject) -> Array:
    a, b, c, d, e, f = item.get_matrix().get()
    return np.array([[a, c, e], [b, d, f], [0, 0, 1]])
