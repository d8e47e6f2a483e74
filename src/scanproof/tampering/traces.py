"""What a stored page offers as evidence, and the form in which the forgery network takes it."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from scanproof.documents.jpeg import BLOCK_PX, Quantised
from scanproof.pixels import Array, Grey, Mask, Picture, Rect
from scanproof.tampering.history import GridEvidence, History, history_of
from scanproof.tampering.spectra import blocks, spectra

LARGEST_COEFFICIENT = 20
HISTORY_CHANNELS = 8
NETWORK_STRIDE_PX = 32  # the sides of an input are multiples of this
_GRAIN = np.arcsinh(np.arange(-2040, 2041, dtype=np.float32) / 8) / 2
GLANCED_GRAIN = 127  # the screening network takes the grain from a byte
_BYTE_GRAIN = _GRAIN[2040 + np.arange(-128, 128).clip(-GLANCED_GRAIN)]
_FLAT = 2  # grey levels
_TONES = np.arange(256, dtype=np.float32) / 64 - 3
_NEIGHBOURS = np.array([[-1, -1, -1], [-1, 8, -1], [-1, -1, -1]], np.float32)


@dataclass(frozen=True)
class Traces:
    picture: Picture  # RGB
    luminance: Grey
    stored: Quantised
    history: History

    @classmethod
    def of(cls, picture: Picture, stored: Quantised | None) -> Self:
        """A file without loss counts as a JPEG whose table is all ones."""
        rgb = cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB) if picture.ndim == 2 else picture
        luminance = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        if stored is None:
            rounded = np.rint(spectra(blocks(luminance))).astype(np.int16)
            shape = (BLOCK_PX, BLOCK_PX)
            stored = Quantised(rounded.reshape(*rounded.shape[:2], *shape), np.ones(shape))
        return cls(rgb, luminance, stored, history_of(luminance, stored))


class NetworkInput:
    """A page's traces, from which windows on the JPEG grid are cut."""

    def __init__(self, traces: Traces, desk: Mask | None = None) -> None:
        self.box, self._desk = Rect.of(traces.luminance), desk
        self._picture, self._luminance = traces.picture, traces.luminance
        self._coefficients = traces.stored.coefficients
        self._table = traces.stored.table.astype(np.float32)
        history = traces.history
        none = np.zeros_like(history.brightness)
        other = history.other_grid or GridEvidence(none, none, none)
        maps = [*vars(history.own_grid).values(), *vars(other).values(), 2 * history.brightness]
        maps.append(none + 2 * (history.other_grid is not None))
        self._history = np.arcsinh(np.stack(maps, axis=-1, dtype=np.float32) / 2)

    def is_bare(self, box: Rect) -> bool:
        """It lies wholly on the desk, or holds neither print nor grain."""
        desk = self._desk
        if desk is not None and desk[box.scaled(len(desk) / self.box.height).grown(1).window].all():
            return True
        darkest, brightest, *_ = cv2.minMaxLoc(self._luminance[box.window])
        return brightest - darkest <= _FLAT

    def stored(self, box: Rect) -> dict[str, Array]:
        """A window with its pixels still as bytes. Past the page's edge, the page is mirrored."""
        magnitudes = np.abs(_cut(self._coefficients, _in_blocks(box)))
        return {
            "picture": _cut(self._picture, box),
            "coefficients": np.minimum(magnitudes, LARGEST_COEFFICIENT).astype(np.uint8),
            "table": self._table,
            "history": _cut(self._history, _in_blocks(box)).transpose(2, 0, 1),
        }

    def window(self, box: Rect) -> dict[str, Array]:
        """For the forgery network, channels first."""
        arrays = self.stored(box)
        rgb = arrays.pop("picture")
        # The pixel noise, magnified: flat fills and foreign grain differ by a grey level or two.
        edges = cv2.filter2D(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), cv2.CV_16S, _NEIGHBOURS)
        pixels = np.empty((4, box.height, box.width), np.float32)
        _GRAIN.take(np.asarray(edges, np.int16) + 2040, out=pixels[3], mode="clip")
        for plane, colour in zip(pixels, cv2.split(rgb), strict=False):
            cv2.LUT(colour, _TONES, plane)
        return {"pixels": pixels, **arrays}

    def glance(self, box: Rect) -> dict[str, Array]:
        """For the screening network: tone and grain in grey, and one colour for each block."""
        grey = _cut(self._luminance, box)
        pixels = np.empty((2, box.height, box.width), np.float32)
        cv2.LUT(grey, _TONES, pixels[0])
        cv2.LUT(cv2.filter2D(grey, -1, _NEIGHBOURS, delta=128), _BYTE_GRAIN, pixels[1])
        colour = _cut(self._picture[::BLOCK_PX, ::BLOCK_PX], _in_blocks(box))
        return {
            "pixels": pixels,
            "colour": _TONES[colour.transpose(2, 0, 1)],
            "table": self._table,
            "history": _cut(self._history, _in_blocks(box)).transpose(2, 0, 1),
        }


def _in_blocks(box: Rect) -> Rect:
    return Rect(*(edge // BLOCK_PX for edge in box))


def _cut(array: Array, box: Rect) -> Array:
    part = array[box.window]
    missing = [(0, box.height - part.shape[0]), (0, box.width - part.shape[1])]
    if missing == [(0, 0), (0, 0)]:
        return part
    return np.pad(part, missing + [(0, 0)] * (array.ndim - 2), "symmetric")
