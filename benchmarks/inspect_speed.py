"""What `inspect` costs, beside the paper's network and Tesseract. Needs PyTorch."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import ocr_route
from manuals import ENGLISH
from PIL import Image

from scanproof.documents import stored
from scanproof.documents.source import Page, Source
from scanproof.networks.forgery_options import Size
from scanproof.simulation import captures
from scanproof.tampering import heat
from scanproof.tampering.outcomes import Engine, Revisions
from scanproof.tampering.page import inspect_page
from scanproof.tampering.places import survey
from scanproof.tampering.traces import Traces

PAGES = 15


def seconds(function, *args, rounds=5):
    times = []
    for _ in range(rounds + 1):
        start = time.perf_counter()
        function(*args)
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:]))


def finished(*command):
    assert subprocess.run([sys.executable, *command], capture_output=True).returncode in (0, 1)


def scans(count):
    rng = np.random.default_rng(0)
    for sheet in captures.rasterised(ENGLISH[0].read_bytes(), range(30, 30 + count)):
        a4 = cv2.resize(captures.printed(sheet, rng), (2480, 3508))
        yield np.dstack([captures.scanned(a4, rng)] * 3)


def whole_processes(pdf):
    pdf.write_bytes(captures.as_pdf(scans(PAGES)))
    commands = {
        "inspect": ("-m", "scanproof", "inspect", pdf),
        "of which odd pages": ("-m", "scanproof", "age", "odd-pages", pdf),
        "Tesseract": (ocr_route.__file__, pdf, pdf),
    }
    for name, command in commands.items():
        print(f"{PAGES} pages, {name}: {seconds(finished, *command, rounds=3):.1f} s", flush=True)


def pixel_checks(page):
    picture = stored.of_image_file(page)
    survey(Traces.of(picture.picture, picture.quantised))


def main(folder):
    cv2.setNumThreads(1)
    (scan,) = scans(1)
    Image.fromarray(scan).save(path := folder / "a4.jpg", quality=90)
    Image.fromarray(scan[300:2300, 300:1200]).save(folder / "receipt.jpg", quality=90)
    cold = seconds(finished, "-m", "scanproof", "inspect", "--jobs", "1", path, rounds=3)
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"A4 from the command line {cold:.2f} s, largest process {memory:.0f} MB")
    whole_processes(folder / "scan.pdf")
    for file in (path, folder / "receipt.jpg"):
        page = Page(Source(file.name, file), 0)
        every = seconds(inspect_page, page, Revisions(), Engine(), None, False)
        alone = seconds(pixel_checks, page)
        ocr = seconds(ocr_route.read, file.read_bytes())
        print(f"{file.name}: {every:.2f} s, pixel checks {alone:.2f} s, Tesseract {ocr:.2f} s")

    from scanproof.training.forgery import recipe
    from scanproof.training.forgery.network import DocForgeNet

    papers = recipe.exported(DocForgeNet(Size.PAPER), folder / "paper.onnx")  # only to be timed
    tile = Traces.of(scan[400:912, 400:912], None)
    own, full = (seconds(heat.logits, tile, Engine(model)) for model in (None, papers))
    print(f"a 512×512 tile: shipped {own * 1000:.0f} ms, the paper's size {full * 1000:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
