"""The altered-text classifier by feature group, on balanced simulated crops from unseen pages.

python benchmarks/altered_text.py WORK_FOLDER [--genuine index.tsv]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from forgeries import SHEETS
from manuals import ENGLISH

from scanproof.networks import runner
from scanproof.networks.weights import Network
from scanproof.simulation.saving import Jpeg, saved
from scanproof.training.forgery import altered_text
from scanproof.training.forgery.altered_text import Group
from scanproof.training.forgery.sheet_store import simulated_examples
from scanproof.training.forgery.unseen import UnseenPages

PAPERS = (Group.QUALITY, Group.FUSED, Group.RESIDUAL, Group.DIFFERENCE)


def unseen_crops(pages, lossless):
    def files():
        for number in range(2 * SHEETS):
            rng = np.random.default_rng([2, number])
            scan = Jpeg.random(rng, 60, 95).applied(pages.capture(number, rng))
            saves = [] if lossless else [Jpeg(int(rng.integers(75, 101)))]
            yield saved(*pages.forged(scan, altered_text.KINDS * 3, rng), saves)

    return altered_text.crops(files(), seed=2)


def show(name, network, tests):
    cells = []
    for crops in tests.values():
        says_altered = runner.run_named(network, crops)[:, 0] > 0
        altered, original = says_altered[::2].mean(), 1 - says_altered[1::2].mean()
        cells.append(
            f"original {original:.3f} altered {altered:.3f} mean {(original + altered) / 2:.3f}"
        )
    print(f"{name:22}", " | ".join(cells), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--genuine", type=Path, action="append", default=[])
    arguments = parser.parse_args()
    pages = UnseenPages(ENGLISH, arguments.work / "unseen", SHEETS, seed=1)
    tests = {"lossless": unseen_crops(pages, True), "JPEG": unseen_crops(pages, False)}
    print({name: len(crops["quality"]) for name, crops in tests.items()})
    show("shipped", Network.ALTERED_TEXT, tests)
    examples = simulated_examples(arguments.work, 1500, arguments.genuine, 0)
    crops = altered_text.training_crops(examples, 1000)
    for name, groups in {**{group: [group] for group in PAPERS}, "the paper's": PAPERS}.items():
        with tempfile.TemporaryDirectory() as folder:
            show(name, altered_text.train(groups, crops, Path(folder), 3000, 0), tests)


if __name__ == "__main__":
    main()
