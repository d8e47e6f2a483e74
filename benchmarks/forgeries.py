"""The forgery network's pixel scores, and what each detector adds, on simulated forgeries.

The pages are from manuals and the retyping is in fonts that no network was trained on, and neither
are these the manuals that the detectors were weighed on.

python benchmarks/forgeries.py WORK_FOLDER pixels|detectors
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from manuals import CALIBRATION, ENGLISH

from scanproof.simulation.forgeries import Forgery
from scanproof.simulation.saving import Jpeg, saved
from scanproof.tampering import heat
from scanproof.tampering.weighing import MEASURES, shipped
from scanproof.training.forgery import calibration
from scanproof.training.forgery.examples import traces_of
from scanproof.training.forgery.scores import PixelScores
from scanproof.training.forgery.sources import sources_of
from scanproof.training.forgery.unseen import UnseenPages
from scanproof.verdicts import Kind

SHEETS = 100
# The paper's three kinds. Retyping first erases or inpaints.
KINDS = (Forgery.COPY_MOVE, Forgery.SPLICE, Forgery.RETYPE)


def pixels(pages, count):
    scores = defaultdict(PixelScores)
    for number in range(count):
        rng = np.random.default_rng([1, number])
        scan = Jpeg.random(rng, 60, 95).applied(pages.capture(number, rng))
        saves = [Jpeg(int(quality)) for quality in rng.integers(75, 101, rng.integers(1, 4))]
        mixed, one_kind = pages.forged(scan, KINDS * 2, rng), list(Forgery)[number % len(Forgery)]
        files = {
            "as in the paper": saved(*mixed, saves),
            "grid shifted": saved(*mixed, saves, crop=tuple(rng.integers(1, 8, 2))),
            one_kind: saved(*pages.forged(scan, [one_kind] * 6, rng), saves),
        }
        for name, file in files.items():
            traces = traces_of(file)
            for way, logits in (("whole", heat.logits), ("screened", heat.screened_logits)):
                marked = heat.per_pixel(logits(traces), file.edited.shape) > 0
                scores[f"{name}, {way}"].add(marked, file.edited)
    for name, score in scores.items():
        print(f"{name}\n{score}")


def outcome(model, surveys):
    """The share of edited pages with an edit among the findings, and of genuine ones flagged."""
    located, flagged = [], []
    for page in surveys:
        found = [true for _, own, true in page.places if model.score(own) >= model.suspect_from]
        (located if page.is_edited else flagged).append(
            any(found) if page.is_edited else bool(found)
        )
    return f"located {np.mean(located):.3f}  genuine flagged {np.mean(flagged):.3f}"


def detectors(fitting, measuring):
    print(f"{'shipped':28}", outcome(shipped(), measuring))
    for kind in MEASURES:
        others = calibration.fitted(fitting, [other for other in MEASURES if other != kind])
        print(f"{'without ' + kind:28}", outcome(others, measuring))
    alone = calibration.fitted(fitting, [Kind.EDITED_PIXELS])
    print(f"{'the network alone':28}", outcome(alone, measuring))
    places = [(shipped().score(own), true) for page in measuring for _, own, true in page.places]
    for low, high in ((0, 0.1), (0.1, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 1.01)):
        truths = [true for score, true in places if low <= score < high]
        print(f"scores from {low}: {len(truths)} places, {np.mean(truths):.3f} are edits")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("measure", choices=("pixels", "detectors"))
    parser.add_argument("--pages", type=int)
    parser.add_argument("--genuine", type=Path, action="append", default=[], help="as in training")
    parser.add_argument("--jpeg-tables", type=Path)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    pages = UnseenPages(ENGLISH, arguments.work, SHEETS, seed=1)
    if arguments.measure == "pixels":
        pixels(pages, arguments.pages or 200)
        return
    weighed_on = UnseenPages(CALIBRATION, arguments.work, calibration.SHEETS, seed=0)
    count = arguments.pages or 600
    real = sources_of(arguments.genuine, arguments.jpeg_tables, calibrating=True)
    fitting = (calibration.page_file(weighed_on, number, 0, real) for number in range(2 * count))
    measuring = (calibration.page_file(pages, n, 1, replace(real, jpegs=())) for n in range(count))
    detectors(*(list(map(calibration.surveyed, files)) for files in (fitting, measuring)))


if __name__ == "__main__":
    main()
