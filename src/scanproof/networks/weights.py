"""The weights that ship inside the package."""

import hashlib
from enum import StrEnum
from importlib import resources


class Network(StrEnum):
    ENCODER = "encoder"
    PAIR = "pair"


def weights_of(network: Network) -> bytes:
    return resources.files(__package__).joinpath(f"{network}.onnx").read_bytes()


def fingerprints() -> dict[str, str]:
    """Each network's SHA-256, for reports."""
    return {net.value: hashlib.sha256(weights_of(net)).hexdigest() for net in Network}
