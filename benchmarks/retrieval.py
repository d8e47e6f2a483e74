"""Finding the original among 20,000 real pages, from simulated scans.

Needs Tesseract.

python benchmarks/retrieval.py WORK_FOLDER     # a second run reuses the archive and the scans
"""

import argparse
import json
import time
import zlib
from collections import defaultdict
from pathlib import Path

import cv2
import duplicates
import numpy as np
import ocr_route
import pypdfium2
from manuals import every_manual

import scanproof
from scanproof.archive import database, layout_search, lookup
from scanproof.archive.entries import Search
from scanproof.documents import reading
from scanproof.documents.source import Page, Source
from scanproof.layout.ink import is_bilevel
from scanproof.simulation import captures
from scanproof.simulation.printer import Printer
from scanproof.simulation.sensor import Sensor

EDITS = ("paragraph added", "paragraph removed", "half the page")
FEWEST_CHARACTERS = 200  # of a query
LEGIBLE = 0.25  # of its words, as Tesseract reads them


def build(work, wanted):
    """Whole files, until `wanted` pages have texts of their own."""
    files = every_manual()
    files = [files[i] for i in np.random.default_rng(0).permutation(len(files))]
    texts, numbers = {}, {}
    with scanproof.Archive(work / "large", jobs=1) as archive:
        for path in files:
            if len(numbers) >= wanted:
                break
            (addition,) = archive.add(path)
            if addition.error or addition.original.sha256 in texts:
                continue
            own = [p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(path)]
            known = [(numbers.setdefault(text, len(numbers)), len(text)) for text in own]
            texts[addition.original.sha256] = {"file": str(path), "pages": known}
    built = {"texts": texts, "distinct": len(numbers)}
    (work / "built.json").write_text(json.dumps(built))


def make_scans(work, built, count):
    """Every page once as it is and once edited."""
    rng = np.random.default_rng(22)
    pages = [
        (sha256, index)
        for sha256, known in built["texts"].items()
        for index, (_, length) in enumerate(known["pages"])
        if length >= FEWEST_CHARACTERS
    ]
    queries, previous = [], None
    for number in range(count):
        sha256, index = pages[rng.integers(len(pages))]
        pdf = Path(built["texts"][sha256]["file"]).read_bytes()
        page = next(captures.rasterised(pdf, [index]))
        sheet = captures.printed(page, rng, Printer.random(rng))
        edit = EDITS[number % len(EDITS)]
        previous, donor = sheet, sheet if previous is None else previous
        for group, paper in (("scan", sheet), (edit, edited(sheet, donor, edit, rng))):
            path = work / f"{number}-{group}.png"
            cv2.imwrite(str(path), captures.scanned(paper, rng, Sensor.scanner(rng)))
            queries.append({"group": group, "file": str(path), "page": [sha256, index]})
    (work / "queries.json").write_text(json.dumps(queries))


def typeset_again(work, built):
    """The scans of duplicates.py in another font and width, if their page is in the archive."""
    (folder := work / "prose").mkdir(exist_ok=True)
    hashes = {known["file"]: sha256 for sha256, known in built["texts"].items()}
    pages = duplicates.prose_pages(duplicates.DOCUMENTS - duplicates.PAIRS)[: duplicates.PAIRS]
    for number, (file, index, text) in enumerate(pages):
        if sha256 := hashes.get(str(file)):
            if not any(folder.glob(pattern := f"reset-{number:03}.*")):
                duplicates.make_scans(folder, number, (file, index, text))
            (path,) = folder.glob(pattern)
            yield {"group": "typeset again", "file": str(path), "page": [sha256, index]}


