"""The weights that ship inside the package."""

import hashlib
from enum import StrEnum
from importlib import resources


class Network(StrEnum):
    ALTERED_TEXT = "altered-text"
    ENCODER = "encoder"
    FORGERY = "forgery"
    LARGE_PAIR = "large-pair"
    PAIR = "pair"


def weights_of(network: Network) -> bytes:
    return resources.files(__package__).joinpath(f"{network}.onnx").read_bytes()


def calibration_text() -> bytes:
    """How `inspect` weighs its detectors."""
    return resources.files(__package__).joinpath("calibration.json").read_bytes()


def judge_text() -> bytes:
    """How `compare` weighs its witnesses."""
    return resources.files(__package__).joinpath("judge.json").read_bytes()


def fingerprints(*, inspecting: bool) -> dict[str, str]:
    """The SHA-256 of what a job uses, for reports."""
    used = (Network.FORGERY, Network.ALTERED_TEXT) if inspecting else ()
    files = {net.value: weights_of(net) for net in (Network.PAIR, Network.LARGE_PAIR, *used)}
    files |= {"judge": judge_text()}
    files |= {"calibration": calibration_text()} if inspecting else {}
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
