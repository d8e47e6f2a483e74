"""The protocol of Li et al. 2025, section 4.3, on simulated scans of real PDFs.

Each paragraph is judged once in a genuine scan and once with one subtle edit. A fifth of the pages
are Chinese. Half the pages are edited before printing and half after scanning. Each page has a
random printer and a random 300 dpi scanner.
"""

import argparse
import multiprocessing
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import pypdfium2
from manuals import CHINESE, ENGLISH

from scanproof.comparison.original import Original
from scanproof.comparison.page import compare_page
from scanproof.difference import blocks
from scanproof.difference.differences import cell_groups
from scanproof.difference.evidence import gather_evidence
from scanproof.documents.source import Page, Source
from scanproof.networks.pair_format import CELL_PX, Evidence
from scanproof.pixels import Rect
from scanproof.registration.alignment import align
from scanproof.registration.overlay import overlay
from scanproof.registration.warp import Scan, Warp
from scanproof.simulation import captures, graphics
from scanproof.simulation.edits import Retoucher
from scanproof.simulation.fields import pick
from scanproof.simulation.printer import Printer
from scanproof.simulation.sensor import Sensor
from scanproof.verdicts import Verdict

PARAGRAPHS_A_PAGE = 8
PAGES_WITH_FIGURES = (43, 44, 45, 83, 84)  # of R-intro.pdf


