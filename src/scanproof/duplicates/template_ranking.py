"""Among many pages from one template, which have the same data.

Landmarks cannot tell them apart, and comparing every two would take too long. So each is laid over
one of them, and described by its fine print where the others vary.
"""

from collections.abc import Sequence

import numpy as np

from scanproof.documents.source import Page
from scanproof.duplicates.links import view_between
from scanproof.duplicates.outcomes import Fingerprint
from scanproof.duplicates.overlays import LAID_OUT_ALIKE, SizedPage, laid_together
from scanproof.layout.ink import halved
from scanproof.pixels import Array
from scanproof.retrieval import fine_print

_VARYING = 0.06  # the share of the printed cells that is kept
_ROWS_AT_ONCE = 500


def fine_prints(
    frame: tuple[Page, Fingerprint], pages: Sequence[tuple[Page, Fingerprint]]
) -> list[Array | None]:
    """[cell, frequency] of each page as it lies over `frame`; None if it does not fit there."""
    first = SizedPage.of(frame[0], frame[1].letter_px)

    def spectra(page: Page, own: Fingerprint) -> Array | None:
        view = view_between(frame[1], own)
        laid = laid_together(
            first, SizedPage.of(page, own.letter_px), view.homographies if view else []
        )
        if laid is None or laid.agreement < LAID_OUT_ALIKE:
            return None
        seen = laid.pair.scan[laid.pair.page.window]
        return (fine_print.spectra(255 - halved(seen)) / 12).astype(np.int8)

    return [spectra(*page) for page in pages]


def nearest(spectra: Sequence[Array], count: int) -> Array:
    """[page, rank]: the numbers of the others that are likest each. Takes [cell, frequency]."""
    printed = sum(np.abs(own).sum(1) > 12 for own in spectra) > 0.02 * len(spectra)
    pages = np.array([own[printed] for own in spectra], np.float32)
    pages -= pages.mean(0)
    spread = np.square(pages).mean((0, 2))
    varies = spread >= np.quantile(np.append(spread, 0), 1 - _VARYING)
    steady, data = (pages[:, chosen].reshape(len(pages), -1) for chosen in (~varies, varies))
    if steady.size:
        # How bold a scan is changes all its cells alike. By rank, so that no one page decides it.
        effect = np.linalg.svd(steady[:, :: steady.shape[1] // 400 + 1], full_matrices=False)[0][
            :, 0
        ]
        effect = effect.argsort().argsort() - (len(effect) - 1) / 2
        data -= np.outer(effect, effect @ data / (effect @ effect))
    data /= np.linalg.norm(data, axis=1, keepdims=True) + 1e-6
    ranks = []
    for start in range(0, len(data), _ROWS_AT_ONCE):
        likeness = data[start : start + _ROWS_AT_ONCE] @ data.T
        np.fill_diagonal(likeness[:, start:], -2)
        ranks.append(np.argsort(-likeness, axis=1)[:, : min(count, len(data) - 1)])
    return np.vstack(ranks)
