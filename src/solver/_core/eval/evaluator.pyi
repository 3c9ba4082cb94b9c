from typing import Self

from typing_extensions import disjoint_base

from solver._core.rules import Rules

@disjoint_base
class Evaluator:
    def __new__(cls, rules: Rules) -> Self: ...
    @property
    def rules(self) -> Rules: ...
    def shares(self, packed: bytes, seed: int = 0) -> list[float]: ...

class Rollout(Evaluator): ...
