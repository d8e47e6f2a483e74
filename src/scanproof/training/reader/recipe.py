"""The quick reader's network, and the recipe behind its weights."""

from collections import deque
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from scanproof.networks.line_format import ALPHABET, HEIGHT_PX, SLICE_PX, Unread
from scanproof.training.fitting import DEVICE, as_input, export, fit
from scanproof.training.pair.labels import EITHER, YES
from scanproof.training.reader.strips import WIDTH_PX, Strip, strips

STEPS = 23_000
_BATCH, _HELD, _FIRST = 32, 40_000, 1_000  # strips
_WIDTH = 160


def _layer(
    inputs: int,
    outputs: int,
    size: tuple[int, int],
    stride: tuple[int, int] = (1, 1),
    dilation: int = 1,
) -> nn.Sequential:
    padding = (size[0] - 1) // 2 * (size[0] % 2), (size[1] - 1) // 2 * dilation
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, (1, dilation), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class QuickReader(nn.Module):
    """Convolutions alone, which see a few letters to each side. Gives [batch, slice, logit]."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            _layer(1, 32, (5, 7), (2, SLICE_PX)),
            _layer(32, 48, (3, 3), (2, 1)),
            _layer(48, 64, (3, 3), (2, 1)),
            _layer(64, _WIDTH, (HEIGHT_PX // 8, 1)),
        )
        self.context = nn.ModuleList(
            _layer(_WIDTH, _WIDTH, (1, 3), dilation=step) for step in (1, 2, 4, 8, 1)
        )
        self.answer = nn.Conv2d(_WIDTH, len(ALPHABET) + len(Unread), 1)

    def forward(self, ink: Tensor) -> Tensor:
        features = self.shapes(ink)
        for layer in self.context:
            features = features + layer(features)
        logits: Tensor = self.answer(features)
        return logits[:, :, 0].transpose(1, 2)


def train(folder: Path, steps: int, seed: int) -> Path:
    """One new passage is made for each step. Real signatures are taken from `folder`/material."""
    torch.manual_seed(seed)
    reader, held = QuickReader(), deque[Strip](maxlen=_HELD)

    def loss_of(_: int, rng: Generator) -> Tensor:
        held.extend(strips(rng, folder / "material"))
        while len(held) < min(_FIRST, steps):
            held.extend(strips(rng, folder / "material"))
        batch = [held[index] for index in rng.integers(len(held), size=_BATCH)]
        ink = np.stack([strip.ink for strip in batch])[:, None] / np.float32(255)
        letters, unread = reader(as_input(ink)).float().split([len(ALPHABET), len(Unread)], 2)
        return _letter_loss(letters, batch) + _unread_loss(unread, batch)

    fit(reader, loss_of, steps, folder / "quick-reader.pt", seed)
    example = {"input": torch.zeros(1, 1, HEIGHT_PX, WIDTH_PX)}
    export(reader, example, {"input": [0, 3]}, path := folder / "quick-reader.onnx")
    return path


def _letter_loss(logits: Tensor, batch: list[Strip]) -> Tensor:
    """For each letter, by CTC (Graves et al. 2006)."""
    known = {at: strip.letters for at, strip in enumerate(batch) if strip.letters is not None}
    letters = torch.tensor([letter for own in known.values() for letter in own], device=DEVICE)
    chances = logits[list(known)].log_softmax(2).transpose(0, 1)
    lengths = [len(chances)] * len(known), [len(own) for own in known.values()]
    total = functional.ctc_loss(chances, letters, *lengths, reduction="sum", zero_infinity=True)  # type: ignore[arg-type]
    return total / len(letters)


def _unread_loss(logits: Tensor, batch: list[Strip]) -> Tensor:
    labels = torch.from_numpy(np.stack([strip.unread.T for strip in batch])).to(DEVICE)
    weights = (labels != EITHER).float()
    return 6 * functional.binary_cross_entropy_with_logits(logits, (labels == YES).float(), weights)
