"""`scanproof train`."""

import logging
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from scanproof.errors import ScanproofError
from scanproof.networks.weights import Network


class Backbone(StrEnum):
    COMPACT = "compact"
    RESNET50 = "resnet50"


def train(
    network: Annotated[Network, typer.Argument(help="Which network to rebuild.")],
    folder: Annotated[
        Path, typer.Option(help="For tiles, checkpoints and the result. A second run resumes.")
    ] = Path("training-run"),
    captures: Annotated[
        Path | None, typer.Option(exists=True, help="An index.tsv of real captures to learn from.")
    ] = None,
    tiles: Annotated[int, typer.Option(min=1, help="Simulated tiles to make.")] = 24_000,
    steps: Annotated[int | None, typer.Option(min=1, help="By default, as shipped.")] = None,
    backbone: Annotated[Backbone, typer.Option(help="Of the encoder.")] = Backbone.COMPACT,
    seed: int = 0,
) -> None:
    """Rebuild the weights of a network that `compare` uses."""
    if not (find_spec("torch") and find_spec("onnx")):
        raise ScanproofError("training needs PyTorch", "Install scanproof with its `train` extra.")
    from scanproof.training import recipes, tile_store

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    tile_store.prepare(folder / "tiles", tiles, captures, seed)
    examples = tile_store.load(folder / "tiles")
    if network is Network.PAIR:
        print(recipes.train_pair_network(examples, folder, steps or recipes.PAIR_STEPS, seed))
    else:
        print(
            recipes.train_encoder(examples, folder, steps or recipes.ENCODER_STEPS, seed, backbone)
        )
