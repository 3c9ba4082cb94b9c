from collections.abc import Iterable
from typing import Self, TypeAlias

from typing_extensions import disjoint_base

from solver._core.eval.evaluator import Evaluator
from solver._core.search.budget import Budget

# (shares, instability, nodes, line)
_Result: TypeAlias = tuple[list[float] | None, float | None, int, tuple[int, ...]]

@disjoint_base
class RootSearch:
    def __new__(
        cls,
        evaluator: Evaluator,
        packed: bytes,
        moves: Iterable[Iterable[int]],
        seed: int,
        memory: float,
        thorough: bool,
    ) -> Self: ...
    @property
    def nodes(self) -> int: ...
    @property
    def completed_depth(self) -> float: ...
    def run(self, budget: Budget, nodes: int) -> None: ...
    def results(self) -> tuple[int, list[_Result]]: ...

def exact_value(
    evaluator: Evaluator, packed: bytes, moves: int, entries: int
) -> tuple[list[float], int]: ...
