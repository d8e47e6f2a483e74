"""Simulated scans of invoices from one template, a few of which were handed in twice.

python benchmarks/duplicate_invoices.py WORK_FOLDER
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np

import scanproof
from scanproof.report.pairs import label
from scanproof.simulation import captures
from scanproof.simulation.invoices import invoice
from scanproof.simulation.printer import Printer
from scanproof.simulation.sensor import Sensor

INVOICES, TWICE, ONE_DIGIT = 150, 30, 60


def scanned(path, pdf, seed):
    cv2.setNumThreads(1)
    if not path.exists():
        rng = np.random.default_rng(seed)
        sheet = captures.printed(next(captures.rasterised(pdf)), rng, Printer.random(rng))
        cv2.imwrite(str(path), captures.scanned(sheet, rng, Sensor.scanner(rng)))
    return path


def with_one_digit_changed(number, rng):
    digits, place = list(str(number)), rng.integers(1, 6)
    digits[place] = str((int(digits[place]) + rng.integers(1, 10)) % 10)
    return int("".join(digits))


def main(work):
    work.mkdir(exist_ok=True)
    rng = np.random.default_rng(100)
    numbers = rng.choice(np.arange(100_000, 999_999), INVOICES, replace=False).tolist()
    pdfs = {f"{number}-a": invoice(number) for number in numbers}
    pdfs |= {f"{number}-b": invoice(number) for number in numbers[:TWICE]}
    for number in numbers[:ONE_DIGIT]:
        pdfs[f"{number}-c"] = invoice(number, fixed_charges=True)
        pdfs[f"{number}-d"] = invoice(with_one_digit_changed(number, rng), fixed_charges=True)
    with ProcessPoolExecutor() as pool:
        names = [work / f"{name}.png" for name in pdfs]
        paths = list(pool.map(scanned, names, pdfs.values(), range(1000, 1000 + len(pdfs))))
    pairs = scanproof.find_duplicates(*paths[: INVOICES + TWICE]).pairs
    for title, are_same in ((f"Of {TWICE} handed in twice", True), ("Other pairs", False)):
        own = [p for p in pairs if (Path(p.a).name[:6] == Path(p.b).name[:6]) == are_same]
        print(f"{title}:", dict(Counter(map(label, own))))
    near, outcomes = paths[INVOICES + TWICE :], Counter()
    with scanproof.Checker() as checker:
        for a, b in zip(near[::2], near[1::2], strict=True):
            outcomes.update(
                [label(pair) for pair in checker.find_duplicates(a, b).pairs] or ["none"]
            )
    print(f"Of {ONE_DIGIT} pairs that differ in one digit:", dict(outcomes))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
