"""How the time of `duplicates` grows, on real born-digital pages in documents of ten pages.

python benchmarks/duplicates_growth.py WORK_FOLDER
"""

import resource
import sys
import time
from pathlib import Path

import numpy as np
import pypdfium2
from manuals import every_manual

import scanproof

PAGES_A_DOCUMENT, SIZES = 10, (1000, 10_000)


def documents(work):
    """Translations and drafts share pages, so each size gets a tenth that repeats and no more."""
    seen, made = set(), []
    for path in every_manual():
        source = pypdfium2.PdfDocument(path)
        for start in range(0, len(source) - PAGES_A_DOCUMENT + 1, PAGES_A_DOCUMENT):
            indices = list(range(start, start + PAGES_A_DOCUMENT))
            texts = {source[n].get_textpage().get_text_range()[100:400] for n in indices} - {""}
            if texts.isdisjoint(seen):
                made.append((path, indices))
            seen |= texts
    order = np.random.default_rng(0).permutation(len(made))[: SIZES[-1] // PAGES_A_DOCUMENT]
    for number in range(len(order)):
        path, indices = made[order[number - (number % 10 == 9)]]
        part = pypdfium2.PdfDocument.new()
        part.import_pages(pypdfium2.PdfDocument(path), indices)
        part.save(work / f"{number:04}.pdf")


def main(work):
    work.mkdir(exist_ok=True)
    if not any(work.iterdir()):
        documents(work)
    for size in SIZES:
        start, before = time.perf_counter(), cpu_seconds()
        result = scanproof.find_duplicates(*sorted(work.iterdir())[: size // PAGES_A_DOCUMENT])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(
            f"{size} pages: {time.perf_counter() - start:.0f} s, {cpu_seconds() - before:.0f} s of "
            f"CPU, {len(result.pairs)} pairs, {peak} MB in the parent",
            flush=True,
        )


def cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
