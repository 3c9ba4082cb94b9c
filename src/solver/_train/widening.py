"""A wider copy of a network, which plays as it does and has room to learn more."""

import numpy as np

from solver._engine.networks.weights import Weights

NOISE = 10  # in the new rows, of which 1,024 is one
LEVEL = 300  # of the new sums, well inside the range that passes a gradient


def widened(weights: Weights, width: int, seed: int) -> Weights:
    """The new columns are random, and the second layer gives them no weight yet."""
    layers = weights.layers
    features, added = len(layers["rows"]), width - layers["rows"].shape[1]
    noise = np.random.default_rng(seed).normal(0, NOISE, (features, added))
    unheard = np.zeros((added // 8, *layers["weights"].shape[1:]), np.int8)
    grown = {
        "rows": np.hstack([layers["rows"], noise.round().astype(np.int8)]),
        "gains": np.append(layers["gains"], np.ones(added, np.int16)),
        "offsets": np.append(layers["offsets"], np.full(added, LEVEL, np.int16)),
        "weights": np.concatenate([layers["weights"], unheard]),
    }
    return Weights(weights.about, layers | grown, weights.name)
