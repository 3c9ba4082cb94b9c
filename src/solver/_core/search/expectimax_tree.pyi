from typing import Self

from typing_extensions import disjoint_base

from solver._core.eval.evaluator import Evaluator

@disjoint_base
class TreeSearch:
    def __new__(cls, evaluator: Evaluator, seed: int, exact: bool, thorough: bool) -> Self: ...
