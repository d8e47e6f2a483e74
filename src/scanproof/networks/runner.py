"""Runs the shipped networks with ONNX Runtime."""

from functools import cache

import onnxruntime

from scanproof.networks.weights import Network, weights_of
from scanproof.pixels import Array


def run(network: Network, batch: Array) -> Array:
    output: Array = _session(network).run(None, {"input": batch})[0]
    return output


@cache
def _session(network: Network) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the cores are shared out by page
    options.enable_mem_pattern = False  # it would keep a plan for every size of input
    return onnxruntime.InferenceSession(weights_of(network), options, ["CPUExecutionProvider"])
