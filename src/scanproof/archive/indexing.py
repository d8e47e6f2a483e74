"""From a page of an original to its entry in the index.

Stored archives depend on every number here and in the modules that this calls. Changing one needs
a new `database.FORMAT`, and a migration to it.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from scanproof.archive import posting_lists, postings
from scanproof.archive.entries import PageIndex
from scanproof.documents import reading
from scanproof.documents.source import Page, Source
from scanproof.layout.blankness import is_blank
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Array, Grey, Points
from scanproof.retrieval import fine_print, paragraphs, phrases
from scanproof.retrieval.arrangements import KEYED_PIXELS, arrangements, levelled_ink, word_points
from scanproof.retrieval.tokens import tokens_of_text

_KEYS_A_PAGE = 340  # each takes about 15 bytes
_MOST_TOKENS = 600
_PLACES = 2 ** (postings.PLACE_BITS // 2)  # along each side
_SURELY_PRINTED = 60  # words


def index_pages(source: Source, indices: Sequence[int]) -> list[PageIndex]:
    # Drawn at twice the size that is needed, since small type is drawn bolder than it prints.
    pages = reading.render_each(source, indices, pixels=4 * KEYED_PIXELS)
    texts = reading.texts(source, indices)
    return [
        index_page(picture, partial(_tokens, Page(source, index), text, picture))
        for index, picture, text in zip(indices, pages, texts, strict=True)
    ]


def index_page(page: Grey, read_tokens: Callable[[], bytes] = bytes) -> PageIndex:
    ink = levelled_ink(page)
    words = word_points(ink)
    found, layout = arrangements(ink, words), paragraphs.describe(ink, words)
    x, y = (found.centres[:_KEYS_A_PAGE] * _PLACES).astype(np.int64).T
    landmarks = found.keys[:_KEYS_A_PAGE] << postings.KEY_SHIFT | y * _PLACES + x
    tokens = read_tokens() if len(words) >= _SURELY_PRINTED else b""
    return PageIndex(
        is_blank=len(words) < _SURELY_PRINTED and is_blank(sheet_sized(page)),
        postings=landmarks.tolist() + phrase_postings(tokens),
        paragraphs=layout.tobytes(),
        fine_print=fine_print.signs(ink),
        tokens=tokens,
    )


def phrase_postings(tokens: bytes) -> list[int]:
    """With the page still 0. A phrase's place is the number of its first word."""
    found = phrases.sampled(tokens)
    return list((~found.keys << postings.KEY_SHIFT | found.starts).tolist())


def tokens_on(page: Page) -> bytes:
    (text,) = reading.texts(page.source, [page.index])
    return _tokens(page, text, None)


def _tokens(page: Page, text: str, picture: Grey | None) -> bytes:
    """A text layer is good enough here, since a page that it points to is read from its pixels."""
    if len(tokens := tokens_of_text(text)) >= _SURELY_PRINTED / 2:
        return tokens[:_MOST_TOKENS]
    from scanproof.deciphering import skimming  # Numba is slow to load
    from scanproof.layout import pieces

    picture = pieces.flat_picture(page)[0].picture if picture is None else picture
    return skimming.skimmed(picture, pieces.components_of(picture)).tokens[:_MOST_TOKENS]


def points_of(landmarks: Array) -> Points:
    """Where their postings say that they lie, in fractions of the page."""
    y, x = np.divmod(posting_lists.places_of(landmarks), _PLACES)
    return np.asarray((np.column_stack([x, y]) + 0.5) / _PLACES)
