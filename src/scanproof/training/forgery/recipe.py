"""How the networks of `inspect` are trained together, and how DocForgeNet is fine-tuned."""

import logging
import multiprocessing
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np
import onnx
import torch
from torch import Tensor, nn

from scanproof.networks.forgery_options import Fusion, Size
from scanproof.networks.weights import Network, weights_of
from scanproof.pixels import Array, Rect
from scanproof.tampering.traces import NetworkInput, Traces
from scanproof.training.fitting import Descent, cosine, export, fit
from scanproof.training.forgery import examples
from scanproof.training.forgery.altered_text import Classifier
from scanproof.training.forgery.losses import forgery_loss, network_inputs, screening_loss
from scanproof.training.forgery.network import DocForgeNet
from scanproof.training.forgery.pool import Pool
from scanproof.training.forgery.screening import Screening
from scanproof.training.forgery.sources import Sources

if TYPE_CHECKING:
    from scanproof.training.forgery.labelled import Labelled

log = logging.getLogger(__name__)
_STEPS, _FINE_TUNING_STEPS = 30_000, 2_000
_CROPS_A_TILE = 2  # in a batch and in the pool
_FIRST_BATCHES = 30  # are made before training starts
_FINE_TUNING_BATCH, _FINE_TUNING_POOL = 8, 2000
_COLUMN_AXES = {"picture": 2, "coefficients": 2, "edited": 2, "history": 3, "maps": 3}
_BLANK_BOX = Rect(0, 0, 64, 64)  # the exporter needs an example
_BLANK = NetworkInput(Traces.of(np.zeros((64, 64), np.uint8), None))
_AS_SHIPPED = Descent(3e-3, replayed=True)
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


def train(sources: Sources, run: Run, held: int, batch: int) -> list[Path]:
    """Other processes make pages for as long as it trains, and the latest `held` tiles are kept."""
    forgery, screening, classifier = run.model(), Screening(), Classifier()
    tiles, crops = Pool(held), Pool(_CROPS_A_TILE * held)
    checkpoint = run.folder / f"inspect-{run.size}-{run.fusion}.pt"
    descent = _AS_SHIPPED if run.size is Size.COMPACT else replace(_AS_IN_THE_PAPER, replayed=True)
    steps = run.steps or _STEPS

    torch.backends.cudnn.benchmark = True

    def loss_of(*_: object) -> Tensor:
        own = _half_mirrored(tiles.sample(batch))
        (window, glance), edited = network_inputs(own), own["edited"]
        return (
            forgery_loss(forgery(**window).float(), edited)
            + screening_loss(screening(**glance).float(), edited)
            + classifier.loss(_half_mirrored(crops.sample(_CROPS_A_TILE * batch)))
        )

    jobs = max(multiprocessing.cpu_count() - 1, 1)
    with multiprocessing.get_context("spawn").Pool(jobs, cv2.setNumThreads, (1,)) as processes:
        # A run that is resumed with more steps gets other pages.
        making = partial(examples.lot, sources, run.seed)
        lots = processes.imap_unordered(making, range(steps * 100_000, (steps + 1) * 100_000))

        def take(wait: float | None) -> None:
            for pool, rows in zip((tiles, crops), lots.next(wait), strict=True):
                pool.add(rows)

        def refill(step: int) -> None:
            with suppress(multiprocessing.TimeoutError, StopIteration):
                while True:
                    take(0)
            if step % 5000 == 0:
                log.info("%d tiles and %d crops were made", tiles.added, crops.added)

        while tiles.added < min(_FIRST_BATCHES * batch, held) or not crops.added:
            take(None)
        networks = nn.ModuleList([forgery, screening, classifier])
        fit(networks, loss_of, steps, checkpoint, run.seed, descent, refill)
    free = {name: [2, 3] for name in ("pixels", "colour", "history")}
    export(screening, _batched(_BLANK.glance(_BLANK_BOX)), free, run.folder / "screening.onnx")
    return [
        exported(forgery, run.folder / "forgery.onnx"),
        run.folder / "screening.onnx",
        classifier.exported(crops.sample(1), run.folder / "altered-text.onnx"),
    ]


def fine_tune(images: Labelled, run: Run) -> Path:
    """From the shipped weights, or from random ones in another size or arrangement."""
    model, rng = run.model(), np.random.default_rng(run.seed)
    if (run.size, run.fusion) == (Size.COMPACT, Fusion.DCT_TRANSFORMER):
        _load_weights(model, weights_of(Network.FORGERY))
    steps, order = run.steps or _FINE_TUNING_STEPS, rng.permutation(len(images))
    tiles, image = Pool(_FINE_TUNING_POOL), lru_cache(50)(images.__getitem__)
    # A small set comes round again. A large one streams past, fast enough to be seen once.
    pages_a_step = min(-(-len(images) // steps), 8)

    def refill(step: int) -> None:
        for number in range(step * pages_a_step, (step + 1) * pages_a_step):
            own = examples.tiles_of(*image(order[number % len(order)]), rng)
            tiles.add(examples.stacked(own))

    def loss_of(*_: object) -> Tensor:
        batch = tiles.sample(_FINE_TUNING_BATCH)
        return forgery_loss(model(**network_inputs(batch)[0]).float(), batch["edited"])

    checkpoint = run.folder / f"tuning-{run.size}-{run.fusion}.pt"
    fit(model, loss_of, steps, checkpoint, run.seed, _AS_IN_THE_PAPER, refill)
    return exported(model, run.folder / "fine-tuned.onnx")


def exported(model: DocForgeNet, path: Path) -> Path:
    free = {"pixels": [2, 3], "coefficients": [1, 2], "history": [2, 3]}
    export(model, _batched(_BLANK.window(_BLANK_BOX)), free, path, folded=False)
    return path


def _half_mirrored(batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """A mirrored block's coefficients keep their magnitudes, so this is a JPEG too."""
    for name in batch.keys() & _COLUMN_AXES:
        half = batch[name][::2]
        half.copy_(half.flip(_COLUMN_AXES[name]))
    return batch


def _batched(arrays: dict[str, Array]) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array[None]) for name, array in arrays.items()}


def _load_weights(model: nn.Module, exported_file: bytes) -> None:
    graph = onnx.load_from_string(exported_file).graph
    tensors = {t.name: torch.tensor(onnx.numpy_helper.to_array(t)) for t in graph.initializer}
    # The exporter stores equal tensors once.
    copies = (node for node in graph.node if node.op_type == "Identity")
    tensors |= {n.output[0]: tensors[n.input[0]] for n in copies if n.input[0] in tensors}
    names = [name for name in model.state_dict() if not name.endswith("batches_tracked")]
    model.load_state_dict({name: tensors[name] for name in names}, strict=False)
