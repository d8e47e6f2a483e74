"""One digit retyped in a like font, on real scans and in screenshots of real PDFs.

python benchmarks/glyphs.py scans letters/index.tsv      # its `measure` rows
python benchmarks/glyphs.py rescans letters/index.tsv    # printed and scanned after the edit
python benchmarks/glyphs.py screenshots FILE.pdf ...     # of page 1, drawn by Poppler

The edits are simulated. The forger has Liberation too, which the network never saw typed in.
"""

import csv
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

import scanproof
from scanproof.boxes import overlap
from scanproof.simulation import typefaces
from scanproof.training.glyphs.examples import printed_again, retyped

OFFICE_FONTS = (
    *("LiberationSans-[RB]*[rd].ttf", "LiberationSerif-[RB]*[rd].ttf", "DejaVuSans.ttf"),
    *("LiberationMono-[RB]*[rd].ttf", "NimbusMonoPS-Regular.otf", "Carlito-Regular.ttf"),
    "Caladea-Regular.ttf",
)


def pages(route, paths, folder):
    if route == "screenshots":
        for number, path in enumerate(paths):
            dpi = str((96, 120, 144, 192)[number % 4])
            command = ["pdftoppm", "-gray", "-singlefile", "-r", dpi, path, folder / "screen"]
            subprocess.run(command, check=True, capture_output=True)
            yield path.name, np.array(Image.open(folder / "screen.pgm"))
        return
    for row in csv.DictReader(paths[0].open(), delimiter="\t"):
        if row["use"] == "measure":
            yield row["file"], np.array(Image.open(paths[0].parent / row["file"]).convert("L"))


def main(route, *paths):
    fonts = [font for pattern in OFFICE_FONTS for font in typefaces.styles(pattern)[:2]]
    parts = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder, scanproof.Checker(jobs=1) as checker:

        def odd(page, seed):
            if route == "rescans":
                page = printed_again(page, np.random.default_rng(seed))
            findings = checker.inspect(page).findings
            return [f.box for f in findings if "odd-glyph" in {own.kind for own in f.evidence}]

        for number, (name, page) in enumerate(pages(route, [*map(Path, paths)], Path(folder))):
            counts = parts[number % 3 == 2]
            if alarms := odd(page, number):
                print("flagged untouched:", name, np.round(alarms, 3).tolist(), flush=True)
            counts.update(untouched=1, flagged=bool(alarms))
            for box in retyped(page, np.random.default_rng(number), 1, fonts, digits=1):
                counts.update(edited=1, located=any(overlap(box, own) for own in odd(page, number)))
    print("two thirds", dict(parts[0]), "the last third", dict(parts[1]))


if __name__ == "__main__":
    main(*sys.argv[1:])
