"""The patterns beside scikit-image's, and whether resolution or file type leak into a label.

python benchmarks/age.py dated/index.tsv    # real pages, with `file`, `year` and `publication`
"""

import csv
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from skimage.feature import local_binary_pattern

import scanproof
from scanproof.age.patterns import histogram, local_binary_patterns
from scanproof.report.skill import account


def patterns(images):
    histogram(local_binary_patterns(images[0]))
    start = time.process_time()
    own = [histogram(local_binary_patterns(image)) for image in images]
    middle = time.process_time()
    peer = [
        np.bincount(local_binary_pattern(image, 8, 1).astype(int).ravel(), minlength=256)
        / image.size
        for image in images
    ]
    ratio = (time.process_time() - middle) / (middle - start)
    print(f"Histograms agree: {np.allclose(own, peer)}; {ratio:.0f} times as fast")


def fitted(folder, column, rows):
    with (folder / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("file", column, "source"), *rows])
    return scanproof.AgeModel.fit(folder / "labels.csv").skill


def leak(folder, rows, images):
    """Labels that mean nothing, with one of them saved smaller and as coarse JPEG."""
    sources = sorted({(row["year"], row["publication"]) for row in rows})
    labelled = []
    for number, (row, image) in enumerate(zip(rows, images, strict=True)):
        is_coarse = sources.index((row["year"], row["publication"])) % 2
        path = folder / f"{number}.{'jpg' if is_coarse else 'png'}"
        if is_coarse:
            image = cv2.resize(image, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
        cv2.imwrite(str(path), image, [cv2.IMWRITE_JPEG_QUALITY, 50] if is_coarse else [])
        labelled.append((path, path.suffix, row["publication"]))
    print("Labelled by file type:", *account(fitted(folder, "label", labelled)), sep="\n")


if __name__ == "__main__":
    index = Path(sys.argv[1]).absolute()
    with index.open(encoding="utf-8") as file, tempfile.TemporaryDirectory() as scratch:
        listed = list(csv.DictReader(file, delimiter="\t"))
        paths = [index.parent / row["file"] for row in listed]
        pages = [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths]
        patterns(pages)
        dated = [(p, row["year"], row["publication"]) for p, row in zip(paths, listed, strict=True)]
        print(*account(fitted(Path(scratch), "year", dated)), sep="\n")
        leak(Path(scratch), listed, pages)
