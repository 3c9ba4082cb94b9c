from collections.abc import Iterable
from typing import Self

from typing_extensions import disjoint_base

from solver._core.eval.evaluator import Evaluator
from solver._core.search.budget import Budget

CONSTANTS: dict[str, float]

@disjoint_base
class Tree:
    def __new__(
        cls,
        evaluator: Evaluator,
        memory: int,
        threads: int = 1,
        constants: dict[str, float] | None = None,  # overrides of CONSTANTS
    ) -> Self: ...
    @property
    def simulations(self) -> int: ...
    @property
    def pondering(self) -> bool: ...
    def set_root(
        self,
        packed: bytes,
        moves: Iterable[tuple[int, ...]],
        seed: int,
        thorough: bool,
        reuse: bool = False,
    ) -> None: ...
    def ponder(self, packed: bytes, seat: int, seed: int, defer_secrets: bool = False) -> None: ...
    def run(
        self, budget: Budget, simulations: int, thread: int = 0, pause_after: int = 0
    ) -> int: ...
    def branch_stats(self) -> list[tuple[int, float, bool]]: ...
    def root_stats(self) -> list[tuple[int, bool, list[float], float, tuple[int, ...]]]: ...
