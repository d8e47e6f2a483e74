"""Documents that were printed and scanned, with and without a substituted page. Simulated.

python benchmarks/odd_pages.py WORK [--seed N]          # manuals; a second run reuses the scans
python benchmarks/odd_pages.py WORK --contracts PDF...  # those of four pages or more
python benchmarks/odd_pages.py --books text/index.tsv   # real runs of ten pages from one book
python benchmarks/odd_pages.py --speed                  # what the check adds to `inspect`
"""

import argparse
import csv
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from manuals import CALIBRATION, ENGLISH
from skimage import data

import scanproof
from scanproof.age.impressions import impression
from scanproof.age.odd_pages import FEWEST_PAGES
from scanproof.age.oddness import ODD, oddness
from scanproof.pixels import Rect
from scanproof.simulation import captures
from scanproof.simulation.fields import pick
from scanproof.simulation.printer import Printer
from scanproof.simulation.sensor import Sensor

PAGES = 10
SUBSTITUTES = ("another printer", "a copy")
PHOTOS = (data.astronaut, data.brick, data.camera, data.chelsea, data.coffee, data.gravel)


def drifted(printer, rng):
    """No printer turns out two pages exactly alike."""
    spread, density = rng.normal((printer.spread_px, printer.density), (0.015, 0.004))
    return replace(printer, spread_px=spread, density=density)


def cover_from(page, rng):
    """A photo on part or all of the sheet, a title, and a few lines of that page."""
    cover, photo = np.full_like(page, 255), pick(rng, PHOTOS)()
    place = pick(rng, [(0, 0, 1, 1), (0, 0.3, 1, 1), (0.1, 0.3, 0.9, 0.85), (0.3, 0.4, 0.7, 0.7)])
    box = Rect.of(cover).part(place)
    cover[box.window] = cv2.resize(np.atleast_3d(photo)[..., 0], (box.width, box.height))
    lines = np.s_[600 : 600 + pick(rng, [0, 120, 300])]
    cover[lines] = page[lines]
    tone = pick(rng, [0, 90])
    return cv2.putText(cover, "Terms of Business", (300, 500), 2, rng.uniform(2, 6), tone, 9)


def make_document(files, folder, seed):
    """Every fifth starts at the title page, and every third gets a cover to try with it."""
    cv2.setNumThreads(1)
    rng = np.random.default_rng(seed)
    file = rng.choice(files)
    source = pypdfium2.PdfDocument(file)
    count = min(len(source), PAGES)
    start = int(rng.integers(max(len(source) - count, 1))) * bool(seed[1] % 5)
    lengths = np.array([source[start + n].get_textpage().count_chars() for n in range(count)])
    swapped = rng.choice(np.flatnonzero(lengths >= min(500, lengths.max())))
    printer, sensor = Printer.random(rng), Sensor.scanner(rng)
    folder.mkdir(parents=True)
    for n, page in enumerate(captures.rasterised(file.read_bytes(), range(start, start + count))):
        sheets = {"page": captures.printed(page, rng, drifted(printer, rng))}
        if n == swapped:
            sheets["another printer"] = captures.printed(page, rng, Printer.random(rng))
            sheets["a copy"] = captures.printed(captures.scanned(sheets["page"], rng), rng, printer)
        if n == count - 1 and seed[1] % 3 == 0:
            sheets["cover"] = captures.printed(cover_from(page, rng), rng, drifted(printer, rng))
        for kind, sheet in sheets.items():
            cv2.imwrite(str(folder / f"{kind}-{n}.png"), captures.scanned(sheet, rng, sensor))


def odd_among(pages):
    """Each page was measured once, for all the documents that it is tried in."""
    kept = {number: page for number, page in enumerate(pages) if page}
    found = oddness(list(kept.values())) if len(kept) >= FEWEST_PAGES else []
    return [number for number, own in zip(kept, found, strict=False) if own.distance >= ODD]


def outcomes(folder):
    cv2.setNumThreads(1)
    scans = {own.stem: impression(cv2.imread(str(own), 0)) for own in sorted(folder.iterdir())}
    pages = [own for name, own in scans.items() if name.startswith("page")]
    found = {"uniform, flagged": bool(odd_among(pages))}
    for name, own in scans.items():
        kind, at = name[:-2], int(name[-1])
        if kind == "cover":
            found["cover, flagged"] = 0 in odd_among([own, *pages])
        elif kind in SUBSTITUTES:
            found[f"{kind}, found"] = at in odd_among([*pages[:at], own, *pages[at + 1 :]])
    return found


def simulated(given):
    contracts = [own for own in given.contracts if len(pypdfium2.PdfDocument(own)) >= FEWEST_PAGES]
    files, name = (contracts, "contract-") if given.contracts else ([*ENGLISH, *CALIBRATION], "")
    folders = [given.work / f"{name}{given.seed}-{number}" for number in range(given.documents)]
    with ProcessPoolExecutor(given.jobs) as pool:
        missing = {own: (given.seed, n) for n, own in enumerate(folders) if not own.exists()}
        list(pool.map(partial(make_document, files), missing, missing.values()))
        results = defaultdict(dict)
        for folder, found in zip(folders, pool.map(outcomes, folders), strict=True):
            for measure, happened in found.items():
                results[measure][folder.name] = happened
    for measure, own in results.items():
        wrong = [name for name, happened in own.items() if happened != measure.endswith("found")]
        print(f"{measure}: {sum(own.values())} of {len(own)}. Wrong: {' '.join(wrong) or 'none'}")


def book_runs(index):
    books = defaultdict(list)
    with index.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            books[row["publication"]] += [index.parent / row["file"]] * (not row["copy"])
    return [
        own[n : n + PAGES] for own in books.values() for n in range(0, len(own) - PAGES + 1, PAGES)
    ]


def real(runs, jobs):
    with scanproof.Checker(jobs=jobs) as checker:
        pages = [checker.odd_pages(run).pages for run in runs]
    flagged = [
        [
            (path.name, page.distance)
            for path, page in zip(run, own, strict=True)
            if page.verdict == "suspect"
        ]
        for run, own in zip(runs, pages, strict=True)
    ]
    print(f"{sum(map(bool, flagged))} of {len(flagged)} runs:", list(filter(None, flagged)))


def speed():
    cv2.setNumThreads(1)
    rng = np.random.default_rng(0)
    sheets = captures.rasterised(ENGLISH[0].read_bytes(), range(30, 36))
    scans = [
        captures.scanned(cv2.resize(captures.printed(s, rng), (2480, 3508)), rng) for s in sheets
    ]
    start = time.process_time()
    oddness([impression(scan) for scan in scans])
    print(f"{(time.process_time() - start) / len(scans):.3f} s of CPU for a decoded A4 page")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("work", nargs="?", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--documents", type=int, default=50)
    parser.add_argument("--contracts", type=Path, nargs="+", default=[])
    parser.add_argument("--books", type=Path)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--speed", action="store_true")
    given = parser.parse_args()
    if given.speed:
        speed()
    elif given.books:
        real(book_runs(given.books), given.jobs)
    else:
        simulated(given)
