from typing import Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from solver._core.eval.evaluator import Evaluator
from solver._core.rules import Rules

FULL_SHARE: float

@disjoint_base
class SelfPlay:
    def __new__(cls, evaluator: Evaluator, nodes: int, quick: int = 0) -> Self: ...
    def game(
        self, seed: int
    ) -> tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.uint8], NDArray[np.uint16]]: ...

def encode(
    variants: list[Rules],
    kinds: NDArray[np.uint8],
    states: NDArray[np.uint8],
    counts: NDArray[np.uint8],
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]: ...
def transpose(
    features: NDArray[np.int32], starts: NDArray[np.int32], size: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]: ...
