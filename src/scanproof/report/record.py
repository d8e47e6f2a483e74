"""What an examiner needs to repeat a check: the files, and the program with its weights."""

from collections.abc import Iterable
from importlib.metadata import version

from scanproof.networks.weights import OF_COMPARING, fingerprints
from scanproof.results import InputFile

PROGRAM = f"scanproof {version('scanproof')}"


def file_facts(file: InputFile) -> str:
    return f"{file.file}, {file.size:,} bytes, {file.pages} p., SHA-256 {file.sha256}"


def program_with_weights(names: Iterable[str] = OF_COMPARING) -> str:
    weights = "; ".join(f"{name} {digest[:16]}" for name, digest in fingerprints(names).items())
    return f"{PROGRAM}; SHA-256 of weights begins: {weights}" if weights else PROGRAM
