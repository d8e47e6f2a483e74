"""Where a PDF page looks different on paper than on screen, or with every layer switched on."""

import io
import math
from collections.abc import Iterator
from contextlib import closing

import cv2
import numpy as np
import pikepdf
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scanproof.documents.extras import Gap, Undrawn
from scanproof.documents.pdf_annotations import annotations_of, flags_of
from scanproof.documents.pdf_resources import digest, resources_of
from scanproof.pixels import Array, Rect

_PIXELS = 1_000_000  # a full stop in small print still darkens a pixel
_SHOWS = 8  # grey levels
_WORD_GAP_PX = 25
_MOST_PLACES = 20


def conditional_content(
    loaded: pdfium.PdfPage, page: pikepdf.Page, *, has_layers: bool
) -> Iterator[Undrawn]:
    if not (has_layers or any(map(_is_conditional, annotations_of(page)))):
        return
    shown, printed = _drawn(loaded), _drawn(loaded, raw.FPDF_PRINTING)
    is_darker, is_lighter = _exceeds(shown, printed), _exceeds(printed, shown)
    yield from _places(Gap.ONLY_PRINTED, is_darker, printed)
    yield from _places(Gap.ONLY_SHOWN, is_lighter & ~is_darker, printed)
    if has_layers:
        plain, full = _drawn(loaded, annotations=False), _with_every_layer(page)
        is_new = _exceeds(plain, full) | _exceeds(full, plain)
        yield from _places(Gap.HIDDEN_LAYER, is_new & ~is_darker, full)


def _is_conditional(annotation: pikepdf.Dictionary) -> bool:
    flags = flags_of(annotation)
    is_drawn = "/AP" in annotation or str(annotation.get("/Subtype")) not in ("/Link", "/Popup")
    is_shown = not flags & raw.FPDF_ANNOT_FLAG_NOVIEW
    return is_drawn and is_shown != bool(flags & raw.FPDF_ANNOT_FLAG_PRINT)


def _with_every_layer(page: pikepdf.Page) -> Array:
    """A copy of the page, whose layers have lost their settings, and so are on."""
    with pikepdf.new() as copy:
        copy.pages.append(pikepdf.Page(copy.copy_foreign(page.obj)))
        for layer in resources_of(copy.pages[0]).layers:
            for key in layer.keys():  # noqa: SIM118 (a copy, which outlasts the deletions)
                del layer[key]
        if "/Annots" in copy.pages[0].obj:
            del copy.pages[0].obj.Annots
        copy.save(saved := io.BytesIO(), compress_streams=False)
    with closing(pdfium.PdfDocument(saved.getvalue())) as document:
        return _drawn(document[0], annotations=False)


def _drawn(loaded: pdfium.PdfPage, flags: int = 0, *, annotations: bool = True) -> Array:
    bitmap = loaded.render(
        math.sqrt(_PIXELS / math.prod(loaded.get_size())),
        draw_annots=annotations,
        may_draw_forms=False,  # which would draw each field as on screen
        force_bitmap_format=raw.FPDFBitmap_BGR,
        extra_flags=flags,
    )
    return np.array(bitmap.to_numpy())


def _exceeds(first: Array, second: Array) -> Array:
    return np.asarray(cv2.inRange(cv2.subtract(first, second), (0,) * 3, (_SHOWS,) * 3) == 0)


def _places(gap: Gap, differs: Array, drawing: Array) -> Iterator[Undrawn]:
    if not differs.any():
        return
    joined = cv2.dilate(differs.view(np.uint8), np.ones((_WORD_GAP_PX,) * 2, np.uint8))
    stats = cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
    boxes = [Rect(x, y, x + width, y + height) for x, y, width, height, _ in stats]
    for box in boxes if len(boxes) <= _MOST_PLACES else [Rect.around(boxes)]:
        inside = differs[box.window]
        content = digest(box.left, box.top, inside.tobytes(), drawing[box.window][inside].tobytes())
        yield Undrawn(gap, content, Rect.of(drawing).fractions(box))
