"""The demo's documents: a lease, and a signed scan of it with one digit of the rent altered."""

import re

import numpy as np
import pypdfium2 as pdfium

from scanproof.pixels import Rect
from scanproof.simulation import SHEET_DPI, captures, pen
from scanproof.simulation.contracts import random_contract

_RENT_CLAUSE = 2
_BALLPOINT_ABSORBS = np.array([0.85, 0.75, 0.35], np.float32)  # red, green and blue


def lease_and_signed_scan() -> tuple[bytes, bytes]:
    rng = np.random.default_rng(7)
    lease = random_contract(rng, clauses=7)
    rent = lease.clauses[_RENT_CLAUSE].text
    sent, returned = (
        lease.with_text(_RENT_CLAUSE, re.sub(r"\$[\d,]+", amount, rent)).typeset()
        for amount in ("$4,800", "$4,300")
    )
    sheets = [
        captures.printed(page, rng)[..., None].repeat(3, 2)
        for page in captures.rasterised(returned)
    ]
    label = box_of(returned, "Tenant", page=len(sheets) - 1, occurrence=-1)
    strokes = pen.cursive(rng, Rect.sized(label.left + 40, label.top - 160, 480, 140))
    sheets[-1] *= 1 - pen.drawn(strokes, sheets[-1].shape, 4)[..., None] * _BALLPOINT_ABSORBS
    return sent, captures.as_pdf(captures.scanned(sheet, rng) for sheet in sheets)


def box_of(pdf: bytes, text: str, *, page: int = 0, occurrence: int = 0) -> Rect:
    """Where a piece of text lies on the printed sheet."""
    document = pdfium.PdfDocument(pdf)
    text_page, height = document[page].get_textpage(), document[page].get_height()
    start, length = list(iter(text_page.search(text, match_case=True).get_next, None))[occurrence]
    boxes = [text_page.get_charbox(index) for index in range(start, start + length)]
    document.close()
    scale = SHEET_DPI / 72
    edges = np.array([(a, height - d, c, height - b) for a, b, c, d in boxes]) * scale
    return Rect.around(Rect(*box) for box in edges.round().astype(int).tolist())
