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
from scanproof.training.muon import Muon

log = logging.getLogger(__name__)
_CHECKPOINT_STEPS = 500
_WARM_UP_STEPS = 100
_STEPS_BEFORE_RECORDING = 3  # in which kernels are chosen and memory is taken
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# A CPU that only emulates it takes many times as long.
_HAS_BFLOAT16 = DEVICE.type == "cuda" or any(
    has for name, has in torch.cpu.get_capabilities().items() if name.endswith("bf16")
)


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
    # On a GPU, one step is recorded and replayed. The loss must then draw its batch on the device.
    replayed: bool = False


def as_input(batch: Array) -> Tensor:
    return torch.from_numpy(batch).to(DEVICE, memory_format=torch.channels_last)


def fit(
    model: nn.Module,
    loss_of: Callable[[int, Generator], Tensor],
    steps: int,
    checkpoint: Path,
    seed: int,
    descent: Descent = Descent(),
    before_step: Callable[[int], None] = lambda _: None,
) -> None:
    """Train to `steps`, going on from the checkpoint if there is one."""
    model.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    kernels = [p for p in model.parameters() if descent.muon and p.ndim == 4 and len(p) >= 16]
    others = [p for p in model.parameters() if all(p is not kernel for kernel in kernels)]
    rate = torch.zeros((), device=DEVICE)
    is_replayed = descent.replayed and DEVICE.type == "cuda"
    adam = torch.optim.AdamW(
        others, rate, weight_decay=0 if kernels else 0.01, fused=True, capturable=is_replayed
    )
    muon = Muon(kernels, rate)

    def descend(step: int) -> Tensor:
        with torch.autocast(DEVICE.type, torch.bfloat16, _HAS_BFLOAT16, not is_replayed):
            loss = loss_of(step, np.random.default_rng([seed, step]))
        model.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        adam.step()
        muon.step()
        return loss.detach()  # reading it at once would make a GPU wait

    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE)
        model.load_state_dict(saved["model"])
        done = saved["step"]
    losses, take_step = [], _Replay(descend) if is_replayed else descend
    for step in range(done + 1, steps + 1):
        before_step(step)
        # The optimisers' averages are not saved, so every start has its warm-up.
        share = min((step - done) / min(_WARM_UP_STEPS, steps / 10), descent.decay(step / steps))
        rate.fill_(descent.learning_rate * share)
        losses.append(take_step(step))
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            mean = torch.stack(losses).mean().item()
            log.info("%s: step %d of %d, loss %.4f", checkpoint.stem, step, steps, mean)
            losses.clear()
            torch.save({"model": model.state_dict(), "step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)


class _Replay:
    """Runs a step as one CUDA graph: a small network's kernels take longer to start than to run."""

    def __init__(self, descend: Callable[[int], Tensor]) -> None:
        self._descend, self._taken = descend, 0
        self._stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        self._graph = torch.cuda.CUDAGraph()

    def __call__(self, step: int) -> Tensor:
        self._taken += 1
        if self._taken < _STEPS_BEFORE_RECORDING:
            torch.cuda.synchronize()
            with torch.cuda.stream(self._stream):
                loss = self._descend(step)
            torch.cuda.synchronize()
            return loss
        if self._taken == _STEPS_BEFORE_RECORDING:
            with torch.cuda.graph(self._graph, stream=self._stream):
                self._loss = self._descend(step)
        self._graph.replay()
        return self._loss.clone()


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
