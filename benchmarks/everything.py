"""Every job, on hard pages and through every interface, beside Tesseract. Simulated scans.

python benchmarks/everything.py [--sizes 1 20 200] [--only pages|interfaces]
"""

import argparse
import io
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import ocr_route
import pypdfium2
from hard_pages import hard_pages
from speed import files, timed

import scanproof
from scanproof.age import tasks as age_tasks
from scanproof.deciphering import tasks as deciphering_tasks
from scanproof.documents.source import Page, Source
from scanproof.simulation.contracts import random_contract
from scanproof.workers import Workers

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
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


def on_hard_pages(folder):
    """Seconds for one page on one warm process."""
    pages = hard_pages()
    for name, (original, scan) in pages.items():
        (folder / f"{name}.pdf").write_bytes(original)
        (folder / name).write_bytes(scan)
    with Workers(1) as workers:
        checker, known = (
            scanproof.Checker(workers=workers),
            scanproof.Archive(folder / "known", workers=workers),
        )
        known.add(*folder.glob("*.pdf"))

        def task(function, scan, *args):
            return workers.submit(function, Page(Source("", scan), 0), *args).result()

        jobs = {
            "compare": lambda scan: checker.compare(f"{scan}.pdf", scan),
            "verify": known.verify,
            "add": lambda scan: scanproof.Archive(
                tempfile.mkdtemp(dir=folder), workers=workers
            ).add(scan),
            "inspect": checker.inspect,
            "duplicates": checker.find_duplicates,
            "odd-pages": lambda scan: task(age_tasks.impression, scan),
            "age estimate": lambda scan: task(age_tasks.specimen, scan),
            "decipher": lambda scan: workers.submit(
                deciphering_tasks.decipher, [Page(Source("", scan), 0)], None
            ).result(),
            "Tesseract": lambda scan: ocr_route.read(scan.read_bytes()),
        }
        row("Job", *pages, "Worst over median")
        row(*["---"] * (len(pages) + 2))
        for job, call in jobs.items():
            call(folder / "ordinary")
            times = [seconds(call, folder / name) for name in pages]
            row(job, *times, f"{max(times) / statistics.median(times):.1f}")


def by_ocr(scan):
    jpegs = [bytes(next(page.get_objects()).get_data()) for page in pypdfium2.PdfDocument(scan)][
        :20
    ]
    with ThreadPoolExecutor(2) as threads:
        return seconds(lambda: list(threads.map(ocr_route.read, jpegs))) / len(jpegs)


def through_interfaces(folder, size):
    """Seconds a page on two cores, with an HTML report. The command line starts cold."""
    contract = random_contract(np.random.default_rng(5), 5 * size + 5, passages=3).typeset()
    original, scan = files(folder, "contract", contract, 0, size)
    report, stored = folder / "report.html", folder / "archive"
    with (
        scanproof.Checker(jobs=2) as checker,
        scanproof.Archive(stored, jobs=2) as archive,
        serving(folder) as server,
    ):
        archive.add(original)

        def over_http(job, *paths, **others):
            uploads = {
                name: (path.name, io.BytesIO(path.read_bytes())) for name, path in others.items()
            }
            answer = server.run(
                job, 300, files=[(p.name, p.read_bytes()) for p in paths], **uploads
            )
            server.client.get(
                f"{answer.headers['location']}/report.html", timeout=600
            ).raise_for_status()

        jobs = {
            "compare": (
                ["compare", original],
                lambda s, **o: checker.compare(original, s, **o),
                lambda s: over_http("compare", s, original=original),
            ),
            "verify": (
                ["verify", "--archive", stored],
                archive.verify,
                lambda s: over_http("verify", s),
            ),
            "inspect": (["inspect"], checker.inspect, lambda s: over_http("inspect", s)),
            "duplicates, with the original": (
                ["duplicates", original],
                lambda s, **o: checker.find_duplicates(original, s, **o),
                lambda s: over_http("duplicates", original, s),
            ),
            "odd-pages": (
                ["age", "odd-pages"],
                checker.odd_pages,
                lambda s: over_http("odd-pages", s),
            ),
        }
        peer, (_, small) = by_ocr(scan), files(folder, "contract", contract, 0, min(size, 2))
        for job, (command, in_python, by_http) in jobs.items():
            cold, _, peak = timed(
                [sys.executable, "-m", "scanproof", *command, scan, "--report", report]
            )
            if size < 50:  # on a long document, warming up makes no difference
                in_python(small), by_http(small)
            times = cold, seconds(in_python, scan, report=report), seconds(by_http, scan)
            row(job, size, *(own / size for own in times), peer, round(peak))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 20, 200])
    parser.add_argument("--only", choices=["pages", "interfaces"])
    given = parser.parse_args()
    if given.only != "interfaces":
        with tempfile.TemporaryDirectory() as scratch:
            on_hard_pages(Path(scratch))
    if given.only != "pages":
        row("Job", "Pages", "Command line", "Python", "HTTP", "Tesseract", "MB")
        row(*["---"] * 7)
        for count in given.sizes:
            with tempfile.TemporaryDirectory() as scratch:
                through_interfaces(Path(scratch), count)
    print(f"--help: {timed([sys.executable, '-m', 'scanproof', '--help'])[0]:.2f} s")
