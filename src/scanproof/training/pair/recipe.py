"""The recipe behind the shipped weights. docs/training.md has their model cards."""

from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from scanproof.networks.pair_format import BLOCK_PX, CELL_PX, Evidence
from scanproof.training.fitting import DEVICE, export, fit
from scanproof.training.pair.labels import EITHER, NO, YES
from scanproof.training.pair.models import BlockEncoder, PairNetwork, two_margin_loss
from scanproof.training.pair.pool import CROP_PX, TilePool

STEPS = 10_000
_EVIDENCE_WEIGHTS = (1.0, 0.1, 0.1, 0.5, 0.25, 0.6)  # in the order of `Evidence`
_ALARMS = {Evidence.DIFFERS: 8, Evidence.PEN: 1, Evidence.ILLEGIBLE: 0.4, Evidence.STRUCK: 5}
_BORDERLINE = 0.5  # the target for print that is hard to read
_PEAK_CELLS = 8  # about two letters


class Networks(nn.Module):
    """They learn from the same crops, so they are trained together."""

    def __init__(self, backbone: str) -> None:
        super().__init__()
        self.pair, self.large_pair = PairNetwork(), PairNetwork(is_large=True)
        self.encoder = BlockEncoder(backbone)


def train(
    pool: TilePool, folder: Path, steps: int, crops: int, seed: int, backbone: str = "compact"
) -> list[Path]:
    torch.manual_seed(seed)
    networks = Networks(backbone)
    importance = torch.tensor(_EVIDENCE_WEIGHTS, device=DEVICE)[:, None, None]
    alarms = torch.tensor(list(_ALARMS), device=DEVICE)
    urgency = torch.tensor(list(_ALARMS.values()), device=DEVICE)

    def pair_loss(logits: Tensor, labels: Tensor) -> Tensor:
        alarm = labels.index_select(1, alarms)
        peaks = _peak_loss(logits.index_select(1, alarms), alarm == YES, alarm == NO)
        return 20 * _cell_loss(logits, labels, importance) + (peaks * urgency).sum()

    def loss_of(_: int, rng: Generator) -> Tensor:
        images, labels = _varied(rng, *pool.crops(crops))
        is_clear = (labels.index_select(1, alarms) == NO).all(1, keepdim=True)
        # The encoder is not told of stand-in fonts, so such print is not genuine to it.
        is_clear &= images[:, 2:, ::CELL_PX, ::CELL_PX] == 0
        return (
            pair_loss(networks.pair(images).float(), labels)
            + pair_loss(networks.large_pair(images).float(), labels)
            + _encoder_loss(networks.encoder, images, labels, is_clear)
        )

    fit(networks, loss_of, steps, folder / f"pair-{backbone}.pt", seed)
    paths = []
    for name, channels in (("pair", 3), ("large_pair", 3), ("encoder", 1)):
        example = {"input": torch.zeros(1, channels, BLOCK_PX, BLOCK_PX, dtype=torch.uint8)}
        paths.append(folder / f"{name.replace('_', '-')}.onnx")
        export(getattr(networks, name), example, {"input": [0, 2, 3]}, paths[-1])
    return paths


def _varied(rng: Generator, images: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """A few are turned, and all are given other tones."""
    few = len(images) // 30
    for batch in (images, labels):
        batch[:few] = batch[:few].rot90(2 * (few % 2) + 1, (2, 3))
    draws = torch.rand(3, len(images), 2, 1, device=DEVICE)
    black, greys = 0.15 * draws[0] * (draws[1] < 0.4), torch.linspace(0, 1, 256, device=DEVICE)
    curves = 255.4 * (black + (1 - black) * greys ** torch.exp(0.5 * draws[2] - 0.25))
    pixels = images[:, :2].flatten(2).long()
    images[:, :2] = curves.to(torch.uint8).gather(2, pixels).view_as(images[:, :2])
    height = CROP_PX if rng.random() < 0.7 else CROP_PX - 48  # it is also run on low strips
    return images[:, :, :height], labels[:, :, : height // CELL_PX]


def _cell_loss(logits: Tensor, labels: Tensor, importance: Tensor) -> Tensor:
    targets, weights = (labels == YES).float(), (labels != EITHER).float()
    borderline = (labels[:, Evidence.ILLEGIBLE] == EITHER).float()
    borderline *= labels[:, Evidence.PEN] == NO  # where all is unknown, so is this
    targets[:, Evidence.ILLEGIBLE] += _BORDERLINE * borderline
    weights[:, Evidence.ILLEGIBLE] += 0.3 * borderline
    losses = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    return (losses * weights * importance)[..., 1:-1, 1:-1].mean()  # letters at the edge are cut


def _peak_loss(logits: Tensor, is_found: Tensor, is_clear: Tensor) -> Tensor:
    """For each channel. A finding is a peak, so a full stop counts as much as a whole word."""

    def peaks(cells: Tensor) -> Tensor:
        inner = logits.masked_fill(~cells, -60)[..., 1:-1, 1:-1]
        return functional.max_pool2d(inner, _PEAK_CELLS, _PEAK_CELLS // 2, ceil_mode=True)

    found, false = peaks(is_found), peaks(is_clear)
    missed = functional.softplus(-found) * (found > -60)
    return (missed + functional.softplus(false)).mean((0, 2, 3))


def _encoder_loss(encoder: nn.Module, images: Tensor, labels: Tensor, is_clear: Tensor) -> Tensor:
    block, cells = slice(16, 16 + BLOCK_PX), slice(16 // CELL_PX, (16 + BLOCK_PX) // CELL_PX)
    vectors = encoder(torch.cat([images[:, :1, block, block], images[:, 1:2, block, block]]))
    cosines = torch.mul(*vectors.chunk(2)).sum(1)
    is_tampered = labels[:, Evidence.DIFFERS, cells, cells][:, 1:-1, 1:-1] == YES
    is_genuine = is_clear[:, 0, cells, cells].flatten(1).all(1)
    return two_margin_loss(cosines, is_genuine, is_tampered.flatten(1).any(1))
