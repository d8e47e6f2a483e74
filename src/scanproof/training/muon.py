"""The Muon optimiser (Jordan et al., 2024), with PyTorch's settings, for convolution kernels.

PyTorch's own takes one matrix at a time and a rate on the host, so a CUDA graph cannot record it.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM, _WEIGHT_DECAY = 0.95, 0.03
_QUINTIC, _ITERATIONS = (3.4445, -4.7750, 2.0315), 5


class Muon:
    def __init__(self, kernels: Sequence[Tensor], rate: Tensor) -> None:
        self._rate = rate
        self._by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for kernel in kernels:
            self._by_shape[kernel.shape].append(kernel)
        self._averages = {
            shape: alike[0].new_zeros(len(alike), shape[0], shape[1:].numel())
            for shape, alike in self._by_shape.items()
        }

    @torch.no_grad()
    def step(self) -> None:
        for shape, kernels in self._by_shape.items():
            slopes = torch.stack([0 * k if k.grad is None else k.grad for k in kernels]).flatten(2)
            average = self._averages[shape].lerp_(slopes, 1 - _MOMENTUM)
            update = _orthogonalised(slopes.lerp(average, _MOMENTUM)).float()
            update *= 0.2 * max(update.shape[1:]) ** 0.5  # as large as AdamW's
            update = update.reshape(-1, *shape).add_(torch.stack(kernels), alpha=_WEIGHT_DECAY)
            for kernel, own in zip(kernels, update * self._rate, strict=True):
                kernel.sub_(own)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Nearly, by Newton and Schulz's iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    x: Tensor = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    x = x.bfloat16() if x.is_cuda else x  # many CPUs only emulate it
    a, b, c = _QUINTIC
    for _ in range(_ITERATIONS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
