"""What becomes of 40 look-alike edits on one simulated page as its scan gets worse."""

from dataclasses import replace

import numpy as np

import scanproof
from scanproof.pixels import Rect
from scanproof.simulation import captures
from scanproof.simulation.contracts import random_contract
from scanproof.simulation.edits import Retoucher
from scanproof.simulation.sensor import Sensor

GOOD = Sensor(white=0.96)
SENSORS = {
    **{f"{dpi} dpi": replace(GOOD, dpi=(dpi, dpi)) for dpi in (300, 150, 100, 80, 60)},
    "Fax, 204×98 dpi": replace(GOOD, dpi=(204, 98), mode="threshold", threshold=0.66),
    **{f"Blur of {mm} mm": replace(GOOD, blur_px=mm * 300 / 25.4) for mm in (0.2, 0.27, 0.33, 0.4)},
}


def main():
    rng = np.random.default_rng(0)
    original = random_contract(rng, clauses=7).typeset()
    (page,) = captures.rasterised(original)
    retoucher, edited, edits = Retoucher(page, 300), page.copy(), []
    for glyph in (retoucher.glyphs[i] for i in rng.permutation(len(retoucher.glyphs))):
        is_apart = not any(glyph.grown(130, 40).overlaps(other) for other in edits)
        if len(edits) < 40 and glyph.height > 15 and is_apart:
            edits += [glyph] * bool(retoucher.edit(edited, glyph, "replace", rng))
    sheet = captures.printed(edited, rng)
    print("| Scan | Found | Unchecked | Missed silently |\n|---|---|---|---|")
    with scanproof.Checker() as checker:
        for name, sensor in SENSORS.items():
            scan = captures.scanned(sheet, rng, sensor).repeat(
                round(sensor.dpi[0] / sensor.dpi[1]), 0
            )
            boxes = [
                (f.kind, Rect.of(page).part(f.original_box))
                for f in checker.compare(original, scan).findings
            ]
            shown = [{kind for kind, box in boxes if box.overlaps(edit)} for edit in edits]
            found = sum(bool(kinds & {"replaced", "added", "removed"}) for kinds in shown)
            missed = shown.count(set())
            print(f"| {name} | {found} | {len(edits) - found - missed} | {missed} |")


if __name__ == "__main__":
    main()
