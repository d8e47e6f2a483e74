"""The training loop, with checkpoints, and the export to ONNX."""

import logging
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from scanproof.pixels import Array

log = logging.getLogger(__name__)
_CHECKPOINT_STEPS = 500
_WARM_UP_STEPS = 100
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def level_then_linear(progress: float) -> float:
    return min(1, 2 * (1 - progress) + 0.005)


def cosine(progress: float) -> float:
    """Down to a thirtieth, as from 3e-4 to 1e-5 in DocForgeNet's paper."""
    return (1 + 29 * (1 + math.cos(math.pi * progress)) / 2) / 30


@dataclass(frozen=True)
class Descent:
    learning_rate: float = 4e-3
    decay: Callable[[float], float] = level_then_linear
    muon: bool = True  # for the kernels; it needs about half the steps of AdamW alone


def as_input(batch: Array) -> Tensor:
    return torch.from_numpy(batch).to(DEVICE, memory_format=torch.channels_last)


def fit(
    model: nn.Module,
    loss_of: Callable[[int, Generator], Tensor],
    steps: int,
    checkpoint: Path,
    seed: int,
    descent: Descent = Descent(),
) -> None:
    """Train to `steps`, going on from the checkpoint if there is one."""
    model.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    kernels = [p for p in model.parameters() if descent.muon and p.ndim == 4 and len(p) >= 16]
    others = [p for p in model.parameters() if all(p is not kernel for kernel in kernels)]
    # Muon takes matrices only, so it is given flat views of the kernels.
    matrices = [_flat(kernel.detach()) for kernel in kernels]
    optimisers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(others, weight_decay=0 if kernels else 0.01, fused=True)
    ]
    if kernels:
        optimisers += [
            torch.optim.Muon(matrices, weight_decay=0.03, adjust_lr_fn="match_rms_adamw")
        ]
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE)
        model.load_state_dict(saved["model"])
        done = saved["step"]
    losses = []
    for step in range(done + 1, steps + 1):
        with torch.autocast(DEVICE.type, torch.bfloat16):
            loss = loss_of(step, np.random.default_rng([seed, step]))
        model.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = None if kernel.grad is None else _flat(kernel.grad)
        # The optimisers' averages are not saved, so every start has its warm-up.
        share = min((step - done) / min(_WARM_UP_STEPS, steps / 10), descent.decay(step / steps))
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = descent.learning_rate * share
            optimiser.step()
        losses.append(loss.detach())  # reading it at once would make a GPU wait
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            mean = torch.stack(losses).mean().item()
            log.info("%s: step %d of %d, loss %.4f", checkpoint.stem, step, steps, mean)
            losses.clear()
            torch.save({"model": model.state_dict(), "step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)


def export(
    model: nn.Module,
    example: Mapping[str, Tensor],
    free_axes: Mapping[str, list[int]],
    path: Path,
    *,
    folded: bool = True,
) -> None:
    """Unless it is `folded`, the file keeps every tensor under its name and can be trained on."""
    torch.onnx.export(
        model.cpu().eval(),
        tuple(example.values()),
        path,
        input_names=list(example),
        output_names=["output"],
        dynamic_axes={name: {n: f"{name}_{n}" for n in axes} for name, axes in free_axes.items()},
        do_constant_folding=folded,
        dynamo=False,  # the newer exporter stores source paths in the file
    )


def _flat(kernel: Tensor) -> Tensor:
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)
