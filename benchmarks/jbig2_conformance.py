"""The JBIG2 symbol decoder against expected bitmaps and against PDFium.

python benchmarks/jbig2_conformance.py index.tsv     # with the columns file and expected
"""

import csv
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pikepdf
import pypdfium2
from PIL import Image

from scanproof.documents import reading
from scanproof.documents.jbig2 import segments, symbols
from scanproof.documents.jbig2.reader import Jbig2Error, field
from scanproof.documents.jbig2.text_regions import Placed, paint
from scanproof.documents.source import Source


def pictures(path):
    """Each JBIG2 picture's segments, and PDFium's drawing of it."""
    with pikepdf.open(path) as pdf:
        for page, loaded in zip(pdf.pages, pypdfium2.PdfDocument(path), strict=True):
            drawn = [o for o in loaded.get_objects([3]) if "JBIG2Decode" in o.get_filters()]
            for picture, stream in zip(drawn, segments.of_pdf_page(page), strict=True):
                try:
                    ink = np.asarray(picture.get_bitmap().to_pil().convert("L")) < 128
                except pypdfium2.PdfiumError:
                    ink = np.zeros(picture.get_px_size()[::-1], bool)
                yield (
                    stream,
                    ~ink if picture.get_metadata().colorspace == 0 else ink,
                )  # a stencil mask


def composed(stream, shape):
    info = next(segment for segment in stream if segment.type == segments.Type.PAGE)
    canvas = np.full(shape, field(info.data[16], 2), np.uint8)
    for region in symbols.text_regions(stream):
        paint(canvas, Placed(region.box, region.drawn()), region.outer_operator)
    return canvas > 0


def main(index):
    counts = Counter()
    with index.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for row in (row for row in rows if row["file"].endswith((".jb2", ".jbig2", ".pdf"))):
        with tempfile.TemporaryDirectory() as scratch:
            source = Source(row["file"], index.parent / row["file"])
            for stream, ink in pictures(reading.open_document(source, Path(scratch)).source.path):
                truth, checks = ink, {}
                if row["expected"].endswith(".bmp"):
                    truth = (
                        np.asarray(Image.open(index.parent / row["expected"]).convert("L")) < 128
                    )
                    checks["PDFium, wrapped, as expected"] = np.array_equal(ink, truth)
                if symbols.is_symbol_coded(stream):
                    name = "symbols " + ("as PDFium" if truth is ink else "as expected")
                    try:
                        checks[name] = np.array_equal(composed(stream, truth.shape), truth)
                    except Jbig2Error as error:
                        checks[name] = False
                        print(row["file"], error)
                for name, agrees in checks.items():
                    counts[name, agrees] += 1
                    if not agrees:
                        print(row["file"], "fails:", name)
    for name in sorted({name for name, _ in counts}):
        print(f"{name}: {counts[name, True]} of {counts[name, True] + counts[name, False]}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
