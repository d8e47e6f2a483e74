"""Training the altered-text classifier on crops from the forgery simulator."""

from collections.abc import Collection, Iterable
from enum import StrEnum
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from scanproof.layout.glyphs import components
from scanproof.pixels import Array
from scanproof.simulation.forgeries import Forgery, Material
from scanproof.simulation.saving import Saved
from scanproof.tampering.altered_text import BINS, crop_around, features
from scanproof.training.fitting import DEVICE, Descent, cosine, export, fit
from scanproof.training.forgery.examples import SimulatedExamples

KINDS = (Forgery.COPY_MOVE, Forgery.SPLICE, Forgery.RETYPE)  # those that leave text
STEPS = 8_000
_CROPS_A_STEP = 64


class Group(StrEnum):
    QUALITY = "quality measures"
    FUSED = "fused histogram"
    RESIDUAL = "residual histogram"
    DIFFERENCE = "difference histogram"
    MAPS = "maps"


class Classifier(nn.Module):
    """Convolutions along the histograms, and over the images that the histograms count."""

    def __init__(self, groups: Collection[Group]) -> None:
        super().__init__()
        histograms = (Group.FUSED, Group.RESIDUAL, Group.DIFFERENCE)
        self.used = nn.Buffer(
            torch.tensor([[float(g in groups)] for g in histograms]), persistent=False
        )
        self.quality = nn.Linear(6, 64)
        self.uses_quality = float(Group.QUALITY in groups)
        self.histograms = nn.Sequential(
            *(nn.Conv1d(3, 16, 3), nn.BatchNorm1d(16), nn.ReLU(), nn.Dropout(0.2)),
            *(nn.Conv1d(16, 16, 3), nn.ReLU(), nn.Flatten(), nn.Linear(16 * (BINS - 4), 64)),
        )
        self.maps = None
        if Group.MAPS in groups:
            shapes = ((4, 16, 2), (16, 32, 2), (32, 32, 1), (32, 48, 2), (48, 64, 2))
            self.maps = nn.Sequential(*(layer for shape in shapes for layer in _layers(*shape)))
        self.decide = nn.Sequential(nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(self, quality: Tensor, histograms: Tensor, maps: Tensor) -> Tensor:
        summary = self.histograms(histograms.sqrt() * self.used)
        summary = summary + self.quality(quality * self.uses_quality)
        if self.maps:
            levels = maps.float()
            magnified = levels[
                :, 1:2
            ].log1p()  # most of the fused image is within a few levels of 0
            planes = torch.cat([levels / 128 - 1, magnified - 1], dim=1)
            seen = self.maps(planes.contiguous(memory_format=torch.channels_last))
            summary = summary + seen.mean((2, 3)) + seen.amax((2, 3)) / 4
        return self.decide(summary)  # type: ignore[no-any-return]


def _layers(inputs: int, outputs: int, stride: int) -> list[nn.Module]:
    return [
        nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    ]


def crops(pages: Iterable[Saved], seed: int) -> dict[str, Array]:
    """Features of altered and of genuine text in turn, each pair from one page."""
    rng, rows = np.random.default_rng(seed), []
    for saved in pages:
        page = Material(saved.picture)
        grey = cv2.cvtColor(page.picture, cv2.COLOR_RGB2GRAY)
        pieces = [page.piece(rng) for _ in range(60 if page.words else 0)]
        genuine = [box for box in pieces if not saved.edited[box.grown(8).window].any()]
        for pair in zip(components(saved.edited), genuine, strict=False):
            rows += [features(crop_around(grey, box)) for box in pair]
    return {name: np.stack([row[name] for row in rows]) for name in rows[0]}


def training_crops(examples: SimulatedExamples, pages: int) -> dict[str, Array]:
    return crops((examples.page(number, KINDS) for number in range(pages)), seed=0)


def train(
    groups: Collection[Group], examples: dict[str, Array], folder: Path, steps: int, seed: int
) -> Path:
    torch.manual_seed(seed)
    model = Classifier(groups)

    def loss_of(_: int, rng: Generator) -> Tensor:
        rows = rng.integers(len(examples["quality"]), size=_CROPS_A_STEP)
        inputs = {name: torch.from_numpy(a[rows]).to(DEVICE) for name, a in examples.items()}
        for axis in np.flatnonzero(rng.random(2) < 0.5):
            inputs["maps"] = inputs["maps"].flip(2 + int(axis))
        is_altered = torch.from_numpy(rows % 2 == 0).to(DEVICE).float()
        return functional.binary_cross_entropy_with_logits(
            model(**inputs).float()[:, 0], is_altered
        )

    fit(model, loss_of, steps, folder / "altered-text.pt", seed, Descent(3e-3, cosine))
    example = {name: torch.from_numpy(array[:1]) for name, array in examples.items()}
    export(model, example, {name: [0] for name in example}, folder / "altered-text.onnx")
    return folder / "altered-text.onnx"
