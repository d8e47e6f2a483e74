"""Ranking archived pages that share their landmarks, without comparing the scan with them all."""

import json
from collections.abc import Callable
from sqlite3 import Connection

import cv2
import numpy as np

from scanproof.comparison.original import Original
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.errors import UnreadableError
from scanproof.pixels import Array, Grey, Ink, Rect
from scanproof.registration.alignment import align
from scanproof.registration.warp import Scan
from scanproof.retrieval import fine_print
from scanproof.retrieval.arrangements import levelled_ink

# What one wrong character costs, roughly, by the index's signs and by the pixels.
_CHARACTER_MISFIT, _CHARACTER_RESIDUAL = 1000, 200_000
_TIED = 1.5  # characters; the signs cannot tell every digit from every other
_FEW, _MOST_DRAWN = 3, 40
_MOST_FRAMES, _OTHER_FRAME = (
    3,
    15,
)  # with that many more wrong characters, a page may just be shifted


def wrong_characters(
    connection: Connection, rivals: list[int], scan: Grey, page_of: Callable[[int], Page]
) -> dict[int, float]:
    """About how many more characters differ on each page than on the best.

    The scan is laid over the first of them, and over the next few if they lie otherwise on the
    sheet. Empty if it fits none.
    """
    rows = connection.execute(
        "SELECT page, signs FROM fine_print WHERE page IN (SELECT value FROM json_each(?))",
        [json.dumps(rivals)],
    ).fetchall()
    ids, signs = [id_ for id_, _ in rows], [data for _, data in rows]
    misfits, levels = np.full(len(rows), np.inf), Scan(scan)
    frames: dict[float, Ink] = {}  # by the least misfit in each
    try:
        for id_ in (id_ for id_ in rivals[:_MOST_FRAMES] if id_ in ids):
            own = misfits[ids.index(id_)]
            if frames and own < misfits.min() + _OTHER_FRAME * _CHARACTER_MISFIT:
                continue
            if (laid := _laid_over(page_of(id_), levels)) is not None:
                in_frame = fine_print.misfits(fine_print.spectra(laid), signs)
                misfits, frames[in_frame.min()] = np.minimum(misfits, in_frame), laid
        if not frames:
            return {}
        wrong = (misfits - misfits.min()) / _CHARACTER_MISFIT
        tied = np.argsort(wrong, kind="stable")[: min((wrong < _TIED).sum(), _MOST_DRAWN)]
        if len(tied) > _FEW:
            residuals = np.array([_residual(frames[min(frames)], page_of(ids[n])) for n in tied])
            wrong[tied] = (residuals - residuals.min()) / _CHARACTER_RESIDUAL
    except UnreadableError, OSError, KeyError:  # reported if that original comes to be compared
        return {}
    return dict(zip(ids, wrong.tolist(), strict=True))


def _laid_over(page: Page, scan: Scan) -> Ink | None:
    original = Original(page)
    alignment = align(original, scan)
    return (
        levelled_ink(scan.seen_through(alignment.warp, Rect.of(original.image)))
        if alignment
        else None
    )


def _residual(laid: Ink, page: Page) -> float:
    own = cv2.resize(levelled_ink(reading.render(page)), laid.shape[::-1])
    return cv2.norm(_strokes(laid), _strokes(own), cv2.NORM_L2SQR)


def _strokes(ink: Ink) -> Array:
    """Without the local mean, so that heavy print does not favour the digits with most ink."""
    return cv2.subtract(ink, cv2.blur(ink, (5, 5)), dtype=cv2.CV_16S)
