"""Whole pages through a printer and then a sheet feeder or a phone."""

import io
from collections.abc import Iterable, Iterator

import cv2
import numpy as np
import pypdfium2 as pdfium
from numpy.random import Generator
from PIL import Image
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from scanproof.pixels import Array, Grey, Picture, Rect
from scanproof.simulation import SHEET_DPI, lighting
from scanproof.simulation.fields import coordinates, displaced, smooth_noise
from scanproof.simulation.printer import Printer, add_dust
from scanproof.simulation.sensor import Sensor


def rasterised(pdf: bytes, indices: Iterable[int] | None = None) -> Iterator[Grey]:
    """Pages as a printer gets them."""
    document = pdfium.PdfDocument(pdf)
    document.init_forms()
    for index in range(len(document)) if indices is None else indices:
        # Drawn larger and reduced, so that letters are not placed as the comparison places them.
        large = document[index].render(2 * SHEET_DPI / 72, grayscale=True).to_numpy()
        yield cv2.resize(large, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    document.close()


def printed(page: Grey, rng: Generator, printer: Printer | None = None) -> Array:
    return add_dust((printer or Printer()).print(page, rng), rng, specks=12)


def scanned(sheet: Array, rng: Generator, sensor: Sensor | None = None) -> Picture:
    """Askew, a little shrunk, and pulled through at an uneven speed."""
    height, width = sheet.shape[:2]
    pose: Array = cv2.getRotationMatrix2D(
        (width / 2, height / 2), rng.normal(0, 0.6), rng.uniform(1, 1.03)
    )
    pose[:, 2] += rng.normal(0, 12, 2)
    x, y = coordinates(sheet.shape)
    stretch = smooth_noise(rng, (height, 2), 900)[:, :1] * 2.5
    stretch += smooth_noise(rng, (height, 2), 200)[:, :1] * 0.4
    (a, b, c), (d, e, f) = pose.tolist()
    xs, ys = a * x + b * y + c, d * x + e * y + f + stretch
    fed = cv2.remap(sheet, xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_CONSTANT, (1, 1, 1))
    return (sensor or Sensor(white=0.96)).capture(fed, rng)


def photographed(
    sheet: Array, rng: Generator, sensor: Sensor | None = None, *, curl_px: float = 8
) -> Picture:
    """A grey sheet on a desk: at an angle, bent by about `curl_px`, in uneven coloured light."""
    height, width = sheet.shape
    bent = displaced(sheet, *(curl_px * smooth_noise(rng, sheet.shape, 1500) for _ in "xy"))
    bent *= lighting.crease(rng, sheet.shape)
    corners = Rect.of(sheet).corners.astype(np.float32)
    size = round(1.3 * width), round(1.25 * height)
    seen = corners + (0.15 * width, 0.125 * height) + rng.uniform(-0.09, 0.09, (4, 2)) * width
    view = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    scene = lighting.desk(rng, size[::-1]) * 0.7
    cv2.warpPerspective(bent, view, size, scene, borderMode=cv2.BORDER_TRANSPARENT)
    scene *= lighting.shadow(rng, scene.shape)
    tint = rng.uniform(0.8, 1, 3).astype(np.float32)
    camera = sensor or Sensor((210, 210), blur_px=1.1, black=-0.08, white=1.25, sharpen=0.8)
    return camera.capture(scene[..., None] * tint, rng)


def as_pdf(pages: Iterable[Picture]) -> bytes:
    """As a scanner saves it: one JPEG a page."""
    output = io.BytesIO()
    rl_config.useA85 = 0
    canvas = Canvas(output, invariant=1)
    for page in pages:
        jpeg = io.BytesIO()
        Image.fromarray(page).save(jpeg, "JPEG", quality=85)
        jpeg.seek(0)
        size = page.shape[1] * 72 / SHEET_DPI, page.shape[0] * 72 / SHEET_DPI
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(jpeg), 0, 0, *size)
        canvas.showPage()
    canvas.save()
    return output.getvalue()
