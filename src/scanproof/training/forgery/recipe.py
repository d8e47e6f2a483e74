"""How the forgery network is trained, from nothing or from weights that exist."""

from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from scanproof.pixels import Rect
from scanproof.tampering.traces import NetworkInput, Traces
from scanproof.training.fitting import DEVICE, Descent, cosine, export, fit
from scanproof.training.forgery.examples import Batches
from scanproof.training.forgery.network import DocForgeNet

STEPS, FINE_TUNING_STEPS = 30_000, 2_000
PAGES_A_STEP = 0.4
AS_SHIPPED = Descent(4e-3, cosine)
AS_IN_THE_PAPER = Descent(3e-4, cosine, muon=False)


def train(
    model: DocForgeNet, batches: Batches, descent: Descent, folder: Path, steps: int, seed: int
) -> Path:
    def loss_of(step: int, rng: Generator) -> Tensor:
        inputs, edited = batches(step, rng)
        tensors = {name: torch.from_numpy(array).to(DEVICE) for name, array in inputs.items()}
        logits = model(**tensors).float()
        share = functional.avg_pool2d(torch.from_numpy(edited).to(DEVICE), model.stride)
        cross_entropy = functional.binary_cross_entropy_with_logits(logits, share)
        return 5 * cross_entropy + lovasz_loss(logits.sigmoid().flatten(), share.flatten() >= 0.5)

    fit(model, loss_of, steps, folder / "forgery.pt", seed, descent)
    return exported(model, folder / "forgery.onnx")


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


def load_weights(model: nn.Module, weights: bytes) -> bool:
    """Fill the model from an exported file. False if that is of another size or arrangement."""
    graph = onnx.load_from_string(weights).graph
    tensors = {t.name: torch.tensor(onnx.numpy_helper.to_array(t)) for t in graph.initializer}
    # The exporter stores equal tensors once.
    copies = (node for node in graph.node if node.op_type == "Identity")
    tensors |= {n.output[0]: tensors[n.input[0]] for n in copies if n.input[0] in tensors}
    wanted = {k: v for k, v in model.state_dict().items() if not k.endswith("batches_tracked")}
    if any(name not in tensors or tensors[name].shape != own.shape for name, own in wanted.items()):
        return False
    model.load_state_dict({name: tensors[name] for name in wanted}, strict=False)
    return True
