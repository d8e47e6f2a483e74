"""Lee and Hull's test on simulated scans: 979 documents with 146 pairs, beside Tesseract.

python benchmarks/duplicates.py WORK_FOLDER    # a second run reuses the scans

With --typed-strangers, the documents that have no duplicate are left as PDFs, which is quicker.
"""

import argparse
import re
import time
import zlib
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from textwrap import wrap

import cv2
import numpy as np
import ocr_route
import pypdfium2
from manuals import every_manual
from reportlab.pdfgen.canvas import Canvas

import scanproof
from scanproof.documents.source import Page, Source
from scanproof.duplicates import tasks
from scanproof.retrieval.landmark_index import LandmarkIndex
from scanproof.retrieval.text_index import TextIndex, terms_of, trigrams
from scanproof.retrieval.tokens import RHYTHM_WORDS, letters_and_steps, rhythms, tokens_of_text
from scanproof.simulation import captures
from scanproof.simulation.printer import Printer
from scanproof.simulation.sensor import Sensor

DOCUMENTS, PAIRS, READ_BY_TESSERACT = 979, 146, 60


def shingles(words):
    return {tuple(words[n : n + 3]) for n in range(len(words) - 2)}


def prose_pages(count):
    """Pages of English, no two of which share much text."""
    seen, chosen, files = set(), [], every_manual()
    for path in (files[n] for n in np.random.default_rng(0).permutation(len(files))):
        own = []
        for index, page in enumerate(pypdfium2.PdfDocument(path)):
            text = " ".join(page.get_textpage().get_text_range().split())
            words = re.findall("[a-z]+", text.lower())
            is_prose = 250 < len(words) < 650 and words.count("the") > 0.045 * len(words)
            if is_prose and len(shingles(words) & seen) < 0.3 * len(words):
                seen |= shingles(words)
                own.append((path, index, text))
            if len(own) == 25 or (index > 40 and not own):
                break
        if len(chosen := chosen + own) >= count:
            return [chosen[n] for n in np.random.default_rng(0).permutation(count)]
    raise SystemExit("Install the manuals that manuals.py names.")


def typeset_again(text, rng):
    canvas = Canvas(None)
    lines = canvas.beginText(60, 790)
    lines.setFont(rng.choice(["Helvetica", "Times-Roman"]), 10.5)
    lines.textLines(wrap(text.encode("latin-1", "ignore").decode("latin-1"), rng.integers(72, 98)))
    canvas.drawText(lines)
    return canvas.getpdfdata()


def make_scans(work, number, page):
    cv2.setNumThreads(1)
    (path, index, text), rng = page, np.random.default_rng(number)
    original = next(captures.rasterised(path.read_bytes(), [index]))
    sheets = {"scan": captures.printed(original, rng, Printer.random(rng))}
    if number < PAIRS:
        copied = captures.scanned(sheets["scan"], rng)
        sheets["copy"] = captures.printed(copied, rng, Printer.random(rng))
        reset = next(captures.rasterised(typeset_again(text, rng)))
        sheets["reset"] = captures.printed(reset, rng, Printer.random(rng))
    for kind, sheet in sheets.items():
        sensor = Sensor.scanner(rng)
        name = f"{kind}-{number:03}.{'jpg' if sensor.jpeg_quality else 'png'}"
        cv2.imwrite(str(work / name), captures.scanned(sheet, rng, sensor))


def save_page(work, number, page):
    single = pypdfium2.PdfDocument.new()
    single.import_pages(pypdfium2.PdfDocument(page[0]), [page[1]])
    single.save(work / f"scan-{number:03}.pdf")


def fingerprint(path):
    cv2.setNumThreads(1)
    return tasks.fingerprint(Page(Source(path.name, path), 0))


def first_ranks(likest, scans, kind):
    """The share of the duplicates whose likest other document is the right one."""
    right = {
        name: [best for best, _ in likest(at, range(at, at + 1))] == [at - len(scans)]
        for at, name in enumerate(kind, len(scans))
    }
    held_out = [own for path, own in right.items() if zlib.crc32(path.name.encode()) % 3 == 0]
    return f"{np.mean([*right.values()]):.3f}; of {len(held_out)} held out, {np.mean(held_out):.3f}"


def by_text(strings, terms, scans, kind):
    texts = [strings[path] for path in scans + kind]
    index = TextIndex(texts, terms)
    return first_ranks(lambda at, own: index.likest(texts[at], 1, own), scans, kind)


def by_landmarks(prints, scans, kind):
    index = LandmarkIndex([prints[path].keys for path in scans + kind])
    return first_ranks(lambda at, own: index.likest(at, 1, own), scans, kind)


