"""The training loop, with checkpoints, and the export to ONNX."""

import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from scanproof.pixels import Array

log = logging.getLogger(__name__)
_CHECKPOINT_STEPS = 500
_LEARNING_RATE = 4e-3
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def as_input(batch: Array) -> Tensor:
    return torch.from_numpy(batch).to(DEVICE, memory_format=torch.channels_last)


def fit(
    model: nn.Module,
    loss_of: Callable[[Generator], Tensor],
    steps: int,
    checkpoint: Path,
    seed: int,
) -> None:
    """Train to `steps`, going on from the checkpoint if there is one."""
    model.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    kernels = [p for p in model.parameters() if p.ndim == 4 and len(p) >= 16]
    others = [p for p in model.parameters() if all(p is not kernel for kernel in kernels)]
    # Muon takes matrices only, so it is given flat views of the kernels.
    matrices = [_flat(kernel.detach()) for kernel in kernels]
    optimisers = [
        torch.optim.Muon(matrices, weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, weight_decay=0),
    ]
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE)
        model.load_state_dict(saved["model"])
        done = saved["step"]
    losses = []
    for step in range(done + 1, steps + 1):
        with torch.autocast(DEVICE.type, torch.bfloat16):
            loss = loss_of(np.random.default_rng([seed, step]))
        model.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = None if kernel.grad is None else _flat(kernel.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = _LEARNING_RATE * _schedule(step, done, steps)
            optimiser.step()
        losses.append(loss.item())
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            log.info("%s: step %d of %d, loss %.4f", checkpoint.stem, step, steps, np.mean(losses))
            losses.clear()
            torch.save({"model": model.state_dict(), "step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)


def export(model: nn.Module, example_shape: tuple[int, ...], path: Path) -> None:
    torch.onnx.export(
        model.cpu().eval(),
        (torch.zeros(example_shape),),
        path,
        input_names=["input"],
        output_names=["output"],
        dynamic_axes={"input": {0: "batch", 2: "height", 3: "width"}},
        dynamo=False,  # the newer exporter stores source paths in the file
    )


def _flat(kernel: Tensor) -> Tensor:
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def _schedule(step: int, first: int, last: int) -> float:
    """A short warm-up after every start, then level, then down to nothing over the last half."""
    return min((step - first) / 100, 1, 2 * (last - step) / last + 0.005)
