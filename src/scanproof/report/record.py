"""What an examiner needs to repeat a check: the files, and the program with its weights."""

from importlib.metadata import version

from scanproof.networks.weights import fingerprints
from scanproof.results import InputFile

PROGRAM = f"scanproof {version('scanproof')}"


def file_facts(file: InputFile) -> str:
    return f"{file.file}, {file.size:,} bytes, {file.pages} p., SHA-256 {file.sha256}"


def program_with_weights(*, inspecting: bool) -> str:
    digests = fingerprints(inspecting=inspecting).items()
    weights = "; ".join(f"{name} {digest[:16]}" for name, digest in digests)
    return f"{PROGRAM}; SHA-256 of weights begins: {weights}"
