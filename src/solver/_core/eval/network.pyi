from typing import Self, final

from typing_extensions import disjoint_base

from solver._core.eval.evaluator import Evaluator
from solver._core.rules import Rules

KERNELS: tuple[str, ...]  # those that this processor can run, slowest first

@final
class Parameters:
    def __new__(
        cls,
        rows: memoryview,
        gains: memoryview,
        offsets: memoryview,
        weights: memoryview,
        scales: memoryview,
        biases: memoryview,
        value: memoryview,
        policy: memoryview,
        added_features: int,
    ) -> Self: ...

@disjoint_base
class Network(Evaluator):
    def __new__(
        cls, rules: Rules, layers: Parameters, kernel: str, search_constants: dict[str, float]
    ) -> Self: ...
