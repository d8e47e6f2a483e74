"""Picking one of 1,000 invoices that differ only in digits. The scans are simulated."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

import scanproof
from scanproof.simulation import captures
from scanproof.simulation.invoices import invoice


def run(folder, count, queries, fixed_charges):
    rng = np.random.default_rng(0)
    (folder / "issued").mkdir()
    for number in range(count):
        (folder / f"issued/{number}.pdf").write_bytes(invoice(number, fixed_charges=fixed_charges))
    with scanproof.Archive(folder / "archive") as archive:
        start = time.perf_counter()
        archive.add(folder / "issued")
        adding, outcomes = (time.perf_counter() - start) / count, []
        for turn, number in enumerate(rng.choice(count, queries, replace=False)):
            (page,) = captures.rasterised((folder / f"issued/{number}.pdf").read_bytes())
            capture = captures.photographed if turn % 4 == 3 else captures.scanned
            scan = capture(captures.printed(page, rng), rng)
            start = time.perf_counter()
            result = archive.verify(scan)
            is_right = bool(result.original) and Path(result.original.file).stem == str(number)
            compared = 1 + sum(version.verdict is not None for version in result.versions)
            outcomes.append((is_right, compared, time.perf_counter() - start))
    right, compared, seconds = np.mean(outcomes, axis=0)
    print(
        f"{'only the number differs' if fixed_charges else 'amounts differ too'}: right "
        f"{right:.3f}, {compared:.1f} compared, {seconds:.2f} s a scan; add {adding:.3f} s a file"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--invoices", type=int, default=1000)
    parser.add_argument("--queries", type=int, default=40)
    arguments = parser.parse_args()
    for fixed in (False, True):
        with tempfile.TemporaryDirectory() as scratch:
            run(Path(scratch), arguments.invoices, arguments.queries, fixed)
