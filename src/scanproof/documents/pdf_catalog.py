"""What a PDF holds beside its pages: XFA forms, attachments and scripts."""

from collections.abc import Iterator
from typing import Any

import pikepdf
from pikepdf import Array

from scanproof.documents.extras import Gap, Undrawn
from scanproof.documents.pdf_resources import digest, entry, items_of
from scanproof.wording import counted

# A form and what was entered in it. The other packets change whenever it is saved.
_XFA_PACKETS = ("template", "datasets")


def undrawn_in(structure: pikepdf.Pdf, drawn_pages: int) -> Iterator[Undrawn]:
    catalog = structure.Root
    if len(structure.pages) != drawn_pages:  # PDFium believes /Count, and qpdf counts
        yield Undrawn(Gap.PAGE_COUNT, "", name=counted(len(structure.pages), "page"))
    if (xfa := entry(catalog, "/AcroForm", "/XFA")) is not None:
        is_dynamic = entry(catalog, "/NeedsRendering") is True
        yield Undrawn(Gap.XFA if is_dynamic else Gap.XFA_DATA, digest(*_xfa_streams(xfa)))
    held = [*_named(entry(catalog, "/Names", "/EmbeddedFiles")), *items_of(catalog.get("/AF"))]
    attachments = {own.digest: own for file in held if (own := attachment(file))}
    if "/Collection" in catalog:
        yield Undrawn(Gap.PORTFOLIO, digest(*sorted(attachments)))
    else:
        yield from attachments.values()
    actions = [*_named(entry(catalog, "/Names", "/JavaScript")), catalog.get("/OpenAction")]
    if scripts := scripts_in(actions, catalog):
        yield scripts


def attachment(specification: Any) -> Undrawn | None:
    files = [entry(specification, "/EF", key) for key in ("/UF", "/F")]
    contents = {digest(file) for file in files if file is not None}
    name = entry(specification, "/UF") or entry(specification, "/F") or "without a name"
    named = digest(str(name), *sorted(contents))
    return Undrawn(Gap.ATTACHMENT, named, name=str(name)) if contents else None


def scripts_in(actions: list[Any], owner: Any) -> Undrawn | None:
    """Those among `actions`, and those that the owner runs when it is opened or printed."""
    triggered = entry(owner, "/AA")
    actions = [*actions, *(triggered.values() if isinstance(triggered, pikepdf.Dictionary) else ())]
    texts = {digest(text) for action in actions if (text := entry(action, "/JS")) is not None}
    return Undrawn(Gap.SCRIPT, digest(*sorted(texts))) if texts else None


def _xfa_streams(xfa: Any) -> list[Any]:
    parts = items_of(xfa)
    named = zip(parts[::2], parts[1::2], strict=False)
    return [stream for name, stream in named if str(name) in _XFA_PACKETS] or parts


def _named(tree: Any) -> Iterator[Any]:
    """The values of a name tree, whatever the order of its keys and also under equal ones."""
    waiting, seen = [tree], set()
    while waiting:
        node = waiting.pop()
        if isinstance(names := entry(node, "/Names"), Array):
            yield from items_of(names)[1::2]
        for kid in items_of(entry(node, "/Kids")):
            if isinstance(kid, pikepdf.Dictionary) and kid.objgen not in seen:
                waiting.append(kid)
                seen.update([kid.objgen] * kid.is_indirect)
