"""The networks of `compare`."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from scanproof.networks.pair_format import Evidence

# These keep the grain of blank paper from being raised to full contrast. Originals have less.
_ORIGINAL_GRAIN, _SCAN_GRAIN = 0.006, 0.03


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


def _ink(greys: Tensor) -> Tensor:
    return 1 - greys.float() * (1 / 255)


def _nearby(image: Tensor) -> Tensor:
    """The mean over about a letter and its neighbours."""
    coarse = functional.avg_pool2d(image, 4)
    coarse = functional.avg_pool2d(coarse, 7, 1, 3, count_include_pad=False)
    return functional.interpolate(coarse, scale_factor=4.0)


def _relative(ink: Tensor, grain: Tensor | float) -> Tensor:
    """Ink against its surroundings, so that faint print counts as much as black."""
    detail = ink - _nearby(ink)
    return detail / (2 * (_nearby(detail.abs()) + grain))


class PairNetwork(nn.Module):
    """A U-Net that sees original and scan together. Gives a logit for each `Evidence`.

    Widths are multiples of 16, which is how ONNX Runtime packs channels on a CPU.
    """

    grain: Tensor

    def __init__(self, *, is_large: bool = False) -> None:
        super().__init__()
        first, fine, letters, words = (32, 48, 96, 128) if is_large else (16, 32, 48, 64)
        depth = 2 if is_large else 1
        self.register_buffer("grain", torch.tensor([_ORIGINAL_GRAIN, _SCAN_GRAIN])[:, None, None])
        self.strokes = nn.Sequential(
            _active(5, first, 4, 2), _active(first, first), _stage(first, fine, 2)
        )
        self.letters = _stage(fine, letters, depth)
        self.words = _stage(letters, words, depth)
        self.from_words = _conv(words, letters, 1)
        self.from_letters = nn.Sequential(_active(letters, letters), _conv(letters, fine, 1))
        self.head = nn.Sequential(_active(fine, fine), nn.Conv2d(fine, len(Evidence), 1))

    def forward(self, pair: Tensor) -> Tensor:
        ink = _ink(pair[:, :2])
        channels = torch.cat([2 * ink, _relative(ink, self.grain), pair[:, 2:].float()], 1)
        strokes = self.strokes(channels)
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
        ink = _ink(block)
        vectors = self.backbone(torch.cat([2 * ink, _relative(ink, _SCAN_GRAIN)], 1))
        return functional.normalize(vectors.float(), dim=1)


def _compact() -> nn.Sequential:
    # It keeps a grid of features: averaging them would hide one full stop among eight letters.
    return nn.Sequential(
        _active(2, 32, 4, 2),
        _stage(32, 48),
        _stage(48, 96, 2),
        _stage(96, 128),
        _conv(128, 32, 1),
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


def two_margin_loss(cosines: Tensor, is_genuine: Tensor, is_tampered: Tensor) -> Tensor:
    """The paper's equation 16, with its margins moved to either side of its threshold of 0.9.

    A paragraph has dozens of genuine blocks, and each can raise a false alarm, so they weigh more.
    """
    too_low, too_high = torch.relu(0.97 - cosines), torch.relu(cosines - 0.75)
    return (40 * too_low * is_genuine + 5 * too_high * is_tampered).mean()
