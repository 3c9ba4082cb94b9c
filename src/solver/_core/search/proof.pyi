from collections.abc import Iterable
from typing import Self

from typing_extensions import disjoint_base

from solver._core.rules import Rules
from solver._core.search.budget import Budget

@disjoint_base
class Prover:
    def __new__(cls, rules: Rules, packed: bytes, moves: Iterable[Iterable[int]]) -> Self: ...
    @property
    def nodes(self) -> int: ...
    @property
    def paused(self) -> bool: ...
    def run(
        self, budget: Budget, nodes: int, pause_after: int = 0
    ) -> list[tuple[int, bool, int, float, tuple[int, ...]]]: ...

def moves_left(rules: Rules, packed: bytes) -> float: ...
