"""Returns as they arrive: signed on some lines, scanned in stacks, and dropped into a folder."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import scanproof
from scanproof.pixels import Rect
from scanproof.simulation import captures
from scanproof.simulation.contracts import random_contract
from scanproof.simulation.fields import pick
from scanproof.simulation.invoices import invoice
from scanproof.simulation.sensor import Sensor

FONTS = ("Times-Roman", "Helvetica", "Courier")


def real_signatures(index):
    """As reflectance, from the rows that are not for training."""
    with index.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for row in (row for row in rows if row["use"] != "train"):
        page = np.array(Image.open(index.parent / row["file"]).convert("L"))
        for box in json.loads(row["signatures"]):
            yield page[Rect.sized(*box).window].astype(np.float32) / 255


def sign(sheet, box, signature, rng):
    """About as high as its room or higher, and hanging a little below the line."""
    room = Rect.of(sheet).part(box)
    scale = min(rng.uniform(90, 170) / len(signature), 0.9 * room.width / signature.shape[1])
    ink = cv2.resize(signature, None, None, scale, scale, cv2.INTER_AREA)
    x = room.left + rng.uniform(0, room.width - ink.shape[1])
    pose = np.array([[1, 0, x], [0, 1, room.bottom - rng.uniform(0.75, 1) * len(ink)]])
    sheet *= 0.15 + 0.85 * cv2.warpAffine(ink, pose, sheet.shape[::-1], borderValue=1)


def signatures(args, rng):
    hands, counts = list(real_signatures(args.letters)), Counter()
    with scanproof.Checker() as checker:
        for original in args.originals:
            places = checker.compare(original, original).signatures
            print(original, [(own.page, own.party, own.label) for own in places])
            for number in sorted({own.page for own in places}) * args.copies:
                (page,) = captures.rasterised(original.read_bytes(), [number - 1])
                sheet, here = captures.printed(page, rng), [p for p in places if p.page == number]
                wanted = [own.purpose == "signature" and rng.random() < 0.6 for own in here]
                for own in (own for own, is_signed in zip(here, wanted, strict=True) if is_signed):
                    sign(sheet, own.box, pick(rng, hands), rng)
                result = checker.compare(original, captures.scanned(sheet, rng), pages=[1])
                seen = {own.original_box: own.signed for own in result.signatures}
                for own, is_signed in zip(here, wanted, strict=True):
                    counts[str(own.purpose), is_signed, seen.get(own.original_box, "lost")] += 1
    print("purpose, was signed, is called signed:", *sorted(counts.items(), key=str), sep="\n")


def issued(rng, count):
    leases = (random_contract(rng, int(rng.integers(4, 15)), passages=2) for _ in range(count))
    return [replace(own, font=pick(rng, FONTS)).typeset() for own in leases]


def scan_of(pdf, rng):
    sensor = Sensor((200, 200), white=0.96)
    return [
        captures.scanned(captures.printed(p, rng), rng, sensor) for p in captures.rasterised(pdf)
    ]


def stacks(args, rng, folder):
    originals = issued(rng, 12)
    scans = [scan_of(pdf, rng) for pdf in originals]
    strangers = [scan_of(invoice(number), rng) for number in range(3)]
    blank = captures.scanned(captures.printed(np.full((3300, 2550), 255, np.uint8), rng), rng)
    right = total = whole = apart = 0
    with scanproof.Archive(folder / "archive") as archive:
        archive.add(*originals)
        for _ in range(args.count):
            documents = [pick(rng, scans) for _ in range(rng.integers(1, 9))]
            documents.insert(rng.integers(len(documents) + 1), documents[0])
            documents.insert(rng.integers(len(documents) + 1), pick(rng, strangers))
            documents = [[*own, *[blank] * (rng.random() < 0.3)] for own in documents]
            ends = np.cumsum([0, *map(len, documents)]).tolist()
            stack = captures.as_pdf(page for own in documents for page in own)
            files = [captures.as_pdf(own) for own in documents]
            start = time.perf_counter()
            found = {result.stack_pages for result in archive.verify_each([stack], split=True)}
            whole += (middle := time.perf_counter()) - start
            list(archive.verify_each(files))
            apart += time.perf_counter() - middle
            right += sum(tuple(range(a + 1, b + 1)) in found for a, b in pairwise(ends))
            total += len(documents)
            print(
                f"{right} of {total} documents; {whole:.0f} s as stacks, {apart:.0f} s apart",
                flush=True,
            )


def watched(args, rng, folder):
    (inbox := folder / "in").mkdir()
    forms = [invoice(number) for number in range(10)]
    with scanproof.Archive(folder / "archive") as archive:
        archive.add(*forms)

    def write_slowly(path, data):
        with path.open("wb", 0) as file:
            for start in range(0, len(data), len(data) // 3):
                file.write(data[start : start + len(data) // 3])
                time.sleep(pause.uniform(0.2, 3))  # some pauses are longer than `--settle`

    pause, journal = np.random.default_rng(0), folder / "out" / "results.jsonl"
    for number in range(args.count):
        path, data = inbox / f"{number}.pdf", pick(rng, forms)
        if number % 10:
            path.write_bytes(data)
        else:
            threading.Thread(target=write_slowly, args=(path, data)).start()
    options = "--archive", folder / "archive", "--out", journal.parent, "--settle", "1"
    for enough in (args.count // 3, 2 * args.count // 3, args.count):
        command = [sys.executable, "-m", "scanproof", "watch", inbox, *options]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as watcher:
            while not journal.exists() or journal.read_bytes().count(b"\n") < enough:
                time.sleep(0.05)
            time.sleep(15 * (enough == args.count))  # for any result too many
            watcher.kill()
    lines = [json.loads(line) for line in journal.read_text().splitlines()]
    print(len(lines), "results of", len({line["file"] for line in lines}), "files")
    print(Counter(line["verdict"] for line in lines))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    jobs = parser.add_subparsers(dest="job", required=True)
    signing = jobs.add_parser("signatures")
    signing.add_argument("letters", type=Path, help="an index.tsv with `signatures` and `use`")
    signing.add_argument("originals", type=Path, nargs="+")
    signing.add_argument("--copies", type=int, default=4)
    jobs.add_parser("stacks").add_argument("--count", type=int, default=50)
    jobs.add_parser("watch").add_argument("--count", type=int, default=300)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    if args.job == "signatures":
        return signatures(args, rng)
    with tempfile.TemporaryDirectory() as folder:
        return (stacks if args.job == "stacks" else watched)(args, rng, Path(folder))


if __name__ == "__main__":
    main()
