"""Whole-process time beside the OCR route, on simulated 300 dpi scans that hold no edit."""

import argparse
import io
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pikepdf
from manuals import ENGLISH

from scanproof.simulation import captures
from scanproof.simulation.contracts import random_contract

COMPARE = [sys.executable, "-m", "scanproof", "compare", "--json"]
OCR = [sys.executable, Path(__file__).with_name("ocr_route.py")]


def excerpt(pdf, first, count):
    output = io.BytesIO()
    with pikepdf.open(io.BytesIO(pdf)) as document:
        del document.pages[first + count :], document.pages[:first]
        document.save(output)
    return output.getvalue()


def files(folder, name, pdf, first, count):
    original, scan = folder / f"{name}-{count}.pdf", folder / f"{name}-{count}-scan.pdf"
    if not scan.exists():
        rng = np.random.default_rng(count)
        original.write_bytes(excerpt(pdf, first, count))
        pages = captures.rasterised(original.read_bytes())
        scan.write_bytes(
            captures.as_pdf(captures.scanned(captures.printed(p, rng), rng) for p in pages)
        )
    return original, scan


def timed(command):
    """Seconds, output, and the peak memory in MB of the largest process."""
    start = time.perf_counter()
    # Through a small launcher, since a child's peak starts at the size of its parent.
    launcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    lines = subprocess.check_output([sys.executable, "-S", "-c", launcher, *command]).splitlines()
    return time.perf_counter() - start, lines[0], int(lines[-1]) / 1024


def findings(output):
    return sum(len(page["findings"]) for page in json.loads(output)["pages"])


def beside_ocr(folder, contract, runs):
    print("| Document | scanproof | With report | OCR route | Ratio | False findings | OCR's |")
    print("|---|---|---|---|---|---|---|")
    for name, pdf, first in (("contract", contract, 1), ("manual", ENGLISH[3].read_bytes(), 20)):
        for count in (1, 20):
            pair = files(folder, name, pdf, first, count)
            commands = (
                [*COMPARE, *pair],
                [*COMPARE, *pair, "--report", folder / "r.html"],
                [*OCR, *pair],
            )
            rounds = [[timed(command) for command in commands] for _ in range(runs)]
            ours, reported, ocr = (statistics.median(r[i][0] for r in rounds) for i in range(3))
            times = f"{ours:.2f} s | {reported:.2f} s | {ocr:.2f} s | {ocr / ours:.1f}"
            false = f"{findings(rounds[0][0][1])} | {len(json.loads(rounds[0][2][1]))}"
            print(f"| {name}, {count} p. | {times} | {false} |", flush=True)


def at_length(folder, contract):
    print("| Pages | Time a page | Largest process | False findings |\n|---|---|---|---|")
    for count in (50, 500):
        seconds, output, memory = timed([*COMPARE, *files(folder, "contract", contract, 1, count)])
        print(
            f"| {count} | {1000 * seconds / count:.0f} ms | {memory:.0f} MB | {findings(output)} |"
        )


def own_files(original, scans, runs):
    print("| Returned file | scanproof | Findings | OCR route | Ratio |\n|---|---|---|---|---|")
    for scan in scans:
        rounds = [[timed([*job, original, scan]) for job in (COMPARE, OCR)] for _ in range(runs)]
        ours, ocr = (statistics.median(r[i][0] for r in rounds) for i in range(2))
        found = findings(rounds[0][0][1])
        print(f"| {scan.name} | {ours:.2f} s | {found} | {ocr:.2f} s | {ocr / ours:.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long", action="store_true", help="time 50 and 500 pages instead")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the inputs between runs")
    parser.add_argument("files", nargs="*", type=Path, help="a PDF, and PDFs of JPEG scans of it")
    args = parser.parse_args()
    if args.files:
        return own_files(args.files[0], args.files[1:], args.runs)
    clauses = 3600 if args.long else 160
    contract = random_contract(np.random.default_rng(0), clauses, passages=3).typeset()
    print(f"{len(os.sched_getaffinity(0))} cores")
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        if args.long:
            at_length(folder, contract)
        else:
            beside_ocr(folder, contract, args.runs)
    return None


if __name__ == "__main__":
    main()
