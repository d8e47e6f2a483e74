"""The two networks of `compare`."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from scanproof.networks.pair_format import Evidence


def _conv(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
    )


def _active(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(*_conv(inputs, outputs, size, stride), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, body: nn.Module, shortcut: nn.Module | None = None) -> None:
        super().__init__()
        self.body, self.shortcut = body, shortcut or nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(self.body(x) + self.shortcut(x))


def _stage(inputs: int, width: int, depth: int = 1) -> nn.Sequential:
    bodies = (nn.Sequential(_active(width, width), _conv(width, width)) for _ in range(depth))
    return nn.Sequential(_active(inputs, width, stride=2), *map(_Residual, bodies))


class PairNetwork(nn.Module):
    """A small U-Net that sees original and scan together. Gives a logit for each `Evidence`.

    Widths are multiples of 16, which is how ONNX Runtime packs channels on a CPU.
    """

    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Sequential(_active(4, 16, 4, 2), _active(16, 16), _stage(16, 32, 2))
        self.letters = _stage(32, 48)
        self.words = _stage(48, 64)
        self.from_words = _conv(64, 48, 1)
        self.from_letters = nn.Sequential(_active(48, 48), _conv(48, 32, 1))
        self.head = nn.Sequential(_active(32, 32), nn.Conv2d(32, len(Evidence), 1))

    def forward(self, pair: Tensor) -> Tensor:
        strokes = self.strokes(pair)
        letters = self.letters(strokes)
        letters = _merged(letters, self.from_words(self.words(letters)))
        logits: Tensor = self.head(_merged(strokes, self.from_letters(letters)))
        return logits - 3  # most cells hold nothing, so that is where training starts


def _merged(fine: Tensor, coarse: Tensor) -> Tensor:
    return functional.relu(fine + functional.interpolate(coarse, scale_factor=2.0))


class BlockEncoder(nn.Module):
    """Turns a 64×64 block into a unit vector (Li et al. 2025, section 3.2.2)."""

    def __init__(self, backbone: str = "compact") -> None:
        super().__init__()
        self.backbone = {"compact": _compact, "resnet50": _resnet50}[backbone]()

    def forward(self, block: Tensor) -> Tensor:
        return functional.normalize(self.backbone(block).float(), dim=1)


def _compact() -> nn.Sequential:
    # It keeps a grid of features: averaging them would hide one full stop among eight letters.
    return nn.Sequential(
        _active(2, 16, 4, 2),
        _active(16, 16, stride=2),
        _active(16, 32, stride=2),
        _active(32, 32),
        _conv(32, 16, 1),
        nn.Flatten(),
    )


def _resnet50() -> nn.Sequential:
    layers: list[nn.Module] = [_active(2, 64, 7, 2), nn.MaxPool2d(3, 2, 1)]
    inputs = 64
    for width, repeats, first_stride in ((64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2)):
        for index in range(repeats):
            stride = 1 if index else first_stride
            body = nn.Sequential(
                _active(inputs, width, 1),
                _active(width, width, stride=stride),
                _conv(width, 4 * width, 1),
            )
            layers.append(_Residual(body, None if index else _conv(inputs, 4 * width, 1, stride)))
            inputs = 4 * width
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten())


def two_margin_loss(genuine: Tensor, tampered: Tensor) -> Tensor:
    """The paper's equation 16, on the cosines of anchors with genuine and with tampered blocks."""
    return torch.relu(0.8 - genuine).mean() + torch.relu(tampered - 0.2).mean()
