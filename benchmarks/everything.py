"""Every job, on hard pages and through every interface, beside Tesseract. Simulated scans.

python benchmarks/everything.py [--sizes 1 20 200] [--only pages|interfaces] [--jobs verify age]
"""

import argparse
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np
import ocr_route
import pypdfium2
from hard_pages import hard_pages
from speed import files, timed

import scanproof
from scanproof.simulation.contracts import random_contract
from scanproof.workers import Workers

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from paper import saved
from periods import NEW, OLD, specimen, table
from serving import serving


def seconds(call, *args, **options):
    start = time.perf_counter()
    call(*args, **options)
    return time.perf_counter() - start


def row(*cells):
    print(
        "|",
        " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def age_model(folder, checker):
    rows = [(saved(specimen(OLD, n), "PNG"), 1900 + 2 * n) for n in range(5)]
    rows += [(saved(specimen(NEW, n), "PNG"), 1980 + 2 * n) for n in range(5, 10)]
    checker.fit_age(table(folder, "year", rows)).save(folder / "model")
    return folder / "model"


def on_hard_pages(folder):
    """Seconds for one page on one warm process; the better of two runs."""
    pages = hard_pages()
    for name, (original, scan) in pages.items():
        (folder / f"{name}.pdf").write_bytes(original)
        (folder / name).write_bytes(scan)
    with Workers(1) as workers:
        checker = scanproof.Checker(workers=workers)
        known = scanproof.Archive(folder / "known", workers=workers)
        known.add(*folder.glob("*.pdf"))
        model = scanproof.AgeModel.load(age_model(folder, checker))

        def add(scan):
            scanproof.Archive(tempfile.mkdtemp(dir=folder), workers=workers).add(scan)

        jobs = {
            "compare": lambda scan: checker.compare(f"{scan}.pdf", scan),
            "verify": known.verify,
            "add": add,
            "inspect": checker.inspect,
            "duplicates, with the original": lambda s: checker.find_duplicates(f"{s}.pdf", s),
            "age odd-pages": checker.odd_pages,
            "age estimate": lambda scan: checker.estimate_age(model, scan),
            "decipher": checker.decipher,
            "Tesseract": lambda scan: ocr_route.read(scan.read_bytes()),
        }
        row("Job", *pages, "Worst over median")
        row(*["---"] * (len(pages) + 2))
        for job, call in jobs.items():
            times = [min(seconds(call, folder / name) for _ in range(2)) for name in pages]
            row(job, *times, f"{max(times) / statistics.median(times):.1f}")


def by_ocr(scan):
    pages = islice(pypdfium2.PdfDocument(scan), 20)
    jpegs = [bytes(next(page.get_objects()).get_data()) for page in pages]
    with ThreadPoolExecutor(2) as threads:
        return seconds(lambda: list(threads.map(ocr_route.read, jpegs))) / len(jpegs)


def through_interfaces(folder, size, chosen):
    """Seconds a page on two cores, with an HTML report where the job has one."""
    contract = random_contract(np.random.default_rng(5), 7 * size + 14, passages=3).typeset()
    original, scan = files(folder, "contract", contract, 0, size)
    _, other = files(folder, "other", contract, size, 1)  # to warm up on
    report, stored = folder / "report.html", folder / "archive"
    with Workers(2) as workers, serving(folder, "--jobs", "2") as server:
        checker = scanproof.Checker(workers=workers)
        archive = scanproof.Archive(stored, workers=workers)
        archive.add(original)
        model = age_model(folder, checker)

        def over_http(job, *paths, shown=True, **others):
            uploads = {name: (path.name, path.read_bytes()) for name, path in others.items()}
            given = [(path.name, path.read_bytes()) for path in paths]
            answer = server.run(job, 100, files=given, **uploads)
            place = answer.headers["location"]
            while answer.status_code == 202:
                answer = server.client.get(place, params={"wait": 100})
            assert answer.json()["state"] == "done"
            if shown:
                server.client.get(f"{place}/report.html", timeout=600).raise_for_status()

        def fresh():
            return tempfile.mkdtemp(dir=folder)

        reported = ["--report", report]
        jobs = {
            "compare": (
                ["compare", original, *reported],
                lambda s: checker.compare(original, s, report=report),
                lambda s: over_http("compare", s, original=original),
            ),
            "verify": (
                ["verify", "--archive", stored, *reported],
                lambda s: archive.verify(s, report=report),
                lambda s: over_http("verify", s),
            ),
            "inspect": (
                ["inspect", *reported],
                lambda s: checker.inspect(s, report=report),
                lambda s: over_http("inspect", s),
            ),
            "duplicates, with the original": (
                ["duplicates", original, *reported],
                lambda s: checker.find_duplicates(original, s, report=report),
                lambda s: over_http("duplicates", original, s),
            ),
            "age odd-pages": (
                ["age", "odd-pages", *reported],
                lambda s: checker.odd_pages(s, report=report),
                lambda s: over_http("odd-pages", s),
            ),
            "age estimate": (
                ["age", "estimate", "--model", model, *reported],
                lambda s: checker.estimate_age(scanproof.AgeModel.load(model), s, report=report),
                lambda s: over_http("age-estimate", s, model=model),
            ),
            "decipher": (
                ["decipher"],
                checker.decipher,
                lambda s: over_http("decipher", s, shown=False),
            ),
            "add": (
                ["add", "--archive", fresh()],
                lambda s: scanproof.Archive(fresh(), workers=workers).add(s),
                lambda s: over_http("add", s, shown=False),
            ),
        }
        peer = by_ocr(scan)
        for job, (command, in_python, by_http) in jobs.items():
            if chosen and not job.startswith(tuple(chosen)):
                continue
            cold, _, peak = timed([sys.executable, "-m", "scanproof", *command, scan])
            if size < 50:  # on a long document, warming up makes no difference
                in_python(other), by_http(other)
            times = cold, seconds(in_python, scan), seconds(by_http, scan)
            row(job, size, *(own / size for own in times), peer, round(peak))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 20, 200])
    parser.add_argument("--only", choices=["pages", "interfaces"])
    parser.add_argument("--jobs", nargs="+", help="only those whose names start so")
    given = parser.parse_args()
    if given.only != "interfaces":
        with tempfile.TemporaryDirectory() as scratch:
            on_hard_pages(Path(scratch))
    if given.only != "pages":
        row("Job", "Pages", "Command line", "Python", "HTTP", "Tesseract", "MB")
        row(*["---"] * 7)
        for count in given.sizes:
            with tempfile.TemporaryDirectory() as scratch:
                through_interfaces(Path(scratch), count, given.jobs)
    print(f"--help: {timed([sys.executable, '-m', 'scanproof', '--help'])[0]:.2f} s")
