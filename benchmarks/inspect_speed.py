"""What `inspect` costs on one core, beside the paper's network and Tesseract. Needs PyTorch."""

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

import scanproof
from scanproof.documents import stored
from scanproof.documents.source import Page, Source
from scanproof.networks.forgery_options import Size
from scanproof.simulation import captures
from scanproof.tampering import heat
from scanproof.tampering.outcomes import Engine, Revisions
from scanproof.tampering.page import inspect_page
from scanproof.tampering.traces import Traces


def seconds(function, *args, rounds=5):
    times = []
    for _ in range(rounds + 1):
        start = time.perf_counter()
        function(*args)
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:]))


def network_alone(page):
    picture = stored.of_image_file(page)
    heat.logits(Traces.of(picture.picture, picture.quantised))


def main(folder):
    cv2.setNumThreads(1)
    rng = np.random.default_rng(0)
    (sheet,) = captures.rasterised(ENGLISH[0].read_bytes(), [30])
    a4 = cv2.resize(captures.printed(sheet, rng), (2480, 3508))
    scan = np.dstack([captures.scanned(a4, rng)] * 3)
    Image.fromarray(scan).save(path := folder / "a4.jpg", quality=90)
    Image.fromarray(scan[300:2300, 300:1200]).save(folder / "receipt.jpg", quality=90)
    command = [sys.executable, "-m", "scanproof", "inspect", "--quiet", "--jobs", "1"]
    cold = seconds(lambda: subprocess.run([*command, path], capture_output=True), rounds=3)
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"A4 from the command line {cold:.2f} s, largest process {memory:.0f} MB")
    with scanproof.Checker(jobs=1) as checker:
        for file in (path, folder / "receipt.jpg"):
            page = Page(Source(file.name, file), 0)
            ocr, warm = seconds(ocr_route.read, file.read_bytes()), seconds(checker.inspect, file)
            every, alone = (
                seconds(inspect_page, page, Revisions(), Engine(), None, False),
                seconds(network_alone, page),
            )
            print(
                f"{file.name}: warm {warm:.2f} s, Tesseract {ocr:.2f} s; "
                f"all checks {every:.2f} s, the network alone {alone:.2f} s"
            )

    from scanproof.training.forgery import recipe
    from scanproof.training.forgery.network import DocForgeNet

    papers = recipe.exported(DocForgeNet(Size.PAPER), folder / "paper.onnx")  # only to be timed
    tile = Traces.of(scan[400:912, 400:912], None)
    own, full = (seconds(heat.logits, tile, Engine(model)) for model in (None, papers))
    print(f"a 512×512 tile: shipped {own * 1000:.0f} ms, the paper's size {full * 1000:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
