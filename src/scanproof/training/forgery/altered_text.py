"""The altered-text classifier's network, with any of its groups of features."""

from collections.abc import Collection
from enum import StrEnum
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from scanproof.tampering.altered_text import BINS
from scanproof.training.fitting import export
from scanproof.training.forgery.layers import conv

_INPUTS = ("quality", "histograms", "maps")


class Group(StrEnum):
    QUALITY = "quality measures"
    FUSED = "fused histogram"
    RESIDUAL = "residual histogram"
    DIFFERENCE = "difference histogram"
    MAPS = "maps"


class Classifier(nn.Module):
    """Convolutions along the histograms, and over the images that the histograms count."""

    def __init__(self, groups: Collection[Group] = tuple(Group)) -> None:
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
            self.maps = nn.Sequential(*(conv(own, out, 3, stride) for own, out, stride in shapes))
        self.decide = nn.Sequential(nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(self, quality: Tensor, histograms: Tensor, maps: Tensor) -> Tensor:
        summary = self.histograms(histograms.sqrt() * self.used)
        summary = summary + self.quality(quality * self.uses_quality)
        if self.maps:
            levels = maps.float()
            # Most of the fused image is within a few levels of 0.
            magnified = levels[:, 1:2].log1p() - 1
            planes = torch.cat([levels / 128 - 1, magnified], dim=1)
            seen = self.maps(planes.contiguous(memory_format=torch.channels_last))
            summary = summary + seen.mean((2, 3)) + seen.amax((2, 3)) / 4
        return self.decide(summary)  # type: ignore[no-any-return]

    def loss(self, crops: dict[str, Tensor]) -> Tensor:
        logits = self(*(crops[name] for name in _INPUTS)).float()[:, 0]
        return functional.binary_cross_entropy_with_logits(logits, crops["altered"])

    def exported(self, crops: dict[str, Tensor], path: Path) -> Path:
        example = {name: crops[name][:1].cpu() for name in _INPUTS}
        export(self, example, {name: [0] for name in example}, path)
        return path
