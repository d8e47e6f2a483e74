"""The weights that ship inside the package, and the reader's from RapidOCR's."""

import hashlib
from collections.abc import Iterable
from enum import StrEnum
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

_READER = "PP-OCRv6_rec_small.onnx"


class Network(StrEnum):
    ALTERED_TEXT = "altered-text"
    ENCODER = "encoder"
    FORGERY = "forgery"
    GLYPHS = "glyphs"
    LARGE_PAIR = "large-pair"
    PAIR = "pair"
    QUICK_READER = "quick-reader"
    READER = "reader"
    SCREENING = "screening"


CALIBRATION, JUDGE = "calibration", "judge"
OF_COMPARING = Network.PAIR, Network.LARGE_PAIR, Network.QUICK_READER, Network.READER, JUDGE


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


def fingerprints(names: Iterable[str]) -> dict[str, str]:
    """The SHA-256 of each, for reports."""
    texts = {CALIBRATION: calibration_text, JUDGE: judge_text}
    files = {name: texts[name]() if name in texts else weights_of(Network(name)) for name in names}
    return {str(name): hashlib.sha256(data).hexdigest() for name, data in files.items()}
