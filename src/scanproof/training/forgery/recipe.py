"""How the forgery network is trained, from nothing or from weights that exist."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from scanproof.networks.forgery_options import Fusion, Size
from scanproof.networks.weights import Network, weights_of
from scanproof.pixels import Rect
from scanproof.tampering.traces import NetworkInput, Traces
from scanproof.training.fitting import DEVICE, Descent, cosine, export, fit
from scanproof.training.forgery.examples import Batches, Example, SimulatedExamples
from scanproof.training.forgery.labelled import Labelled
from scanproof.training.forgery.network import DocForgeNet

_STEPS, _FINE_TUNING_STEPS = 28_000, 2_000
_PAGES_A_STEP = 0.4
_AS_SHIPPED = Descent(4e-3, cosine)
_AS_IN_THE_PAPER = Descent(3e-4, cosine, muon=False)


@dataclass(frozen=True)
class Run:
    folder: Path
    size: Size = Size.COMPACT
    fusion: Fusion = Fusion.DCT_TRANSFORMER
    steps: int | None = None
    seed: int = 0

    def model(self) -> DocForgeNet:
        torch.manual_seed(self.seed)
        return DocForgeNet(self.size, self.fusion)


def train(examples: SimulatedExamples, run: Run) -> Path:
    descent = _AS_SHIPPED if run.size is Size.COMPACT else _AS_IN_THE_PAPER
    batches = Batches(examples, _PAGES_A_STEP)
    return _fitted(run.model(), batches, descent, run, run.steps or _STEPS, "forgery")


def fine_tune(images: Labelled, run: Run) -> Path:
    """From the shipped weights, or from random ones in another size or arrangement."""
    model, order = run.model(), np.random.default_rng(run.seed).permutation(len(images))
    if (run.size, run.fusion) == (Size.COMPACT, Fusion.DCT_TRANSFORMER):
        _load_weights(model, weights_of(Network.FORGERY))
    steps = run.steps or _FINE_TUNING_STEPS
    # A small set stays in memory whole. A large one streams past, fast enough to be seen once.
    pages_a_step = min(len(images) / steps, 8)
    batches = Batches(lambda number: Example.of(*images[order[number]]), pages_a_step, len(images))
    return _fitted(model, batches, _AS_IN_THE_PAPER, run, steps, "fine-tuned")


def _fitted(
    model: DocForgeNet, batches: Batches, descent: Descent, run: Run, steps: int, name: str
) -> Path:
    def loss_of(step: int, rng: Generator) -> Tensor:
        inputs, edited = batches(step, rng)
        tensors = {name: torch.from_numpy(array).to(DEVICE) for name, array in inputs.items()}
        logits = model(**tensors).float()
        share = functional.avg_pool2d(torch.from_numpy(edited).to(DEVICE), model.stride)
        cross_entropy = functional.binary_cross_entropy_with_logits(logits, share)
        return 5 * cross_entropy + lovasz_loss(logits.sigmoid().flatten(), share.flatten() >= 0.5)

    checkpoint = run.folder / f"{name}-{run.size}-{run.fusion}.pt"
    fit(model, loss_of, steps, checkpoint, run.seed, descent)
    return exported(model, run.folder / f"{name}.onnx")


def lovasz_loss(probabilities: Tensor, truth: Tensor) -> Tensor:
    """The convex extension of 1 - IoU (Berman et al., CVPR 2018), over a whole batch."""
    errors, order = (truth.float() - probabilities).abs().sort(descending=True)
    hits = truth[order].float()
    jaccard = 1 - (hits.sum() - hits.cumsum(0)) / (hits.sum() + (1 - hits).cumsum(0))
    return (errors * jaccard.diff(prepend=jaccard.new_zeros(1))).sum()


def exported(model: DocForgeNet, path: Path) -> Path:
    blank = NetworkInput(Traces.of(np.zeros((64, 64), np.uint8), None)).window(Rect(0, 0, 64, 64))
    example = {name: torch.from_numpy(array[None]) for name, array in blank.items()}
    free = {"pixels": [2, 3], "coefficients": [1, 2], "history": [2, 3]}
    export(model, example, free, path, folded=False)
    return path


def _load_weights(model: nn.Module, exported_file: bytes) -> None:
    graph = onnx.load_from_string(exported_file).graph
    tensors = {t.name: torch.tensor(onnx.numpy_helper.to_array(t)) for t in graph.initializer}
    # The exporter stores equal tensors once.
    copies = (node for node in graph.node if node.op_type == "Identity")
    tensors |= {n.output[0]: tensors[n.input[0]] for n in copies if n.input[0] in tensors}
    names = [name for name in model.state_dict() if not name.endswith("batches_tracked")]
    model.load_state_dict({name: tensors[name] for name in names}, strict=False)
