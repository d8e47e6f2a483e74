"""Cutting up sheets that hold two or four pages, and a book's open spreads."""

import uuid
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, TiffImagePlugin

from scanproof.documents import reading
from scanproof.documents.source import Document
from scanproof.pixels import Grey

_MIDDLE = 0.44, 0.56  # of a side, where the pages meet
_NARROWEST_GUTTER = 0.015  # of a side
_SHARP = 40  # grey levels between two pixels; a fold's shadow is softer than print


def cut_up(document: Document, indices: Collection[int], scratch: Path) -> Document | None:
    """With those sheets as their pages, in reading order. None if none of them has a gutter."""
    cuts = {index: _cuts(reading.render(document.pages[index])) for index in indices}
    if not any(across or down for across, down in cuts.values()):
        return None
    sheets: list[int] = []
    with TiffImagePlugin.AppendingTiffWriter(path := scratch / uuid.uuid4().hex, new=True) as file:
        for index, page in enumerate(document.pages):
            across, down = cuts.get(index, ([], []))
            parts = (len(across) + 1) * (len(down) + 1)
            picture = reading.render(page, pixels=parts * reading.SHEET_PIXELS)
            for row in np.split(picture, [round(at * len(picture)) for at in down]):
                for own in np.split(row, [round(at * row.shape[1]) for at in across], axis=1):
                    Image.fromarray(own).save(file, "TIFF", compression="packbits")
                    file.newFrame()
                    sheets.append(index)
    source, origins = replace(document.source, path=path), [document.pages[n] for n in sheets]
    return replace(document, source=source, page_count=len(sheets), sheets=tuple(origins))


def _cuts(sheet: Grey) -> tuple[list[float], list[float]]:
    """As fractions across and down. Two pages part the longer side, and four both."""
    across, down = _gutter(sheet), _gutter(sheet.T)
    if across and down:
        return across, down
    return (across, []) if sheet.shape[1] > len(sheet) else ([], down)


def _gutter(sheet: Grey) -> list[float]:
    """The column near the middle that no print crosses, if there is print to its left."""
    inner = sheet[len(sheet) // 20 : -len(sheet) // 20].astype(np.int16)
    edges = (abs(inner[2:] - inner[:-2]) > _SHARP).sum(axis=0)
    width = round(_NARROWEST_GUTTER * len(edges)) + 1
    crossing = np.convolve(edges > 12, np.ones(width), "same")
    start, stop = (round(share * len(edges)) for share in _MIDDLE)
    clear = np.flatnonzero(crossing[start:stop] == 0) + start
    if not (len(clear) and crossing[:start].any()):
        return []
    return [int(clear[abs(clear - len(edges) / 2).argmin()]) / len(edges)]