def some_lines(sheet, rng):
    """The rows from one gap between lines to another, a tenth of the printed height or more."""
    printed = np.flatnonzero((sheet[::2, ::2] < 0.7).sum(1) > 8) * 2
    gaps = printed[:-1][np.diff(printed) > 8] + 4
    if len(gaps) < 3:
        return 0, 0
    top = gaps[rng.integers(len(gaps) // 2)]
    return top, gaps[min(np.searchsorted(gaps, top + np.ptp(printed) / 10), len(gaps) - 1)]


def edited(sheet, donor, edit, rng):
    if edit == "half the page":
        halves = np.array_split(sheet, 2)
        ink = np.array([(half < 0.7).sum() for half in halves])
        return halves[rng.choice(np.flatnonzero(ink >= ink.sum() / 4))]
    top, bottom = some_lines(sheet, rng)
    if edit == "paragraph removed":
        return np.vstack([sheet[:top], sheet[bottom:], np.ones_like(sheet[top:bottom])])
    lines = donor[slice(*some_lines(donor, rng)), : sheet.shape[1]]
    lines = np.pad(lines, ((0, 0), (0, sheet.shape[1] - lines.shape[1])), constant_values=1)
    return np.vstack([sheet[:top], lines, sheet[top:]])[: len(sheet)]


def legible_share(query, built):
    sha256, index = query["page"]
    page = pypdfium2.PdfDocument(built["texts"][sha256]["file"])[index]
    words = set(page.get_textpage().get_text_range().split())
    return len(words & set(ocr_route.read(Path(query["file"]).read_bytes()))) / len(words)


def accuracy(folder, built, queries):
    def text(sha256, index):
        return built["texts"][sha256]["pages"][index][0]

    def texts(candidates):
        return [text(own.sha256, own.index) for own in candidates]

    hits, seconds, listed = defaultdict(list), [], []
    for query in queries:
        path, truth = Path(query["file"]), text(*query["page"])
        scan = reading.render(page := Page(Source(path.name, path), 0))
        start = time.process_time()
        is_first = texts(lookup.candidates(folder, page))[:1] == [truth]
        seconds.append(time.process_time() - start)
        by_landmarks = texts(lookup.candidates(folder, page, Search.BY_LANDMARKS))
        with database.reading(folder) as connection:
            alike = texts(lookup.named(connection, layout_search.scores(connection, scan)))
        groups = [query["group"], f"{query['group']}, {'bilevel' if is_bilevel(scan) else 'grey'}"]
        groups += [f"{own}, held out" for own in groups if zlib.crc32(path.name.encode()) % 3 == 0]
        if is_first or (share := legible_share(query, built)) >= LEGIBLE:
            groups.append(f"{query['group']}, less illegible misses")
        if not is_first:
            print(f"  missed {path.name}: Tesseract reads {share:.0%} of its words", flush=True)
        by_layout = alike[:1] == [truth]
        outcome = is_first, by_landmarks[:1] == [truth], is_first or by_layout, truth in alike
        for group in groups:
            hits[group].append((*outcome, by_layout))
        listed += [len(alike)] * (query["group"] == "scan")
    print(f"{'':42} top 1, without phrases, or paragraphs | paragraphs: hit, first")
    for group, outcomes in sorted(hits.items()):
        figures = "".join(f"{share:9.3f}" for share in np.mean(outcomes, axis=0))
        print(f"{group:42}{figures}   n={len(outcomes)}")
    print(f"From file to ranked candidates: median {np.median(seconds) * 1000:.0f} ms")
    print(f"Paragraphs list {np.mean(listed):.1f} pages a scan")
    pages = sum(len(known["pages"]) for known in built["texts"].values())
    size = (folder / database.FILE_NAME).stat().st_size
    print(f"{pages} pages, {built['distinct']} distinct; index {size / pages / 1000:.1f} kB a page")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--queries", type=int, default=300)
    arguments = parser.parse_args()
    work = arguments.work
    cv2.setNumThreads(1)
    if not (work / "built.json").exists():
        build(work, arguments.pages)
    built = json.loads((work / "built.json").read_text())
    if not (work / "queries.json").exists():
        make_scans(work, built, arguments.queries)
    queries = json.loads((work / "queries.json").read_text())
    accuracy(work / "large", built, [*queries, *typeset_again(work, built)])


if __name__ == "__main__":
    main()
