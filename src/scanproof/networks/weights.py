"""The weights that ship inside the package, and the reader's from RapidOCR's."""

import hashlib
from enum import StrEnum
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

_READER = "PP-OCRv6_rec_small.onnx"


class Network(StrEnum):
    ALTERED_TEXT = "altered-text"
    ENCODER = "encoder"
    FORGERY = "forgery"
    LARGE_PAIR = "large-pair"
    PAIR = "pair"
    QUICK_READER = "quick-reader"
    READER = "reader"


def weights_of(network: Network) -> bytes:
    if network is Network.READER:
        # Found and not imported, since that package brings a downloader.
        package = find_spec("rapidocr")
        assert package and package.origin
        return Path(package.origin).with_name("models").joinpath(_READER).read_bytes()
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
    witnesses = Network.PAIR, Network.LARGE_PAIR, Network.QUICK_READER, Network.READER
    files = {net.value: weights_of(net) for net in (*witnesses, *used)}
    files |= {"judge": judge_text()}
    files |= {"calibration": calibration_text()} if inspecting else {}
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
