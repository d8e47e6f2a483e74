"""Ten pages of a manual, printed and scanned, with and without a substituted page. Simulated.

python benchmarks/odd_pages.py WORK_FOLDER [--seed N]    # a second run reuses the scans
python benchmarks/odd_pages.py --books text/index.tsv    # real runs of ten pages from one book
"""

import argparse
import csv
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from manuals import CALIBRATION, ENGLISH

import scanproof
from scanproof.simulation import captures
from scanproof.simulation.printer import Printer
from scanproof.simulation.sensor import Sensor

DOCUMENTS, PAGES = 50, 10
SUBSTITUTES = ("another printer", "a copy")


def drifted(printer, rng):
    """No printer turns out two pages exactly alike."""
    spread, density = rng.normal((printer.spread_px, printer.density), (0.015, 0.004))
    return replace(printer, spread_px=spread, density=density)


def make_document(folder, seed):
    """Every fifth starts at the title page. The substitute is a page with text on it."""
    cv2.setNumThreads(1)
    rng = np.random.default_rng(seed)
    manual = rng.choice([*ENGLISH, *CALIBRATION])
    source = pypdfium2.PdfDocument(manual)
    start = int(rng.integers(len(source) - PAGES)) * bool(seed[1] % 5)
    lengths = np.array([source[start + n].get_textpage().count_chars() for n in range(PAGES)])
    swapped = rng.choice(np.flatnonzero(lengths >= min(500, lengths.max())))
    printer, sensor = Printer.random(rng), Sensor.scanner(rng)
    folder.mkdir(parents=True)
    for n, page in enumerate(captures.rasterised(manual.read_bytes(), range(start, start + PAGES))):
        sheets = {"page": captures.printed(page, rng, drifted(printer, rng))}
        if n == swapped:
            sheets["another printer"] = captures.printed(page, rng, Printer.random(rng))
            sheets["a copy"] = captures.printed(captures.scanned(sheets["page"], rng), rng, printer)
        for kind, sheet in sheets.items():
            cv2.imwrite(str(folder / f"{kind}-{n}.png"), captures.scanned(sheet, rng, sensor))


def odd_in(checker, pages):
    return [page.number - 1 for page in checker.odd_pages(pages).pages if page.verdict == "suspect"]


def simulated(checker, work, seed):
    folders = [work / f"{seed}-{number}" for number in range(DOCUMENTS)]
    with ProcessPoolExecutor() as pool:
        missing = [(f, (seed, n)) for n, f in enumerate(folders) if not f.exists()]
        list(pool.map(make_document, *zip(*missing, strict=True)) if missing else [])
    counts = Counter()
    for folder in folders:
        pages = sorted(folder.glob("page-*"))
        counts["uniform, flagged"] += bool(odd_in(checker, pages))
        for kind in SUBSTITUTES:
            (other,) = folder.glob(f"{kind}-*")
            at = int(other.stem[-1])
            counts[f"{kind}, found"] += at in odd_in(
                checker, [*pages[:at], other, *pages[at + 1 :]]
            )
    print({name: count / DOCUMENTS for name, count in counts.items()})


def book_runs(index):
    books = defaultdict(list)
    with index.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            books[row["publication"]] += [index.parent / row["file"]] * (not row["copy"])
    return [
        own[n : n + PAGES] for own in books.values() for n in range(0, len(own) - PAGES + 1, PAGES)
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("work", nargs="?", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--books", type=Path)
    given = parser.parse_args()
    with scanproof.Checker() as warm:
        if given.books:
            flagged = [[run[n].name for n in odd_in(warm, run)] for run in book_runs(given.books)]
            print(f"{sum(map(bool, flagged))} of {len(flagged)} runs:", list(filter(None, flagged)))
        else:
            simulated(warm, given.work, given.seed)
