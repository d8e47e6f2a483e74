"""DocForgeNet (Riaz et al., ICDAR 2025), in the paper's size and in the one that ships.

It departs from the paper in three ways. The frequency head also takes the page's JPEG history.
Each stage adds the tokens to the pixels above them, since linear attention carries no position.
And norms are batch norms, which cost nothing once exported.
"""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from scanproof.documents.jpeg import BLOCK_PX
from scanproof.networks.forgery_options import Fusion, Size
from scanproof.tampering.traces import HISTORY_CHANNELS, LARGEST_COEFFICIENT
from scanproof.training.forgery.layers import Residual, conv

_HEAD_WIDTH = 16
_OFF_THE_PAGE = LARGEST_COEFFICIENT + 1
_VALUES = _OFF_THE_PAGE + 1


@dataclass(frozen=True)
class Dimensions:
    frequencies: int  # of a block's 8×8, this many squared are read, from the lowest
    coefficient_widths: tuple[int, int]  # after the dilated convolution, and after the reduction
    token_width: int
    expansion: int  # inside MBConv and feed-forward layers
    stem_stride: int
    widths: tuple[int, int, int, int]  # of the convolution stream: before the stages, and in each
    depths: tuple[int, int, int, int]
    squeeze: int  # of a bottleneck
    decoder_widths: tuple[int, int, int]


DIMENSIONS = {
    Size.PAPER: Dimensions(
        8, (64, 16), 256, 4, 2, (64, 256, 512, 1024), (1, 3, 3, 2), 2, (64, 128, 256)
    ),
    Size.COMPACT: Dimensions(4, (8, 4), 32, 2, 4, (32, 48, 64, 96), (1, 1, 1, 1), 2, (16, 32, 48)),
}


def _bottleneck(width: int, squeeze: int) -> nn.Module:
    inner = width // squeeze
    return Residual(conv(width, inner), conv(inner, inner, 3), conv(inner, width, relu=False))


def _mobile_block(width: int, expansion: int) -> nn.Module:
    inner = width * expansion
    return Residual(
        conv(width, inner), conv(inner, inner, 3, groups=inner), conv(inner, width, relu=False)
    )


