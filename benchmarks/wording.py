"""Scans that were typeset again: scanproof beside Tesseract and RapidOCR, each with a word diff."""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from speed import COMPARE, OCR

from scanproof.simulation import captures
from scanproof.simulation.contracts import random_contract

PEERS = {"scanproof": COMPARE, "Tesseract": OCR, "RapidOCR": [*OCR, "--rapidocr"]}
# What a counterparty might do to a word.
EDITS = (
    (r"(?<=\$)(\d)", lambda found: str(int(found[1]) % 9 + 1)),
    (r"(?<=\d)\.(?=\d)", ""),
    (r"(?<=\$)(?=\d)", "-"),
    (r"\bshall (?=[a-m])", "shall never "),
    (r"\bTenant\b", "Landlord"),
    (r"(?<=\d),(?=\d)", "."),
)


def edited(contract, rng, count):
    """With the word that each edit leaves."""
    words = []
    for index in rng.permutation(len(contract.clauses))[:count].tolist():
        old = contract.clauses[index].text
        texts = (re.sub(*EDITS[n], old, count=1) for n in rng.permutation(len(EDITS)))
        new = next(text for text in texts if text != old)
        words.append(next(b for a, b in zip(old.split(), new.split(), strict=False) if a != b))
        contract = contract.with_text(index, new)
    return contract, words


def readings(name, output):
    """What each reported place now says. scanproof's `unchecked` places count too."""
    if name != "scanproof":
        return json.loads(output)
    return [f["value"] or "" for page in json.loads(output)["pages"] for f in page["findings"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clauses", type=int, nargs="+", default=[12, 100])
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print(f"{len(os.sched_getaffinity(0))} cores")
    print("| Pages | Route | Time | Edits read | Other findings |\n|---|---|---|---|---|")
    for clauses in args.clauses:
        rng = np.random.default_rng([args.seed, clauses])
        sent = random_contract(rng, clauses, passages=3)
        returned, words = edited(sent, rng, clauses // 2)
        again = replace(returned, font="Helvetica", heading_font="Helvetica-Bold", justified=True)
        pages = captures.rasterised(again.typeset())
        scans = [captures.scanned(captures.printed(page, rng), rng) for page in pages]
        with tempfile.TemporaryDirectory() as folder:
            files = Path(folder, "sent.pdf"), Path(folder, "returned.pdf")
            files[0].write_bytes(sent.typeset())
            files[1].write_bytes(captures.as_pdf(scans))
            for name, command in PEERS.items():
                start = time.perf_counter()
                output = subprocess.run([*command, *files], stdout=subprocess.PIPE).stdout
                seconds, said, read = time.perf_counter() - start, readings(name, output), 0
                for word in words:
                    if place := next((own for own in said if word in own.split()), None):
                        said.remove(place)
                        read += 1
                row = len(scans), name, f"{seconds:.1f} s", f"{read} of {len(words)}", len(said)
                print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
