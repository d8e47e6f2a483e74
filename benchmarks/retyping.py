"""One character retyped on a made-up page, in six scripts and at 7 to 14 points.

Each edit is returned as a PDF or through a random simulated printer and office scanner. None may
pass as `match` or `marked`. With --untouched the page comes back unedited, and should match.
"""

import argparse
import multiprocessing
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from scanproof.comparison.cross_page_moves import settled
from scanproof.comparison.page import compare_page
from scanproof.documents.source import Page, Source
from scanproof.simulation import captures
from scanproof.simulation.fields import pick
from scanproof.simulation.printer import Printer
from scanproof.simulation.retyping import WRITINGS, retyped
from scanproof.simulation.sensor import Sensor
from scanproof.verdicts import Verdict, worst

VERDICTS = (Verdict.CHANGED, Verdict.INCONCLUSIVE, Verdict.MARKED, Verdict.MATCH)


def scanned(pdf, rng):
    (page,) = captures.rasterised(pdf)
    dpi, mode = pick(rng, [200, 300]), pick(rng, ["grey", "grey", "threshold"])
    sensor = replace(
        Sensor.scanner(rng), dpi=(dpi, dpi), mode=mode, threshold=rng.uniform(0.5, 0.7)
    )
    sensor = replace(sensor, white=min(sensor.white, 0.95))
    # The rest of the sheet is blank, and simulating it would take most of the time.
    used = page[: np.flatnonzero(page.min(axis=1) < 128)[-1] + 200]
    scan = captures.scanned(captures.printed(used, rng, Printer.random(rng)), rng, sensor)
    rest = round(len(page) * dpi / 300) - len(scan)
    return np.pad(scan, ((0, rest), (0, 0)), constant_values=np.median(scan)), f"{dpi} dpi {mode}"


def verdict_of(job):
    seed, number, is_untouched = job
    rng = np.random.default_rng([seed, number])
    script, is_scanned = list(WRITINGS)[number // 2 % len(WRITINGS)], number % 2 or is_untouched
    case, device = retyped(rng, script), "PDF"
    with TemporaryDirectory() as folder:
        original, returned = Path(folder, "original.pdf"), Path(folder, "returned.bmp")
        original.write_bytes(case.original)
        if is_scanned:
            scan, device = scanned(case.original if is_untouched else case.edited, rng)
            cv2.imwrite(str(returned), scan)
        else:
            returned.write_bytes(case.edited)
        outcome = compare_page(*(Page(Source(path.name, path), 0) for path in (original, returned)))
    spots = settled({0: outcome})[0] if outcome else []
    verdict = worst(spot.kind.verdict for spot in spots) if outcome else Verdict.INCONCLUSIVE
    if verdict is not (Verdict.MATCH if is_untouched else Verdict.CHANGED) or len(spots) > 1:
        print(f"{number}: {verdict}, {len(spots)} findings: {case.account}, {device}", flush=True)
    return "scanned" if is_scanned else "digital", script, verdict, len(spots) == 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--untouched", action="store_true")
    args = parser.parse_args()
    jobs = [(args.seed, number, args.untouched) for number in range(args.edits)]
    tallies = defaultdict(Counter)
    with multiprocessing.Pool(None, cv2.setNumThreads, (1,)) as pool:
        for route, script, verdict, is_alone in pool.imap_unordered(verdict_of, jobs):
            for name in (route, f"{route}, {script}"):
                tallies[name].update({verdict: 1, "alone": is_alone})
    print("| Route |", " | ".join(VERDICTS), "| One finding |\n|" + "---|" * 6)
    for name, tally in sorted(tallies.items()):
        print(f"| {name} |", " | ".join(str(int(tally[key])) for key in (*VERDICTS, "alone")), "|")


if __name__ == "__main__":
    main()
