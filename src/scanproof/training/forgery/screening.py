"""The screening network: a cheap look at a whole page, to say where DocForgeNet should look."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from scanproof.tampering.traces import HISTORY_CHANNELS
from scanproof.training.forgery.layers import Residual, conv


class Screening(nn.Module):
    """From the arrays of `NetworkInput.glance` to a logit for each 16×16 cell."""

    def __init__(self) -> None:
        super().__init__()
        self.pixels = nn.Sequential(conv(2, 32, 4, 4), conv(32, 32, 2, 2, relu=False))
        self.blocks = conv(HISTORY_CHANNELS + 3, 32, relu=False)
        self.table = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 32))
        self.fine = nn.Sequential(conv(32, 32, 3), conv(32, 48, 3, 2), Residual(conv(48, 48, 3)))
        self.coarse = nn.Sequential(
            conv(48, 64, 3, 2), *(Residual(conv(64, 64, 3)) for _ in range(2)), conv(64, 48)
        )
        self.out = nn.Sequential(conv(48, 32, 3), nn.Conv2d(32, 1, 1))

    def forward(self, pixels: Tensor, colour: Tensor, table: Tensor, history: Tensor) -> Tensor:
        tint = 4 * (colour - colour.mean(1, keepdim=True))
        blocks = self.pixels(pixels) + self.blocks(torch.cat([history, tint], 1))
        steps = self.table(table.flatten(1).log() / 2 - 1)
        fine = self.fine((blocks + steps[..., None, None]).relu())
        context = functional.interpolate(self.coarse(fine), scale_factor=2)
        return self.out(fine + context)  # type: ignore[no-any-return]
