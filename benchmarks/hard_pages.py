"""Simulated captures that no part of scanproof was tuned to, each with its original."""

import io
from dataclasses import replace

import cv2
import numpy as np
import pypdfium2
from manuals import CHINESE
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from scanproof.simulation import captures
from scanproof.simulation.contracts import random_contract
from scanproof.simulation.fields import smooth_noise
from scanproof.simulation.sensor import Sensor


def first_page(pdf, index=0):
    page, output = pypdfium2.PdfDocument.new(), io.BytesIO()
    page.import_pages(pypdfium2.PdfDocument(pdf), [index])
    page.save(output)
    return output.getvalue()


def illustrated(rng):
    canvas, tones = Canvas(None), 128 + 60 * smooth_noise(rng, (800, 800), 40)
    canvas.drawImage(
        ImageReader(Image.fromarray(tones.clip(0, 255).astype(np.uint8))), 50, 300, 500, 500
    )
    for row, clause in enumerate(random_contract(rng, 10).clauses):
        canvas.drawString(50, 260 - 18 * row, clause.text[:85])
    return canvas.getpdfdata()


def saved(picture, format="JPEG", **options):
    Image.fromarray(picture).save(output := io.BytesIO(), format, **options)
    return output.getvalue()


def hard_pages():
    """By name: the original as a PDF, and the capture as a file."""
    rng = np.random.default_rng(11)
    lease = first_page(random_contract(rng, 9, passages=2).typeset())
    newspaper = first_page(
        replace(random_contract(rng, 60, passages=3), columns=4, size_pt=5.5, charges=()).typeset()
    )
    chinese, halftone = first_page(CHINESE[0].read_bytes(), 60), illustrated(rng)

    def sheet(pdf):
        return captures.printed(next(captures.rasterised(pdf)), rng)

    def scan(pdf, sensor=None):
        return captures.scanned(sheet(pdf), rng, sensor)

    def enlarged(picture, pixels):
        factor = (pixels / np.prod(picture.shape[:2])) ** 0.5
        large = cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC)
        return cv2.subtract(large, rng.integers(0, 6, large.shape, np.uint8))

    fax = scan(lease, Sensor((204, 98), mode="threshold", threshold=0.65, jpeg_quality=0)) > 0
    return {
        "ordinary": (lease, saved(scan(lease))),
        "600 dpi colour": (lease, saved(enlarged(np.dstack([scan(lease)] * 3), 5100 * 6600))),
        "48 MP photo": (lease, saved(enlarged(captures.photographed(sheet(lease), rng), 48e6))),
        "fax": (lease, saved(fax, "TIFF", compression="group4", dpi=(204, 98))),
        "newspaper": (newspaper, saved(scan(newspaper))),
        "Chinese": (chinese, saved(scan(chinese))),
        "halftone": (halftone, saved(scan(halftone, Sensor(mode="dither", noise=0.03)), "PNG")),
    }
