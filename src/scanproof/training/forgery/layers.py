"""The layers that the networks of `inspect` share."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def conv(
    inputs: int, outputs: int, size: int = 1, stride: int = 1, *, groups: int = 1, relu: bool = True
) -> nn.Sequential:
    padding = (size - stride + 1) // 2
    layers = [
        nn.Conv2d(inputs, outputs, size, stride, padding, groups=groups, bias=False),
        nn.BatchNorm2d(outputs),
    ]
    return nn.Sequential(*layers, *[nn.ReLU(inplace=True)] * relu)


class Residual(nn.Sequential):
    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)  # type: ignore[no-any-return, no-untyped-call]


def grain_of(grey: Tensor, largest: int = 2040) -> Tensor:
    """The magnified pixel noise of `NetworkInput`, from levels of 0 to 255."""
    padded = functional.pad(grey, (1, 1, 1, 1), "reflect")
    rows = padded[..., :-2, :] + padded[..., 1:-1, :] + padded[..., 2:, :]
    edges = (9 * grey - rows[..., :-2] - rows[..., 1:-1] - rows[..., 2:]).clamp(
        -largest, largest
    ) / 8
    # This is asinh, which the exporter lacks.
    return torch.sign(edges) * torch.log(edges.abs() + torch.sqrt(edges * edges + 1)) / 2
