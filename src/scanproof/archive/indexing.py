"""From a page of an original to its entry in the index.

Stored archives depend on every number here and in the modules that this calls. Changing one needs
a new `database.FORMAT`, whose migration rebuilds the index.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from scanproof.archive.entries import PAGE_BITS, PLACE_BITS, PageIndex
from scanproof.documents import reading
from scanproof.documents.source import Page, Source
from scanproof.layout.blankness import is_blank
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Array, Grey, Points
from scanproof.retrieval import fine_print, paragraphs
from scanproof.retrieval.arrangements import KEYED_PIXELS, arrangements, levelled_ink, word_points
from scanproof.retrieval.tokens import tokens_of_text

_KEYS_A_PAGE = 340  # each takes about 15 bytes
_MOST_TOKENS = 600
_KEYS_FOR_TWINS = 64
_PLACES = 2 ** (PLACE_BITS // 2)  # along each side
_SURELY_PRINTED = 60  # words


def index_pages(source: Source, indices: Sequence[int]) -> list[PageIndex]:
    # Drawn at twice the size that is needed, since small type is drawn bolder than it prints.
    pages = reading.render_each(source, indices, pixels=4 * KEYED_PIXELS)
    texts = reading.texts(source, indices)
    return [
        index_page(picture, partial(_tokens, Page(source, index), picture, text))
        for index, picture, text in zip(indices, pages, texts, strict=True)
    ]


def index_page(page: Grey, read_tokens: Callable[[], bytes] = bytes) -> PageIndex:
    ink = levelled_ink(page)
    words = word_points(ink)
    found, layout = arrangements(ink, words), paragraphs.describe(ink, words)
    x, y = (found.centres[:_KEYS_A_PAGE] * _PLACES).astype(np.int64).T
    postings = found.keys[:_KEYS_A_PAGE] << (PAGE_BITS + PLACE_BITS) | y * _PLACES + x
    return PageIndex(
        is_blank=len(words) < _SURELY_PRINTED and is_blank(sheet_sized(page)),
        postings=postings.tolist(),
        layout_key=paragraphs.layout_key(layout),
        paragraphs=layout.tobytes(),
        surest_keys=found.keys[:_KEYS_FOR_TWINS].astype("<u4").tobytes(),
        fine_print=fine_print.signs(ink),
        tokens=read_tokens() if len(words) >= _SURELY_PRINTED else b"",
    )


def _tokens(file: Page, page: Grey, text: str) -> bytes:
    """A text layer is good enough here, since a page that it points to is read from its pixels."""
    if len(tokens := tokens_of_text(text)) >= _SURELY_PRINTED / 2:
        return tokens[:_MOST_TOKENS]
    from scanproof.deciphering import skimming  # Numba is slow to load
    from scanproof.layout import pieces

    return skimming.skimmed(pieces.pieces_of(file, page)).tokens[:_MOST_TOKENS]


def pages_of(postings: Array) -> Array:
    return np.asarray(postings >> PLACE_BITS & 2**PAGE_BITS - 1)


def keys_of(postings: Array) -> Array:
    return np.asarray(postings >> (PAGE_BITS + PLACE_BITS))


def places_of(postings: Array) -> Points:
    y, x = np.divmod(postings % 2**PLACE_BITS, _PLACES)
    return np.asarray((np.column_stack([x, y]) + 0.5) / _PLACES)