def as_in_the_paper(texts):
    """No scans: each text with a tenth of its letters changed, and the first few twice."""
    rng, copies = np.random.default_rng(0), {}
    for number, text in enumerate(texts + texts[:PAIRS]):
        letters = np.array(list(" ".join(re.findall("[a-z]+", text.lower()))))
        wrong = (rng.random(len(letters)) < 0.1) & (letters != " ")
        letters[wrong] = rng.choice(letters[letters != " "], wrong.sum())
        copies[Path(str(number))] = "".join(letters)
    numbers = list(copies)[: len(texts)], list(copies)[len(texts) :]
    print("True texts with 10% noise")
    plain = {number: text.encode() for number, text in copies.items()}
    print(f"  first by plain trigrams: {by_text(plain, plain_trigrams, *numbers)}")
    tokens = {number: tokens_of_text(text) for number, text in copies.items()}
    print(f"  first by conditional ones: {by_text(tokens, conditional_trigrams, *numbers)}")


def plain_trigrams(text):
    codes = np.frombuffer(text, np.uint8).astype(int) % 32
    return 27**3 + codes[:-2] * 1024 + codes[1:-1] * 32 + codes[2:]  # all of one kind


def conditional_trigrams(tokens):
    return trigrams(letters_and_steps(tokens)[0])


def rhythms_alone(tokens):
    return 27**3 + rhythms(letters_and_steps(tokens)[1], RHYTHM_WORDS)


def seconds_a_page_by_ocr(paths):
    start, index = time.perf_counter(), defaultdict(list)
    with ThreadPoolExecutor(2) as threads:
        for number, words in enumerate(threads.map(ocr_route.read, map(Path.read_bytes, paths))):
            Counter(other for shingle in shingles(words) for other in index[shingle]).most_common(1)
            for shingle in shingles(words):
                index[shingle].append(number)
    return (time.perf_counter() - start) / len(paths)


def end_to_end(scans, duplicates):
    start, paths = time.perf_counter(), scans + duplicates
    pairs = scanproof.find_duplicates(*paths, jobs=2).pairs
    seconds = (time.perf_counter() - start) / len(paths)
    best = {pair.b: pair for pair in sorted(pairs, key=lambda pair: pair.similarity)}
    right = {p.b: p.relation for p in best.values() if Path(p.a).stem[-3:] == Path(p.b).stem[-3:]}
    print(
        f"  first by `duplicates`: {len(right) / PAIRS:.3f},",
        dict(Counter(map(str, right.values()))),
    )
    missed = [pair for pair in zip(scans, duplicates, strict=False) if str(pair[1]) not in right]
    read = [[shingles(ocr_route.read(path.read_bytes())) for path in pair] for pair in missed]
    legible = [pair[1].stem for pair, (a, b) in zip(missed, read, strict=True) if len(a & b) >= 10]
    print(
        f"  {len(pairs) - len(right)} other pairs. Of {len(missed)} missed, Tesseract finds",
        legible,
    )
    peer = seconds_a_page_by_ocr(duplicates[:READ_BY_TESSERACT])
    print(f"  {seconds:.3f} s a page; Tesseract {peer:.3f} s, {peer / seconds:.1f} times that")


def main(work, typed_strangers):
    work.mkdir(exist_ok=True)
    pages = prose_pages(DOCUMENTS - PAIRS)
    as_in_the_paper([text for *_, text in pages])
    with ProcessPoolExecutor() as pool:
        making = [
            pool.submit(save_page if typed_strangers and n >= PAIRS else make_scans, work, n, page)
            for n, page in enumerate(pages)
            if not any(work.glob(f"scan-{n:03}.*"))
        ]
        for future in making:
            future.result()
        files = {kind: sorted(work.glob(f"{kind}-*")) for kind in ("scan", "copy", "reset")}
        paths = [path for own in files.values() for path in own]
        prints = dict(zip(paths, pool.map(fingerprint, paths, chunksize=8), strict=True))
    tokens = {path: own.words for path, own in prints.items()}
    kinds = {
        "conditional trigrams": conditional_trigrams,
        "rhythms": rhythms_alone,
        "both": terms_of,
    }
    for kind, title in (("copy", "A photocopy"), ("reset", "Typeset again")):
        print(title)
        for name, terms in kinds.items():
            print(f"  first by {name}: {by_text(tokens, terms, files['scan'], files[kind])}")
        print(f"  first by landmarks: {by_landmarks(prints, files['scan'], files[kind])}")
        end_to_end(files["scan"], files[kind])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--typed-strangers", action="store_true")
    main(**vars(parser.parse_args()))
