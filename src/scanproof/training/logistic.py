"""Logistic regression, for the few weights that join a job's detectors."""

import numpy as np

from scanproof.networks.pair_format import probability_of
from scanproof.pixels import Array


def logistic_weights(values: Array, truth: Array, shrinkage: float) -> Array:
    """By Newton's method. The shrinkage steadies the weight of a measure that few rows have."""
    weights = np.zeros(values.shape[1])
    for _ in range(30):
        chances = probability_of(values @ weights)
        slope = values.T @ (chances - truth) + shrinkage * weights
        curvature = values.T * (chances * (1 - chances)) @ values
        weights -= np.linalg.solve(curvature + shrinkage * np.eye(len(weights)), slope)
    return weights
