"""Pages in an old and a new typeface, for age models."""

from dataclasses import replace
from functools import cache

from paper import rng

from scanproof.simulation import captures
from scanproof.simulation.contracts import random_contract
from scanproof.simulation.printer import Printer

OLD, NEW = "Times-Roman", "Helvetica"


def scanned(page, seed=0, printer=None, sensor=None):
    return captures.scanned(captures.printed(page, rng(seed), printer), rng(seed), sensor)


@cache
def specimen(font, seed):
    lease = replace(random_contract(rng(seed), 3, passages=3), font=font, size_pt=11 + seed % 3)
    (first,) = captures.rasterised(lease.typeset(), [0])
    return scanned(first[300:1500], seed, Printer(spread_px=0.1 * (seed % 4)))


def table(folder, column, rows):
    lines = [f"file,{column}"]
    for number, (data, value) in enumerate(rows):
        (folder / f"{number}.img").write_bytes(data)
        lines.append(f"{number}.img,{value}")
    (folder / "labels.csv").write_text("\n".join(lines))
    return folder / "labels.csv"
