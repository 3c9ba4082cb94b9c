from typing_extensions import disjoint_base

from solver._core.eval.evaluator import Evaluator

@disjoint_base
class Lookahead:
    def __init__(self, evaluator: Evaluator, seed: int, exact: bool) -> None: ...
