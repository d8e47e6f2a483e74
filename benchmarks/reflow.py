"""Simulated multi-page contracts, typeset again with one word inserted, removed or replaced."""

import argparse
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Lock

import numpy as np
import pypdfium2
from manuals import CHINESE, SHARE
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

import scanproof
from scanproof.simulation import captures
from scanproof.simulation.contracts import Clause, Contract, random_contract
from scanproof.simulation.fields import pick
from scanproof.simulation.printer import Printer

FONTS = [("Times-Roman", "Times-Bold"), ("Helvetica", "Helvetica-Bold")]
NEW_WORDS = ["not", "never", "only", "promptly", "reasonable", "notwithstanding", "12", "twice"]
PDFIUM = Lock()


def chinese_case(rng):
    """Clauses of real Chinese text, with two characters as the word."""
    font = TTFont("Hei", SHARE / "fonts/truetype/wqy/wqy-microhei.ttc")
    pdfmetrics.registerFont(font)
    manual, first = pypdfium2.PdfDocument(CHINESE[0]), int(rng.integers(30, 200))
    pages = (manual[index].get_textpage().get_text_range() for index in range(first, first + 20))
    prose = "".join(re.findall("[一-龥，。]", "".join(pages)))
    clauses = [Clause(prose[at : at + 4], prose[at + 4 : at + 250]) for at in range(0, 2500, 250)]
    contract = Contract(tuple(clauses), (), "Hei", "Hei", pick(rng, [11, 12]), unspaced=True)
    clause, at = int(rng.integers(len(clauses))), int(rng.integers(240))
    kind, text = pick(rng, ["inserted", "removed", "replaced"]), clauses[clause].text
    text = text[:at] + "无须" * (kind != "removed") + text[at + 2 * (kind != "inserted") :]
    return kind, contract.typeset(), contract.with_text(clause, text).typeset()


def english_case(rng):
    font, heading_font = pick(rng, FONTS)
    contract = replace(
        random_contract(rng, int(rng.integers(9, 13)), passages=3),
        font=font,
        heading_font=heading_font,
        size_pt=pick(rng, [10, 11, 12]),
        justified=rng.random() < 0.5,
        columns=pick(rng, [1, 1, 2]),
    )
    clause = int(rng.integers(len(contract.clauses)))
    words = contract.clauses[clause].text.split()
    at, kind = int(rng.integers(len(words))), pick(rng, ["inserted", "removed", "replaced"])
    new = pick(rng, [word for word in NEW_WORDS if word != words[at]])
    words[at : at + (kind != "inserted")] = [] if kind == "removed" else [new]
    return kind, contract.typeset(), contract.with_text(clause, " ".join(words)).typeset()


def body_characters(pdf):
    """Each character between header and footer, with its page and its box in fractions."""
    characters = []
    for number, page in enumerate(pypdfium2.PdfDocument(pdf), 1):
        text, (width, height) = page.get_textpage(), page.get_size()
        for index, letter in enumerate(text.get_text_range()):
            left, bottom, right, top = text.get_charbox(index, loose=True)
            if not letter.isspace() and 60 < bottom < height - 60:
                box = left / width, 1 - top / height, right / width, 1 - bottom / height
                characters.append((letter, number, box))
    return characters


def edited_places(original, forged):
    """The original's characters that went, and the one on each side of them."""
    old, new = body_characters(original), body_characters(forged)
    start = next(i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a[0] != b[0])
    tail = next(
        i for i, (a, b) in enumerate(zip(old[::-1], new[::-1], strict=False)) if a[0] != b[0]
    )
    end = len(old) - tail
    return old[max(min(start, end) - 1, 0) : max(start, end) + 1]


def is_at(finding, page, places):
    if finding.kind not in ("added", "removed", "replaced") or not page.original:
        return False
    left, top, right, bottom = finding.original_box
    number = finding.original_page or page.original.page
    return bottom - top < 0.05 and any(
        n == number and left - 0.02 < b[2] and b[0] < right + 0.02 and top < b[3] and b[1] < bottom
        for _, n, b in places
    )


def run_case(checker, make_case, seed, number):
    rng = np.random.default_rng([seed, number])
    with PDFIUM:
        kind, original, forged = make_case(rng)
        places, pages = edited_places(original, forged), list(captures.rasterised(forged))
    printer = Printer(spread_px=rng.uniform(0, 0.6))
    scans = [captures.scanned(captures.printed(page, rng, printer), rng) for page in pages]
    result = checker.compare(original, scans)
    hits = [is_at(finding, page, places) for page in result.pages for finding in page.findings]
    is_alone = all(hits) and not result.missing_pages
    if not (any(hits) and is_alone):
        print(
            f"{number}: {kind}, found {any(hits)}, {hits.count(False)} other findings", flush=True
        )
    return any(hits), any(hits) and is_alone


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contracts", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--chinese", action="store_true")
    args = parser.parse_args()
    make_case = chinese_case if args.chinese else english_case
    with scanproof.Checker(jobs=args.jobs) as checker, ThreadPoolExecutor(args.jobs) as threads:
        outcomes = list(
            threads.map(lambda n: run_case(checker, make_case, args.seed, n), range(args.contracts))
        )
    found, alone = np.sum(outcomes, axis=0)
    print(f"Of {args.contracts} contracts: edit found in {found}, and nothing else in {alone}")


if __name__ == "__main__":
    main()
