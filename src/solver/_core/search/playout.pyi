from collections.abc import Iterable
from typing import Self

from typing_extensions import disjoint_base

from solver._core.eval.evaluator import Evaluator
from solver._core.search.mcts import CONSTANTS as CONSTANTS

@disjoint_base
class Playout:
    def __new__(cls, evaluator: Evaluator, nodes: int, personal: range) -> Self: ...
    def trail(
        self, packed: bytes, steps: Iterable[int], seed: int, rounds: int = ...
    ) -> tuple[list[tuple[int, int, int, bytes]], bytes]: ...
    def score(
        self, packed: bytes, steps: Iterable[int], seed: int
    ) -> tuple[list[float], list[float]]: ...
