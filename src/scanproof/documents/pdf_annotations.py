"""A PDF page's links, and the annotations that a drawing of it leaves out."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

import pikepdf
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pikepdf import Dictionary, Name, Stream

from scanproof.boxes import Fractions, clipped
from scanproof.documents.extras import Gap, Link, Undrawn
from scanproof.documents.pdf_catalog import attachment, scripts_in
from scanproof.documents.pdf_objects import mapped, view_of
from scanproof.documents.pdf_resources import digest, entry, items_of

_TEXT_MARKUP = ("/Highlight", "/Underline", "/Squiggly", "/StrikeOut")
# PDFium makes up an appearance for these, or no viewer shows more than a frame or an icon.
_NEEDING_NO_APPEARANCE = (
    *_TEXT_MARKUP,
    *("/Circle", "/Square", "/Ink", "/Text", "/Popup", "/Link", "/Widget", "/FileAttachment"),
    *("/Screen", "/Sound", "/Movie", "/RichMedia", "/3D"),
)
_COMMENTING = (*_TEXT_MARKUP, "/Text", "/Caret")
_LOOKS = ("/Subtype", "/Rect", "/Contents", "/V", "/Name", "/L", "/Vertices", "/OverlayText", "/RC")
_MOST_ACTIONS = 16  # of one link; they may form a loop


def annotations_of(page: pikepdf.Page) -> list[Dictionary]:
    """Without the hidden ones."""
    listed = (each for each in items_of(page.obj.get("/Annots")) if isinstance(each, Dictionary))
    return [each for each in listed if not flags_of(each) & raw.FPDF_ANNOT_FLAG_HIDDEN]


def flags_of(annotation: Dictionary) -> int:
    flags: Any = annotation.get("/F")
    return int(flags) if isinstance(flags, int | Decimal) else 0


def undrawn_annotations(loaded: pdfium.PdfPage, page: pikepdf.Page) -> Iterator[Undrawn]:
    if scripts := scripts_in([], page.obj):
        yield scripts
    for each in annotations_of(page):
        kind, said = str(each.get("/Subtype")), str(each.get("/Contents", "")).strip()
        appearance = entry(each, "/AP", "/N")
        is_a_lost_entry = kind == "/Widget" and not loaded.formenv and _has_a_value(each)
        needs_one = kind not in _NEEDING_NO_APPEARANCE or is_a_lost_entry
        # PDFium draws an annotation even if its layer is off.
        if (needs_one and not isinstance(appearance, Stream | Dictionary)) or "/OC" in each:
            looks = digest(*map(each.get, _LOOKS), appearance, entry(each, "/OC", "/Name"))
            yield Undrawn(Gap.NO_APPEARANCE, looks, _box(loaded, each))
        elif kind in _COMMENTING and said:
            yield Undrawn(Gap.COMMENT, digest(said), _box(loaded, each), said)
        elif file := attachment(each.get("/FS")):
            yield replace(file, box=_box(loaded, each))


def links_on(loaded: pdfium.PdfPage, page: pikepdf.Page) -> Iterator[Link]:
    """Buttons that open an address or send a form count too."""
    linking = [(each, target) for each in annotations_of(page) for target in _targets(each)]
    text = loaded.get_textpage() if linking else None
    for each, target in linking:
        under = text.get_text_bounded(*_rectangle(each)) if text else ""
        yield Link(target, _box(loaded, each), "".join(under.split()))


def _targets(annotation: Dictionary) -> Iterator[str]:
    """Links within the document have none, since their pages change when text flows."""
    triggered = annotation.get("/AA")
    actions = [annotation.get("/A"), *(entry(triggered, key) for key in ("/U", "/D"))]
    for _, action in zip(range(_MOST_ACTIONS), actions, strict=False):
        actions += items_of(entry(action, "/Next"))
        file = entry(action, "/F") or entry(action, "/Win", "/F")
        if isinstance(file, Dictionary):
            file = file.get("/UF") or file.get("/F")
        if isinstance(target := entry(action, "/URI") or file, pikepdf.String):
            yield str(target).strip()
        elif annotation.get("/Subtype") == Name.Link and entry(action, "/JS") is not None:
            yield f"a script ({digest(entry(action, '/JS'))[:8]})"


def _has_a_value(widget: Dictionary) -> bool:
    return str(widget.get("/V") or entry(widget, "/Parent", "/V") or "") not in ("", "/Off", "Off")


def _rectangle(annotation: Dictionary) -> Fractions:
    """Left, bottom, right and top, in PDF units."""
    numbers = [float(n) for n in items_of(annotation.get("/Rect")) if isinstance(n, int | Decimal)]
    a, b, c, d = numbers if len(numbers) == 4 else [0.0] * 4
    return min(a, c), min(b, d), max(a, c), max(b, d)


def _box(loaded: pdfium.PdfPage, annotation: Dictionary) -> Fractions:
    return clipped(mapped(view_of(loaded), _rectangle(annotation)))
