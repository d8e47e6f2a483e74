"""Which blocks lack the earlier JPEG compression that the rest of the page has.

An earlier compression leaves each DCT coefficient near a multiple of its old step, so the page's
histograms on that grid are combs. Pasted or drawn pixels follow instead the histograms of a grid
that was never compressed. The ratio of the two needs no knowledge of the old table, and is close
to 1 everywhere if there was no earlier compression.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scanproof.documents.jpeg import BLOCK_PX, Quantised
from scanproof.pixels import Array, Grey
from scanproof.tampering.spectra import RISING, blocks, spectra

_FREQUENCIES = RISING[1:36]  # the rest are zero in nearly every block
_LOW = 9  # this many of them survive a hard second compression
_BINS = 160
_RANGES = (1, 6, 20, 60, 130)  # darkest to brightest pixel: blocks are compared with their like
_KINDS = 2 * (len(_RANGES) + 1)  # each with and without clipped pixels, which blur the comb
_FIRST_CELLS = np.arange(_KINDS * len(_FREQUENCIES)).reshape(_KINDS, -1) * _BINS
_PSEUDO_COUNT = 2.0  # keeps thinly filled bins from saying anything
_MOST_A_COEFFICIENT = 2.5  # log ratio; neighbouring coefficients fail together
_BLOCKS_AT_ONCE = 8000  # so that a large page is worked through in the cache
_REFERENCE_BLOCKS = 30_000  # histograms without a comb are smooth, and need no more
_GRID_SAMPLE = 400
_GRID_STANDS_OUT = 4.5  # robust deviations; the best of 63 offsets reaches about 3.5 by chance


@dataclass(frozen=True)
class GridEvidence:
    """Natural logs of "edited" against "untouched", for each block of the file's own grid."""

    low: Array
    high: Array
    expected: Array  # what an edit would score in a block of this kind


@dataclass(frozen=True)
class History:
    own_grid: GridEvidence
    other_grid: GridEvidence | None  # there is one if the page was cropped between two saves
    brightness: Array  # the same ratio for the blocks' mean, which is all that blank paper has


def history_of(luminance: Grey, stored: Quantised) -> History:
    own_kinds = _kinds(luminance, (0, 0))
    other = _other_grid(luminance, own_kinds)
    x, y = other or (0, 0)
    never = (_far_from(x), _far_from(y))
    reference = _some_strips(luminance)
    uncompressed, uncompressed_kinds = _spectra_on(reference, never), _kinds(reference, never)
    flat = stored.coefficients.reshape(*own_kinds.shape, -1)
    steps = stored.table.ravel()[_FREQUENCIES].astype(np.float32)
    own_grid = _weighed(
        _cells((band.take(_FREQUENCIES, 2) for band in _bands(flat)), own_kinds),
        _cells((band / steps for band in uncompressed), uncompressed_kinds),
    )
    other_grid = None
    if other:
        shifted = _weighed(
            _cells(_spectra_on(luminance, other), _kinds(luminance, other)),
            _cells(uncompressed, uncompressed_kinds),
        )
        other_grid = GridEvidence(*(_on_own_grid(part, other) for part in vars(shifted).values()))
    return History(own_grid, other_grid, _brightness(flat[..., 0]))


def _some_strips(luminance: Grey) -> Grey:
    """Evenly spread over a large page, and each on its grid."""
    step = luminance.size // (_REFERENCE_BLOCKS * BLOCK_PX**2)
    if step < 2:
        return luminance
    strip_px = 16 * BLOCK_PX  # so that few blocks straddle two strips
    tops = range(0, len(luminance), step * strip_px)
    return np.vstack([luminance[top : top + strip_px] for top in tops])


def _bands(of_blocks: Array) -> list[Array]:
    rows = _BLOCKS_AT_ONCE // of_blocks.shape[1] + 1
    return [of_blocks[top : top + rows] for top in range(0, len(of_blocks), rows)]


def _spectra_on(luminance: Grey, offset: tuple[int, int]) -> list[Array]:
    return [spectra(band, _FREQUENCIES) for band in _bands(blocks(luminance, offset))]


