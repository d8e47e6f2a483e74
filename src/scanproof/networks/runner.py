"""Runs the shipped networks, or a user's own, with ONNX Runtime."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from scanproof.networks.weights import Network, weights_of
from scanproof.pixels import Array

_recordings: list[set[str]] = []


@contextmanager
def recorded(names: set[str]) -> Iterator[None]:
    """Meanwhile, adds the name of each shipped network that this process runs."""
    _recordings.append(names)
    try:
        yield
    finally:
        _recordings.pop()


def run(network: Network, batch: Array) -> Array:
    return run_named(network, {"input": batch})


def run_named(network: Network | Path, inputs: Mapping[str, Array]) -> Array:
    saved_at = network.stat().st_mtime_ns if isinstance(network, Path) else 0
    session = _session(network, saved_at)
    for names in _recordings if isinstance(network, Network) else ():
        names.add(str(network))
    output: Array = session.run(None, {i.name: inputs[i.name] for i in session.get_inputs()})[0]
    return output


def metadata(network: Network) -> dict[str, str]:
    return dict(_session(network, 0).get_modelmeta().custom_metadata_map)


@cache
def runtime() -> Any:
    # Its official builds report to Microsoft unless this is set first; see its Privacy.md.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


@lru_cache(maxsize=8)
def _session(network: Network | Path, _saved_at: int) -> Any:
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the cores are shared out by page
    options.enable_mem_pattern = False  # it would keep a plan for every size of input
    options.log_severity_level = 4  # failures are raised, and need not be printed as well
    weights = network.read_bytes() if isinstance(network, Path) else weights_of(network)
    return onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
