"""One changed amount in simulated statements, invoices and payslips, or in the PDFs given.

python benchmarks/figures.py typed|scanned [COUNT [SEED]]
python benchmarks/figures.py real INVOICE.pdf ...
"""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

import scanproof
from scanproof.documents.source import Page, Source
from scanproof.simulation import captures
from scanproof.simulation.fields import pick
from scanproof.simulation.ledgers import LAYOUTS
from scanproof.simulation.sensor import Sensor
from scanproof.tampering.figures import reading
from scanproof.tampering.figures.faults import sums_in, wrong_sums
from scanproof.tampering.figures.rows import rows_of
from scanproof.tampering.figures.table import Table
from scanproof.tampering.view import viewed


def scanned(pdf, rng):
    """Grey or black and white, at 200 or 300 dpi."""
    dpi, mode = pick(rng, [200, 300]), pick(rng, ["grey", "grey", "threshold"])
    sensor = Sensor((dpi, dpi), rng.uniform(0.6, 1.1), mode=mode, white=0.96)
    sheets = captures.rasterised(pdf)
    return captures.as_pdf(captures.scanned(captures.printed(s, rng), rng, sensor) for s in sheets)


def simulated(route, count=200, seed=0):
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder, scanproof.Checker(jobs=1) as checker:
        for number in range(count):
            rng = np.random.default_rng([seed, number])
            ledger = (layout := LAYOUTS[number % len(LAYOUTS)])(rng)
            forged, amount = ledger.forged(rng)
            font = pick(rng, ["Helvetica", "Times-Roman", "Courier"])
            size, ruled = rng.uniform(8, 8.6 if font == "Courier" else 10.5), rng.random() < 0.5
            for name, own in (("untouched", ledger), ("changed", forged)):
                if route == "scanned" and own is ledger and number % 3:
                    continue  # a third of them, to save time
                pdf = own.typeset(font, size, ruled=ruled)
                path = Path(folder, f"{number}-{name}.pdf")
                path.write_bytes(scanned(pdf, rng) if route == "scanned" else pdf)
                findings = checker.inspect(path).findings
                said = [e.message for f in findings for e in f.evidence if e.kind == "wrong-sum"]
                counts.update({name: 1, f"{name} flagged": bool(said)})
                if bool(said) != (own is forged):
                    print(number, layout.__name__, font, name, amount, said[:2], flush=True)
    print(dict(counts))


def real(paths):
    """Each amount in turn gets another first digit, in the words that were taken from the file."""

    def faults(pages):
        rows = []
        for index, (words, aspect) in enumerate(pages):
            rows += rows_of(words, index, aspect, len(rows))
        table = Table(rows)
        return table, {own.message for own in wrong_sums(table, sums_in(table))}

    counts = Counter()
    for path in map(Path, paths):
        pages = []
        for index in range(scanproof.inspect(path).inputs[0].pages):
            with viewed(Page(Source(path.name, path), index)) as view:
                seen = reading.typed(view.sheet, [])
                pages.append((seen.words, seen.aspect))
        table, before = faults(pages)
        amounts = [own for each in table.printed.values() for own in each if own.is_money]
        found = 0
        for amount in amounts:
            word = next(
                w for w in amount.row.words_at(amount.start, amount.end) if re.search(r"\d", w.text)
            )
            other = word._replace(
                text=re.sub(r"\d", lambda d: str(int(d[0]) % 9 + 1), word.text, count=1)
            )
            changed = [([other if w is word else w for w in words], a) for words, a in pages]
            found += bool(faults(changed)[1] - before)
        print(f"{path.name}: {found} of {len(amounts)}; wrong as it is: {before or 'nothing'}")
        counts.update(found=found, amounts=len(amounts))
    print(dict(counts))


if __name__ == "__main__":
    route, *rest = sys.argv[1:]
    real(rest) if route == "real" else simulated(route, *map(int, rest))
