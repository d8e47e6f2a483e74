"""The recipes behind the shipped weights. docs/training.md has their model cards."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from scanproof.networks.pair_format import BLOCK_PX
from scanproof.training import batches
from scanproof.training.fitting import DEVICE, as_input, export, fit
from scanproof.training.labels import Tile
from scanproof.training.models import BlockEncoder, PairNetwork, two_margin_loss

PAIR_STEPS, ENCODER_STEPS = 72_000, 6_000
_PAIRS_A_STEP = 16
_BLOCKS_A_STEP = 32
_EVIDENCE_WEIGHTS = (1.0, 0.1, 0.1, 0.5, 0.25)  # in the order of `Evidence`


def train_pair_network(tiles: list[Tile], folder: Path, steps: int, seed: int) -> Path:
    torch.manual_seed(seed)
    model = PairNetwork()
    importance = np.array(_EVIDENCE_WEIGHTS, np.float32)[:, None, None]

    def loss_of(_: int, rng: Generator) -> Tensor:
        inputs, targets, weights = batches.pair_batch(rng, tiles, _PAIRS_A_STEP)
        return 50 * functional.binary_cross_entropy_with_logits(
            model(as_input(inputs)).float(),
            torch.from_numpy(targets).to(DEVICE),
            torch.from_numpy(weights * importance).to(DEVICE),
        )

    fit(model, loss_of, steps, folder / "pair.pt", seed)
    return _exported(nn.Sequential(model, nn.Sigmoid()), 4, folder / "pair.onnx")


def train_encoder(tiles: list[Tile], folder: Path, steps: int, seed: int, backbone: str) -> Path:
    torch.manual_seed(seed)
    model = BlockEncoder(backbone)

    def loss_of(_: int, rng: Generator) -> Tensor:
        vectors = model(as_input(batches.block_batch(rng, tiles, _BLOCKS_A_STEP)))
        anchor, genuine, other_anchor, tampered = vectors.chunk(4)
        return two_margin_loss((anchor * genuine).sum(1), (other_anchor * tampered).sum(1))

    fit(model, loss_of, steps, folder / f"encoder-{backbone}.pt", seed)
    return _exported(model, 2, folder / "encoder.onnx")


def _exported(model: nn.Module, channels: int, path: Path) -> Path:
    example = {"input": torch.zeros(1, channels, BLOCK_PX, BLOCK_PX)}
    export(model, example, {"input": [0, 2, 3]}, path)
    return path
