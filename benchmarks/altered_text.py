"""The altered-text classifier by feature group, on balanced simulated crops from unseen pages.

python benchmarks/altered_text.py WORK_FOLDER [--groups [--genuine index.tsv]]
"""

import argparse
import tempfile
from pathlib import Path

import cv2
import numpy as np
from forgeries import SHEETS
from manuals import ENGLISH

from scanproof.layout.glyphs import components
from scanproof.networks import runner
from scanproof.networks.weights import Network
from scanproof.simulation.forgeries import Material
from scanproof.simulation.saving import Jpeg, saved
from scanproof.tampering.altered_text import crop_around, features
from scanproof.training.forgery.examples import lot, stacked
from scanproof.training.forgery.pages import TEXT_KINDS
from scanproof.training.forgery.sources import sources_of
from scanproof.training.forgery.unseen import UnseenPages


def crops_of(pages, seed):
    """Features of altered and of genuine text in turn, each pair from one page."""
    rng, rows = np.random.default_rng(seed), []
    for file in pages:
        page = Material(file.picture)
        grey = cv2.cvtColor(page.picture, cv2.COLOR_RGB2GRAY)
        pieces = [page.piece(rng) for _ in range(60 if page.words else 0)]
        genuine = [box for box in pieces if not file.edited[box.grown(8).window].any()]
        for pair in zip(components(file.edited), genuine, strict=False):
            rows += [features(crop_around(grey, box)) for box in pair]
    return stacked(rows)


def unseen_crops(pages, lossless):
    def files():
        for number in range(2 * SHEETS):
            rng = np.random.default_rng([2, number])
            scan = Jpeg.random(rng, 60, 95).applied(pages.capture(number, rng))
            saves = [] if lossless else [Jpeg(int(rng.integers(75, 101)))]
            yield saved(*pages.forged(scan, TEXT_KINDS * 3, rng), saves)

    return crops_of(files(), seed=2)


def show(name, network, tests):
    cells = []
    for crops in tests.values():
        starts = range(0, len(crops["maps"]), 64)
        parts = ({name: own[n : n + 64] for name, own in crops.items()} for n in starts)
        says_altered = np.vstack([runner.run_named(network, part) for part in parts])[:, 0] > 0
        altered, original = says_altered[::2].mean(), 1 - says_altered[1::2].mean()
        cells.append(
            f"original {original:.3f} altered {altered:.3f} mean {(original + altered) / 2:.3f}"
        )
    print(f"{name:22}", " | ".join(cells), flush=True)


def by_group(sources, tests):
    """Trains a classifier on each of the paper's groups of features. It needs PyTorch."""
    from scanproof.training.fitting import Descent, cosine, fit
    from scanproof.training.forgery.altered_text import Classifier, Group
    from scanproof.training.forgery.pool import Pool

    crops, papers = Pool(20_000), [group for group in Group if group is not Group.MAPS]
    for number in range(200):
        crops.add(lot(sources, 0, number)[1])
    for name, groups in {**{group: [group] for group in papers}, "the paper's": papers}.items():
        with tempfile.TemporaryDirectory() as folder:
            model, path = Classifier(groups), Path(folder, "classifier.pt")

            def loss_of(*_, model=model):
                return model.loss(crops.sample(64))

            fit(model, loss_of, 3000, path, 0, Descent(3e-3, cosine))
            show(name, model.exported(crops.sample(1), path.with_suffix(".onnx")), tests)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--genuine", type=Path, action="append", default=[])
    parser.add_argument("--groups", action="store_true", help="also the paper's features alone")
    arguments = parser.parse_args()
    pages = UnseenPages(ENGLISH, arguments.work / "unseen", SHEETS, seed=1)
    tests = {"lossless": unseen_crops(pages, True), "JPEG": unseen_crops(pages, False)}
    print({name: len(crops["quality"]) for name, crops in tests.items()})
    show("shipped", Network.ALTERED_TEXT, tests)
    if arguments.groups:
        by_group(sources_of(arguments.genuine, None, calibrating=False), tests)


if __name__ == "__main__":
    main()
