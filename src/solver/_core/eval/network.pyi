from typing import Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from solver._core.eval.evaluator import Evaluator
from solver._core.rules import Rules

KERNELS: tuple[str, ...]  # those that this processor can run, slowest first

@disjoint_base
class Network(Evaluator):
    def __new__(
        cls,
        rules: Rules,
        rows: NDArray[np.uint8],  # each weight plus 128
        gains: NDArray[np.int16],
        offsets: NDArray[np.int16],
        weights: NDArray[np.int8],
        scales: NDArray[np.float32],
        biases: NDArray[np.float32],
        value: NDArray[np.int16],
        policy: NDArray[np.int16],
        kernel: str,
        search_constants: dict[str, float],
    ) -> Self: ...
