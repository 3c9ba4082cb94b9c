from typing import Self, final

from solver._core.eval.evaluator import Evaluator

@final
class Walker:
    def __new__(cls, evaluator: Evaluator, constants: dict[str, float]) -> Self: ...
