"""Finding the original among 20,000 real pages, from simulated scans.

Needs faiss-cpu and Tesseract.

python benchmarks/retrieval.py WORK_FOLDER     # a second run reuses the archive and the scans
"""

import argparse
import json
import shutil
import time
from collections import defaultdict
from pathlib import Path

import cv2
import faiss
import numpy as np
import ocr_route
import pypdfium2
from manuals import every_manual

import scanproof
from scanproof.archive import database, lookup, voting
from scanproof.documents import reading
from scanproof.documents.source import Page, Source
from scanproof.retrieval import paragraphs
from scanproof.retrieval.arrangements import arrangements, levelled_ink, word_points
from scanproof.retrieval.paragraphs import Step
from scanproof.simulation import captures
from scanproof.simulation.printer import Printer
from scanproof.simulation.sensor import Sensor

EDITS = ("paragraph added", "paragraph removed", "half the page")
FEWEST_CHARACTERS = 200  # of a query


def build(work, wanted):
    """Whole files, until `wanted` pages have texts of their own. A copy is kept at a tenth."""
    files = every_manual()
    files = [files[i] for i in np.random.default_rng(0).permutation(len(files))]
    texts, numbers, seconds, small = {}, {}, 0.0, []
    with scanproof.Archive(work / "large", jobs=1) as archive:
        for path in files:
            if len(numbers) >= wanted:
                break
            start = time.perf_counter()
            (addition,) = archive.add(path)
            seconds += time.perf_counter() - start
            if addition.error or addition.original.sha256 in texts:
                continue
            own = [p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(path)]
            known = [(numbers.setdefault(text, len(numbers)), len(text)) for text in own]
            texts[addition.original.sha256] = {"file": str(path), "pages": known}
            if not small and len(numbers) >= wanted / 10:
                small = list(texts)
                shutil.copytree(work / "large", work / "small")
    built = {"texts": texts, "small": small, "distinct": len(numbers), "seconds": seconds}
    (work / "built.json").write_text(json.dumps(built))


def make_scans(work, built, count):
    """Every page once as it is and once edited. The first fifth are from the small archive."""
    rng = np.random.default_rng(1)
    pages = [
        (sha256, index)
        for sha256, known in built["texts"].items()
        for index, (_, length) in enumerate(known["pages"])
        if length >= FEWEST_CHARACTERS
    ]
    early = [page for page in pages if page[0] in built["small"]]
    queries, previous = [], None
    for number in range(count):
        among = early if number < count // 5 else pages
        sha256, index = among[rng.integers(len(among))]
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


def described(query):
    page = Page(Source(query["file"], Path(query["file"])), 0)
    ink = levelled_ink(reading.render(page))
    words = word_points(ink)
    return page, arrangements(ink, words), paragraphs.describe(ink, words)


def legible_share(query, built):
    sha256, index = query["page"]
    page = pypdfium2.PdfDocument(built["texts"][sha256]["file"])[index]
    words = set(page.get_textpage().get_text_range().split())
    return len(words & set(ocr_route.read(Path(query["file"]).read_bytes()))) / len(words)


def accuracy(folder, built, queries):
    def text(sha256, index):
        return built["texts"][sha256]["pages"][index][0]

    with database.reading(folder) as connection:
        rows = connection.execute("SELECT id, sha256, position, paragraphs FROM pages").fetchall()
        text_of = {id_: text(sha256, index) for id_, sha256, index, _ in rows}
        texts = np.array(list(text_of.values()))
        layouts = np.zeros((len(rows), 60), paragraphs.PARAGRAPH)
        for layout, (*_, data) in zip(layouts, rows, strict=True):
            own = np.frombuffer(data, paragraphs.PARAGRAPH)
            layout[: len(own)] = own
        hits, ablation, seconds = defaultdict(list), defaultdict(list), []
        for query in queries:
            (page, found, layout), truth = described(query), text(*query["page"])
            start = time.process_time()
            both = [text(c.sha256, c.index) for c in lookup.candidates(folder, page)[:1]]
            seconds.append(time.process_time() - start)
            voted = [text_of[id_] for id_ in voting.scores(connection, found)][:1]
            alike = texts[paragraphs.passing(layout, layouts)]
            tones = "bilevel" if len(np.unique(reading.render(page)[::9])) == 2 else "grey"
            for group in (query["group"], f"{query['group']}, {tones}"):
                hits[group].append((both == [truth], voted == [truth], truth in alike))
            if both != [truth]:
                share = legible_share(query, built)
                print(f"  missed {Path(query['file']).name}: OCR reads {share:.0%} of its words")
            for left_out in (None, *Step) if query["group"] == "scan" else ():
                start = time.process_time()
                kept = texts[paragraphs.passing(layout, layouts, set(Step) - {left_out})]
                taken = time.process_time() - start
                ablation[left_out].append((truth in kept, (kept == truth).sum(), len(kept), taken))
    print("queries                      top-1   landmarks alone, one scale   paragraphs (hit rate)")
    for group, outcomes in sorted(hits.items()):
        both, voted, alike = np.mean(outcomes, axis=0)
        print(f"{group:27} {both:6.3f} {voted:17.3f} {alike:27.3f}   n={len(outcomes)}")
    print(f"from file to ranked candidates: median {np.median(seconds) * 1000:.0f} ms")
    for left_out, outcomes in ablation.items():
        hit, right, kept, taken = np.mean(outcomes, axis=0)
        name = f"without {left_out}" if left_out else "all four steps"
        print(f"{name:18} hit rate {hit:.3f}  precision {right / kept:.4f}  {taken * 1000:.1f} ms")


def speed(work, built, queries):
    scans = [query for query in queries if query["group"] == "scan"]
    asked = [described(query)[1:] for query in scans[: len(scans) // 5]]
    faiss.omp_set_num_threads(1)
    vectors = np.random.default_rng(2).random((built["distinct"], 2048), np.float32)
    rival = faiss.IndexFlatL2(2048)
    rival.add(vectors)

    def look_up(size, found, layout):
        with database.reading(work / size) as connection:
            return voting.scores(connection, found), lookup.alike_in_layout(connection, layout)

    searches = {
        "lookup, a tenth of the pages": lambda query: look_up("small", *query),
        "lookup, all pages": lambda query: look_up("large", *query),
        "exact FAISS, all pages": lambda _: rival.search(vectors[:1], 5),
    }
    times = defaultdict(list)
    for name, search in [*searches.items()] * 5:
        start = time.process_time()
        for query in asked:
            search(query)
        times[name].append((time.process_time() - start) / len(asked))
    for name, rounds in times.items():
        print(f"{name:30} mean {np.median(rounds) * 1000:.2f} ms")

    pages = sum(len(known["pages"]) for known in built["texts"].values())
    size = (work / "large" / database.FILE_NAME).stat().st_size
    print(f"{pages} pages, {built['distinct']} distinct; index {size / pages / 1000:.2f} kB a page")
    start = time.perf_counter()
    for query in scans[-12:]:
        ocr_route.read(Path(query["file"]).read_bytes())
    ocr, adding = (time.perf_counter() - start) / 12, built["seconds"] / pages
    print(f"add {adding * 1000:.0f} ms a page, Tesseract {ocr * 1000:.0f} ms: {ocr / adding:.0f}x")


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
    accuracy(work / "large", built, queries)
    speed(work, built, queries)


if __name__ == "__main__":
    main()