def _kinds(luminance: Grey, offset: tuple[int, int]) -> Array:
    x, y = offset
    rows, columns = (-(-side // BLOCK_PX) for side in luminance.shape)
    block = np.ones((BLOCK_PX, BLOCK_PX), np.uint8)
    ys = np.minimum(np.arange(rows) * BLOCK_PX + y, luminance.shape[0] - 1)
    xs = np.minimum(np.arange(columns) * BLOCK_PX + x, luminance.shape[1] - 1)
    brightest = cv2.dilate(luminance, block, anchor=(0, 0))[ys][:, xs]
    darkest = cv2.erode(luminance, block, anchor=(0, 0))[ys][:, xs]
    is_clipped = (brightest == 255) | (darkest == 0)
    return np.asarray(2 * np.searchsorted(_RANGES, brightest - darkest, "right") + is_clipped)


def _cells(bands: Iterable[Array], kinds: Array) -> Iterator[Array]:
    """Each coefficient's place in the histograms [kind, frequency, magnitude], band by band."""
    for coefficients, own_kinds in zip(bands, _bands(kinds), strict=True):
        magnitudes = cv2.convertScaleAbs(coefficients.reshape(len(coefficients), -1))
        cells = _FIRST_CELLS.take(own_kinds, 0)
        cells += np.minimum(magnitudes, _BINS - 1).reshape(cells.shape)
        yield cells


def _histograms(bands: Iterable[Array]) -> Array:
    counts = np.zeros((_KINDS, len(_FREQUENCIES), _BINS), np.float32)
    for cells in bands:
        counts += np.bincount(cells.ravel(), minlength=counts.size).reshape(counts.shape)
    return counts


def _weighed(seen: Iterable[Array], uncompressed: Iterable[Array]) -> GridEvidence:
    seen = list(seen)
    untouched, edited = _histograms(seen), _histograms(uncompressed)
    totals = untouched.sum(2, keepdims=True)
    shares = edited / np.maximum(edited.sum(2, keepdims=True), 1)
    ratios = np.log((shares * totals + _PSEUDO_COUNT) / (untouched + _PSEUDO_COUNT))
    ratios = ratios.clip(-_MOST_A_COEFFICIENT, _MOST_A_COEFFICIENT)
    halves = np.eye(2, dtype=np.float32)[(np.arange(len(_FREQUENCIES)) >= _LOW).astype(int)]
    low, high = np.moveaxis(np.vstack([ratios.ravel().take(band) @ halves for band in seen]), 2, 0)
    kinds = np.vstack([band[..., 0] for band in seen]) // (len(_FREQUENCIES) * _BINS)
    return GridEvidence(low, high, (shares * ratios).sum((1, 2))[kinds])


def _brightness(means: Array) -> Array:
    levels = means.astype(np.int32) - means.min()
    counts = np.bincount(levels.ravel()).astype(np.float32)[None]
    smooth = cv2.GaussianBlur(counts, (0, 0), 2.5, borderType=cv2.BORDER_REFLECT)
    ratios = np.log((smooth + _PSEUDO_COUNT) / (counts + _PSEUDO_COUNT))[0]
    return np.asarray(ratios.clip(-_MOST_A_COEFFICIENT, _MOST_A_COEFFICIENT)[levels])


def _other_grid(luminance: Grey, kinds: Array) -> tuple[int, int] | None:
    """The offset at which coefficients are near zero far more often than at the others."""
    textured = np.argwhere(kinds[:-2, :-2] >= 2 * 3) * BLOCK_PX
    if len(textured) < 50:
        return None
    ys, xs = textured[:: max(len(textured) // _GRID_SAMPLE, 1)][: 2 * _GRID_SAMPLE].T
    patches = sliding_window_view(luminance, (2 * BLOCK_PX - 1,) * 2)[ys, xs]
    shifted = sliding_window_view(patches, (BLOCK_PX, BLOCK_PX), axis=(1, 2))
    seen = spectra(shifted.reshape(len(ys), BLOCK_PX, BLOCK_PX, -1), _FREQUENCIES)
    zeros = (1 / (1 + seen * seen / 4)).mean(0).mean(-1)
    # A grid also raises its whole row and column of offsets.
    zeros -= np.median(zeros, axis=0)
    zeros -= np.median(zeros, axis=1, keepdims=True)
    deviation = 1.48 * np.median(np.abs(zeros)) + 2e-4
    zeros[0, 0] = 0
    y, x = divmod(int(zeros.argmax()), BLOCK_PX)
    return (x, y) if zeros[y, x] > _GRID_STANDS_OUT * deviation else None


def _far_from(offset: int) -> int:
    """Midway along the longer gap between the file's own grid and one at `offset`."""
    return offset // 2 if offset >= BLOCK_PX // 2 else (offset + BLOCK_PX) // 2


def _on_own_grid(values: Array, offset: tuple[int, int]) -> Array:
    move = np.array([[1, 0, offset[0] / BLOCK_PX], [0, 1, offset[1] / BLOCK_PX]])
    return cv2.warpAffine(np.ascontiguousarray(values), move, values.shape[::-1])