def _resampled(features: Tensor, stride: int, wanted: int) -> Tensor:
    if wanted > stride:
        return functional.avg_pool2d(features, wanted // stride)
    if wanted < stride:
        return functional.interpolate(features, scale_factor=stride / wanted)
    return features


class _FrequencyHead(nn.Module):
    """DTD's frequency perception head: one feature vector for each 8×8 block."""

    def __init__(self, size: Dimensions) -> None:
        super().__init__()
        self.side = side = size.frequencies
        wide, narrow = size.coefficient_widths
        self.across_blocks = nn.Sequential(
            nn.Conv2d(_VALUES, wide, 3, padding=1),
            nn.ReLU(inplace=True),
            nn.Conv2d(wide, narrow, 1),
        )
        # A function of the step and not a lookup, so that any table is understood.
        self.table = nn.Sequential(nn.Linear(2, 16), nn.ReLU(), nn.Linear(16, narrow))
        self.position = nn.Parameter(torch.randn(side, side, 2) / 2)
        self.blocks = conv(side * side * (2 * narrow + 2), size.token_width)
        self.history = nn.Sequential(
            conv(HISTORY_CHANNELS, size.token_width, 3),
            conv(size.token_width, size.token_width, relu=False),
        )
        self.refine = nn.Sequential(
            *(_mobile_block(size.token_width, size.expansion) for _ in range(3))
        )

    def forward(self, coefficients: Tensor, table: Tensor, history: Tensor) -> Tensor:
        side, (count, rows, columns) = self.side, coefficients.shape[:3]
        # One plane for each frequency: a 3×3 convolution on these is the paper's with dilation 8.
        planes = coefficients[..., :side, :side].permute(0, 3, 4, 1, 2).reshape(-1, rows, columns)
        features = self._across_blocks(planes).reshape(count, side, side, rows, columns, -1)
        features = features.permute(0, 3, 4, 1, 2, 5)
        steps = table[:, None, None, :side, :side]
        embedded = 1 + self.table(torch.stack([steps.log() - 2, 2 / steps], dim=-1))
        position = self.position.to(features.dtype).expand(count, rows, columns, -1, -1, -1)
        # With a block's values side by side, a 1×1 convolution is the paper's 8×8 of stride 8.
        joined = torch.cat(
            [part.flatten(3) for part in (features * embedded, features, position)], 3
        )
        tokens = self.blocks(joined.permute(0, 3, 1, 2)) + self.history(history)
        return self.refine(tokens)  # type: ignore[no-any-return]

    def _across_blocks(self, planes: Tensor) -> Tensor:
        """The layers on one-hot values, channels last. A CPU looks up rows of three sooner."""
        if planes.is_cuda:
            one_hot = planes[..., None] == torch.arange(_VALUES, device=planes.device)
            layers = self.across_blocks(one_hot.float().permute(0, 3, 1, 2))
            return layers.permute(0, 2, 3, 1)  # type: ignore[no-any-return]
        spread, _, reduce = (dict(layer.named_parameters()) for layer in self.across_blocks)
        on_the_page = torch.arange(_VALUES, device=planes.device)[:, None] < _OFF_THE_PAGE
        kernel = spread["weight"].permute(2, 3, 1, 0) * on_the_page
        padded = planes.int()
        for axis in (1, 2):  # `pad` would make the exporter warn
            edge = torch.full_like(padded.narrow(axis, 0, 1), _OFF_THE_PAGE)
            padded = torch.cat([edge, padded, edge], axis)
        triples = (padded[..., :-2] * _VALUES + padded[..., 1:-1]) * _VALUES + padded[..., 2:]

        def looked_up(row: int, codes: Tensor) -> Tensor:
            left, middle, right = kernel[row].unbind()
            sums = left[:, None, None] + middle[:, None] + right + spread["bias"] / 3
            return functional.embedding(codes, sums.flatten(0, 2))

        above, level, below = map(
            looked_up, range(3), (triples[:, :-2], triples[:, 1:-1], triples[:, 2:]), strict=False
        )
        wide = (above + level + below).relu()
        return functional.linear(wide.flatten(0, 2), reduce["weight"].flatten(1), reduce["bias"])


class _LinearAttention(nn.Module):
    """φ(Q)(φ(K)ᵀV) over φ(Q)φ(K)ᵀ1 with φ = ReLU, so that the size of a tile does not matter."""

    def __init__(self, asking: int, answering: int, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(asking, width)
        self.key = nn.Linear(answering, width)
        self.value = nn.Linear(answering, width)
        self.out = nn.Linear(width, asking)
        heads = torch.arange(width) // _HEAD_WIDTH
        self.same_head = nn.Buffer((heads[:, None] == heads).float(), persistent=False)

    def forward(self, asking: Tensor, answering: Tensor) -> Tensor:
        """The values and the output are linear, so they are applied to the small summary."""
        query, key = _projected(self.query, asking), _projected(self.key, answering)
        others = answering.flatten(2)
        mean_key = key.mean(2, keepdim=True)
        summary = key @ others.transpose(1, 2) / others.shape[2] @ self.value.weight.T
        summary = (summary + mean_key * self.value.bias) * self.same_head
        weight = mean_key.transpose(1, 2) * self.same_head
        answer = self.out.weight @ summary.transpose(1, 2) @ (query / (weight @ query + 0.01))
        return asking + answer.view_as(asking) + self.out.bias[:, None, None]


def _projected(layer: nn.Linear, features: Tensor) -> Tensor:
    """[image, channel, place], after a ReLU. A convolution spares turning the channels last."""
    return functional.conv2d(features, layer.weight[..., None, None], layer.bias).relu().flatten(2)


class _TransformerBlock(nn.Module):
    def __init__(self, width: int, expansion: int) -> None:
        super().__init__()
        self.attention = _LinearAttention(width, width, width)
        self.feed_forward = Residual(
            conv(width, width * expansion), conv(width * expansion, width, relu=False)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        return self.feed_forward(self.attention(tokens, tokens))  # type: ignore[no-any-return]


class _Stage(nn.Module):
    """Halves the convolution stream, works on both streams, and lets each attend to the other."""

    def __init__(self, size: Dimensions, number: int) -> None:
        super().__init__()
        width, depth, tokens = size.widths[number], size.depths[number], size.token_width
        self.stride = size.stem_stride * 2**number
        self.down = conv(size.widths[number - 1], width, 3, 2)
        self.aligned = conv(tokens, width, relu=False)
        self.convolution = nn.Sequential(*(_bottleneck(width, size.squeeze) for _ in range(depth)))
        self.transformer = nn.Sequential(
            *(_TransformerBlock(tokens, size.expansion) for _ in range(depth))
        )
        self.to_tokens = _LinearAttention(tokens, width, tokens)
        self.to_pixels = _LinearAttention(width, tokens, tokens)

    def forward(self, pixels: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
        pixels = self.down(pixels)
        tokens = self.transformer(self.to_tokens(tokens, pixels))
        pixels = pixels + self.aligned(_resampled(tokens, BLOCK_PX, self.stride))
        return self.convolution(self.to_pixels(pixels, tokens)), tokens


class _Decoder(nn.Module):
    """The multi-view iterative decoder: every scale is refined again from the one below it."""

    def __init__(self, size: Dimensions) -> None:
        super().__init__()
        self.rounds = nn.ModuleList()
        newest = list(size.widths)
        for done in range(3):
            widths = size.decoder_widths[: 3 - done]
            self.rounds.append(
                nn.ModuleList(
                    _Node(own, below, width)
                    for (own, below), width in zip(pairwise(newest), widths, strict=True)
                )
            )
            newest = list(widths)
        self.out = nn.Conv2d(3 * size.decoder_widths[0], 1, 1)

    def forward(self, scales: list[Tensor]) -> Tensor:
        views = []
        for nodes in self.rounds:
            scales = [node(*pair) for node, pair in zip(nodes, pairwise(scales), strict=True)]  # type: ignore[call-overload]
            views.append(scales[0])
        return self.out(torch.cat(views, dim=1))  # type: ignore[no-any-return]


class _Node(nn.Module):
    def __init__(self, own: int, below: int, width: int) -> None:
        super().__init__()
        self.own = nn.Conv2d(own, width, 1) if own != width else nn.Identity()
        self.below = nn.Conv2d(below, width, 1)
        self.mix = conv(width, width, 3)

    def forward(self, own: Tensor, below: Tensor) -> Tensor:
        return self.mix(self.own(own) + _resampled(self.below(below), 2, 1))  # type: ignore[no-any-return]


class DocForgeNet(nn.Module):
    """From the arrays of `NetworkInput.window` to logits, one for each `stem_stride` pixels."""

    def __init__(self, size: Size = Size.COMPACT, fusion: Fusion = Fusion.DCT_TRANSFORMER) -> None:
        super().__init__()
        dimensions = DIMENSIONS[size]
        width, tokens = dimensions.widths[0], dimensions.token_width
        self.fusion, self.stride = fusion, dimensions.stem_stride
        self.frequencies = _FrequencyHead(dimensions)
        self.stem = nn.Sequential(
            conv(4, width // 2, 4, 2), conv(width // 2, width, 3, self.stride // 2)
        )
        if fusion is not Fusion.DCT_TRANSFORMER:
            joint = fusion is Fusion.JOINT
            self.for_convolution = conv(tokens + joint * width, width)
            self.for_transformer = conv(width + joint * tokens, tokens)
        self.first_convolution = nn.Sequential(
            *(_bottleneck(width, dimensions.squeeze) for _ in range(dimensions.depths[0]))
        )
        self.first_transformer = _TransformerBlock(tokens, dimensions.expansion)
        self.stages = nn.ModuleList(_Stage(dimensions, number) for number in (1, 2, 3))
        self.decoder = _Decoder(dimensions)

    def forward(
        self, pixels: Tensor, coefficients: Tensor, table: Tensor, history: Tensor
    ) -> Tensor:
        pixels, tokens = self._shared_out(
            self.stem(pixels), self.frequencies(coefficients, table, history)
        )
        scales, tokens = [self.first_convolution(pixels)], self.first_transformer(tokens)
        for stage in self.stages:
            pixels, tokens = stage(scales[-1], tokens)
            scales.append(pixels)
        return self.decoder(scales)  # type: ignore[no-any-return]

    def _shared_out(self, colour: Tensor, dct: Tensor) -> tuple[Tensor, Tensor]:
        """The inputs of the convolution stream and of the transformer stream."""
        if self.fusion is Fusion.DCT_TRANSFORMER:
            return colour, dct
        fine = [_resampled(dct, BLOCK_PX, self.stride)]
        coarse = [_resampled(colour, self.stride, BLOCK_PX)]
        if self.fusion is Fusion.JOINT:
            fine, coarse = [*fine, colour], [*coarse, dct]
        return self.for_convolution(torch.cat(fine, 1)), self.for_transformer(torch.cat(coarse, 1))
