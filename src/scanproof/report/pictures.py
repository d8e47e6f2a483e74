"""The images in a report. These functions run in workers."""

from dataclasses import dataclass

import cv2
import numpy as np

from scanproof.boxes import Fractions
from scanproof.comparison.outcomes import MESH_SIDE
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.errors import ScanproofError
from scanproof.layout.ink import resized
from scanproof.pixels import Picture, Rect

PREVIEW_PX = 1500  # on the long side
_CROP_PX = 720
_CONTEXT = 0.055, 0.013  # of the page's shorter side: a word to each side, and a line


@dataclass(frozen=True)
class Jpeg:
    data: bytes
    width: int
    height: int


@dataclass(frozen=True)
class Crop:
    image: Jpeg
    box: Fractions  # of the finding, in the crop


@dataclass(frozen=True)
class Drawn:
    page: Jpeg
    crops: list[Crop]
    straightened: Jpeg | None


def draw(
    page: Page, boxes: list[Fractions], mesh: bytes | None = None, longest_px: int = PREVIEW_PX
) -> Drawn:
    """The page, untouched crops around `boxes`, and with a mesh the page straightened."""
    try:
        picture = reading.render(page, pixels=2 * reading.SHEET_PIXELS, colour=True)
    except ScanproofError:
        picture = np.full((440, 340, 3), 200, np.uint8)
    preview = resized(picture, min(longest_px / max(picture.shape), 1))
    straightened = _jpeg(_straightened(preview, mesh), 60) if mesh else None
    return Drawn(_jpeg(preview, 72), [_crop(picture, box) for box in boxes], straightened)


def _crop(picture: Picture, box: Fractions) -> Crop:
    height, width = picture.shape[:2]
    found = Rect.of(picture).part(box)
    around = found.grown(*(max(round(share * min(width, height)), 1) for share in _CONTEXT))
    around = around.within(Rect.of(picture))
    crop = resized(picture[around.window], min(_CROP_PX / max(around.width, around.height), 1))
    return Crop(_jpeg(crop, 92), around.fractions(found))


def _straightened(scan: Picture, mesh: bytes) -> Picture:
    nodes = np.frombuffer(mesh, np.float32).reshape(MESH_SIDE, MESH_SIDE, 2)
    nodes = nodes * np.array(scan.shape[1::-1], np.float32) - 0.5
    width, height = (
        int(np.clip(np.linalg.norm(edge[-1] - edge[0]), 16, 2 * PREVIEW_PX))
        for edge in (nodes[MESH_SIDE // 2], nodes[:, MESH_SIDE // 2])
    )
    steps = (
        ((np.arange(n) + 0.5) * (MESH_SIDE - 1) / n).astype(np.float32) for n in (width, height)
    )
    xs, ys = np.meshgrid(*steps)
    sources = cv2.remap(nodes, xs, ys, cv2.INTER_LINEAR)
    return cv2.remap(
        scan, sources[..., 0], sources[..., 1], cv2.INTER_LINEAR, borderValue=(255,) * 3
    )


def _jpeg(picture: Picture, quality: int) -> Jpeg:
    bgr = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
    data = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return Jpeg(data.tobytes(), picture.shape[1], picture.shape[0])