def judge_page(job):
    """For each paragraph: its traits, and each method's answer on the genuine and edited scan."""
    seed, number, mode, with_ablations = job
    rng = np.random.default_rng([seed, number])
    path = pick(rng, CHINESE if number % 5 == 4 else ENGLISH)
    index = int(rng.integers(8, len(pypdfium2.PdfDocument(path))))
    if number % 11 == 0:  # few pages have a drawing, so they are sought out
        path, index = ENGLISH[0], PAGES_WITH_FIGURES[number // 11 % len(PAGES_WITH_FIGURES)]
    original = Original(Page(Source(path.name, path), index))
    paragraphs = [p for p in original.layout.paragraphs if p.lines and p.box.width > 150]
    paragraphs = [paragraphs[i] for i in rng.permutation(len(paragraphs))]
    paragraphs = sorted(paragraphs, key=lambda p: p.kind == "text")[:PARAGRAPHS_A_PAGE]
    (page,) = captures.rasterised(path.read_bytes(), [index])
    printer = Printer.random(rng)
    sensor = replace(Sensor.scanner(rng), dpi=(300, 300), mode=mode)
    sensor = replace(sensor, white=min(sensor.white, 0.95)) if mode == "threshold" else sensor

    def capture(image):
        return captures.scanned(captures.printed(image, rng, printer), rng, sensor)

    genuine, before_printing = capture(page), number // 5 % 2 == 0
    if before_printing:
        warp = Warp.flat(np.diag([*[len(page) / len(original.image)] * 2, 1]), original.image.shape)
        edited, paragraphs = with_edits(page, paragraphs, warp, rng)
        edited = capture(edited)
    else:
        second = capture(page)
        edited, paragraphs = with_edits(second, paragraphs, align(original, Scan(second)).warp, rng)
    boxes = [p.box for p in paragraphs]
    on_genuine = answers(original, genuine, boxes, False, with_ablations)
    on_edited = answers(original, edited, boxes, True, with_ablations)
    language = "Chinese" if path in CHINESE else "English"
    when = "edited before printing" if before_printing else "edited after scanning"
    return [
        ((language, p.kind, when), {m: (on_genuine[m][i], on_edited[m][i]) for m in on_genuine})
        for i, p in enumerate(paragraphs)
    ]


def with_edits(image, paragraphs, warp, rng):
    retoucher, edited, done = Retoucher(image, 300), image.copy(), []
    for paragraph in paragraphs:
        corners = warp.to_scan(np.array([paragraph.box[:2], paragraph.box[2:]], float))
        box = Rect(*corners.round().astype(int).ravel().tolist()).grown(-4)
        if paragraph.kind == "figure" and rng.random() < 0.5 and min(box.width, box.height) > 99:
            spot = Rect.sized(*rng.uniform(box.grown(-40)[:2], box.grown(-40)[2:]), 0, 0).grown(20)
            graphics.draw_shape(rng, edited, spot, 0)
            done.append(paragraph)
            continue
        glyphs = [g for g in retoucher.glyphs if g.within(box) == g and g.height >= 16]
        kind = pick(rng, ["replace", "replace", "replace", "remove", "add"])
        for i in rng.permutation(len(glyphs))[:60]:
            if retoucher.edit(edited, glyphs[i], kind, rng):
                done.append(paragraph)
                break
    return edited, done


def answers(original, image, boxes, is_edited, with_ablations):
    """Whether each method flags each box. Any finding spoils a genuine paragraph, and only a
    finding of changed print counts for an edited one."""
    with TemporaryDirectory() as folder:
        cv2.imwrite(path := f"{folder}/scan.tif", image)
        outcome = compare_page(original.page, Page(Source("scan", Path(path)), 0))
    spots = [*outcome.spots, *(stray.spot for stray in outcome.absent)]
    spots = [s for s in spots if not is_edited or s.kind.verdict is Verdict.CHANGED]
    flagged = {"scanproof": [Rect.of(original.image).part(spot.original_box) for spot in spots]}
    if with_ablations:
        flagged |= ablations(original, Scan(image), boxes)
    return {
        method: [any(box.overlaps(other) for other in found) for box in boxes]
        for method, found in flagged.items()
    }


def ablations(original, scan, boxes):
    aligned = align(original, scan)
    page_only = replace(aligned, warp=Warp.flat(aligned.warp.homography, original.image.shape))
    flagged = {}
    for alignment, suffix in ((aligned, ""), (page_only, ", without paragraph alignment")):
        pair = overlay(original, scan, alignment)
        left, top = pair.area[:2]
        once, twice = [], []
        for box in boxes:
            own = blocks.blocks_over(box.shifted(-left, -top))
            scores = blocks.similarities(pair.original, pair.scan, own)
            low = [b for b, s in zip(own, scores, strict=True) if s < blocks.PAPER_THRESHOLD]
            looks = (blocks.second_look(pair.original, pair.scan, block) for block in low)
            once += [box] * bool(low)
            twice += [box] * any(look < blocks.PAPER_THRESHOLD for look in looks)
        flagged[f"encoder alone{suffix}"] = twice
        flagged[f"encoder alone{suffix}, without second look"] = once
        everywhere = np.ones(np.floor_divide(pair.scan.shape, 16), bool)
        differs = gather_evidence(pair, everywhere)[Evidence.DIFFERS]
        flagged[f"pair network alone{suffix}"] = [
            cells.scaled(CELL_PX).shifted(left, top) for cells, _ in cell_groups(differs > 0)
        ]
    return flagged


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--paragraphs", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--no-ablations", action="store_true")
    parser.add_argument(
        "--mode", choices=["grey", "threshold"], default="grey", help="of the scanner"
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)
    rows = []
    with multiprocessing.Pool(args.jobs) as pool:
        for first in count(0, 10):
            jobs = [
                (args.seed, n, args.mode, not args.no_ablations) for n in range(first, first + 10)
            ]
            rows += [row for page in pool.map(judge_page, jobs, 1) for row in page]
            if len(rows) >= args.paragraphs:
                break
    tallies = defaultdict(Counter)
    for traits, methods in rows[: args.paragraphs]:
        groups = [*methods.items(), *((f"scanproof: {t}", methods["scanproof"]) for t in traits)]
        for name, (false_alarm, found) in groups:
            tallies[name].update(pairs=1, false=false_alarm, found=found)
    print("| Method | Accuracy | Edits found | False alarms |\n|---|---|---|---|")
    for name, t in sorted(tallies.items(), reverse=True):
        accuracy = (t["found"] + t["pairs"] - t["false"]) / (2 * t["pairs"])
        print(f"| {name} | {accuracy:.3f} | {t['found']:d} of {t['pairs']} | {t['false']:d} |")


if __name__ == "__main__":
    main()
